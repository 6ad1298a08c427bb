// The catalog's entry for MedXpertQA.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { forkRunSpecs, multipleChoice } from "../helm.ts";

export const medxpertQaText: CatalogEntry = {
  name: "medxpert_qa_text",
  group: "medxpert_qa_text",
  define: () => ({
    display_name: "MedXpertQA",
    description: "Ten-option questions in the style of specialty board exams: the part that has no images.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Question answering",
      what: "Specialists' knowledge and reasoning",
      when: "Any",
      who: "Clinicians, medical students",
      language: "English",
    },
    license: "MIT",
    citation: "Zuo et al., 2025. arXiv:2501.18362",
    caveats: ["The questions list their own options, so the prompt has them twice, as in the MedHELM fork."],
    access: "public",
    source: { huggingface: "TsinghuaC3I/MedXpertQA", config: "Text" },
    split: "test",
    ...multipleChoice({
      instructions: forkRunSpecs(1747),
      inputNoun: forkRunSpecs(1749),
      outputNoun: forkRunSpecs(1750),
    }),
    prompt_source: "Pacific-AI-Corp/medhelm at 1becdd6, cited by file and line",
    prompt: "{question}",
    options: "options",
    answer: "label",
    answer_as: "letter",
  }),
};
