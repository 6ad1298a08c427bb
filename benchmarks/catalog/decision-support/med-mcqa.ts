// The catalog's entry for MedMCQA.
import type { SourceEntry } from "../../schema/benchmark-file.ts";
import { type BenchmarkKeys, CATEGORIES, type CatalogEntry, EXAM_TAXONOMY } from "../entry.ts";
import { multipleChoice, runSpecs } from "../helm.ts";

const fileOf = (split: string, name = split): SourceEntry => ({
  google_drive: "15VkJdq5eyWIkfb_aoD3oS8i4tScbHYky",
  files: `**/${name}.json`,
  split,
});

/** Every key but the wording. The validation split is scored, because the test split's answers are not published. */
const medMcqaData = (): BenchmarkKeys => ({
  license: "MIT",
  citation: "Pal, Umapathi and Sankarasubbu, 2022. arXiv:2203.14371",
  access: "public",
  source: [fileOf("validation", "dev"), fileOf("train")],
  format: "jsonl",
  split: "validation",
  prompt: "{question}",
  options: ["opa", "opb", "opc", "opd"],
  answer: "cop",
  answer_as: "number",
});

export const medhelmMedMcqa: CatalogEntry = {
  name: "medhelm_med_mcqa",
  group: "med_mcqa",
  define: () => ({
    display_name: "MedMCQA",
    description: "Four-option questions from India's entrance exams for postgraduate medicine.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: EXAM_TAXONOMY,
    ...medMcqaData(),
    ...multipleChoice({ instructions: runSpecs(413), inputNoun: runSpecs(414), outputNoun: runSpecs(415) }),
  }),
};
