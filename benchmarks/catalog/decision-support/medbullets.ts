// The catalog's entry for Medbullets.
import { CATEGORIES, type CatalogEntry, EXAM_TAXONOMY } from "../entry.ts";
import { multipleChoice, runSpecs } from "../helm.ts";

const REPOSITORY = "https://raw.githubusercontent.com/HanjieChen/ChallengeClinicalQA";

export const medbullets: CatalogEntry = {
  name: "medbullets",
  group: "medbullets",
  define: () => ({
    display_name: "Medbullets",
    description: "Five-option questions on patient cases, in the style of steps 2 and 3 of the US licensing exam.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: EXAM_TAXONOMY,
    citation: "Chen, Fang, Singla and Dredze, 2024. arXiv:2402.18060",
    caveats: ["Ten of the 308 rows repeat another's question, and are scored again, as in HELM."],
    access: "public",
    source: {
      url: [
        `${REPOSITORY}/ef3c9da03fc17f46fbd95ce860e0a55c51ed3606/medbullets/medbullets_op5.csv`,
        `${REPOSITORY}/refs/heads/main/medbullets/medbullets_op5.csv`,
      ],
      sha256: "7da4b1397418b4bd15074066ea6a377ac44a599794a959cd8ebc76937ea597e6",
    },
    split: "test",
    filter: { question: { not: "" }, answer_idx: { not: "" }, opa: { not: "" } },
    ...multipleChoice({ instructions: runSpecs(361), inputNoun: runSpecs(366), outputNoun: runSpecs(367) }),
    prompt: "{question}",
    options: ["opa", "opb", "opc", "opd", "ope"],
    answer: "answer_idx",
    answer_as: "letter",
  }),
};
