// The catalog's entry for HeadQA.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { multipleChoice, runSpecs } from "../helm.ts";

export const headQa: CatalogEntry = {
  name: "head_qa",
  group: "head_qa",
  arguments: {
    language: { values: ["es"], implied: "en" },
    category: {
      values: ["biology", "chemistry", "medicine", "nursery", "pharmacology", "psychology"],
      implied: "None",
    },
  },
  define: ({ language = "en", category }) => ({
    display_name: "HeadQA",
    description: "Questions from Spain's exams for specialist health posts, without those that have an image.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Question answering",
      what: "Exam knowledge of six health sciences",
      when: "Any",
      who: "Medical students, researchers",
      language: language === "es" ? "Spanish" : "English",
    },
    license: "MIT",
    citation: "Vilares and Gómez-Rodríguez, 2019. arXiv:1906.04701",
    access: "public",
    source: { huggingface: "dvilares/head_qa", config: language },
    split: "test",
    filter: { image: "", ...(category !== undefined && { category }) },
    ...multipleChoice({ instructions: runSpecs(320), inputNoun: runSpecs(326), outputNoun: runSpecs(327) }),
    prompt: "{qtext}",
    options: "answers.*.atext",
    answer: "ra",
    answer_as: "number",
  }),
};
