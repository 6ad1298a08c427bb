// The catalog's entry for MedicationQA.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { generation, helmFile, juryMetrics, NOT_MISSING, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/medication_qa_annotator.py",
  "f7c5d4d95552a10f1794092e54a5a7341392efa5ff948be2abf03e9f2ae5a9cc",
);

const REPOSITORY = "https://github.com/abachaa/Medication_QA_MedInfo2019/raw";
const FILE = "MedInfo2019-QA-Medications.xlsx";

export const medicationQa: CatalogEntry = {
  name: "medication_qa",
  group: "medication_qa",
  define: () => ({
    display_name: "MedicationQA",
    description: "Answer a consumer's question about a medicine.",
    category: CATEGORIES.patient_communication,
    taxonomy: {
      task: "Question answering",
      what: "Consumers' questions about medicines",
      when: "Any",
      who: "Patients, pharmacists",
      language: "English",
    },
    citation:
      "Ben Abacha, Mrabet, Sharp, Goodwin, Shooshan and Demner-Fushman, 2019. ebooks.iospress.nl/publication/51941",
    caveats: ["Eleven of the 689 references only say that no answer was found."],
    access: "public",
    source: {
      url: [`${REPOSITORY}/8756adc5f4bb99f6bcff690a13921337d9f9bb7e/${FILE}`, `${REPOSITORY}/master/${FILE}`],
      sha256: "4f13d0e3b195bd6a5d72a1872f9118cb5f69fd02c370001695330cfc9e3b5832",
    },
    split: "test",
    filter: { Answer: NOT_MISSING },
    ...generation({
      instructions: runSpecs(954),
      inputNoun: runSpecs(955),
      outputNoun: runSpecs(956),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: "{Question}",
    answer: "Answer",
    max_tokens: 512,
    metrics: juryMetrics("medication_qa_accuracy"),
  }),
};
