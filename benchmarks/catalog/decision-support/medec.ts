// The catalog's entry for Medec.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { generation, runSpecs } from "../helm.ts";

export const medec: CatalogEntry = {
  name: "medec",
  group: "medec",
  define: () => ({
    display_name: "Medec",
    description: "Say whether a clinical note has a medical error and, if so, number and correct the sentence.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Classification",
      what: "Medical errors in notes",
      when: "Any",
      who: "Clinicians, researchers",
      language: "English",
    },
    license: "CC BY 4.0",
    citation: "Ben Abacha, Yim, Fu, Sun, Yetisgen, Xia and Lin, 2025. arXiv:2412.19260",
    caveats: [
      "medec_error_flag_accuracy takes any reply but the bare word CORRECT for a flagged error, so a silent model earns 52.1%. See medec_error_flag_accuracy_corrected.",
      "medec_error_sentence_accuracy never credits a note that has an error, so it can't pass 47.9%. See medec_error_sentence_accuracy_corrected.",
    ],
    access: "public",
    source: {
      url: "https://raw.githubusercontent.com/abachaa/MEDEC/49c59dcba43a7af8717590a405b11a57f42b04df/MEDEC-MS/MEDEC-MS-TestSet-with-GroundTruth-and-ErrorType.csv",
      sha256: "f35e2c3c1e4d98ca900394c4fcff14c2a84752e48ddc83698401da6a360c707e",
    },
    loader: "helm.medec",
    split: "test",
    ...generation({ instructions: runSpecs(239), inputNoun: runSpecs(250), outputNoun: runSpecs(251) }),
    task: "open_ended",
    prompt: "{note}",
    answer: "reference",
    max_tokens: 256,
    metrics: [{ name: "medec_error_flag_accuracy" }],
  }),
};
