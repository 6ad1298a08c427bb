// The catalog's entry for MIMIC-IV-BHC.
import { CATEGORIES, type CatalogEntry, DATA_PATH } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/mimic_bhc_annotator.py",
  "6bd007305636b21578236a9551f2a73af6456e64232f9bcf2ac6f2b5305f5340",
);

/** HELM keeps a cell that has only white space. */
const NOT_EMPTY = { matches: "[^]" };

export const mimicBhc: CatalogEntry = {
  name: "mimic_bhc",
  group: "mimic_bhc",
  dataPath: {
    mustBe: "a JSON Lines file with the keys input and target",
    access: "It is derived from MIMIC-IV, for which PhysioNet grants credentialed access.",
  },
  define: () => ({
    display_name: "MIMIC-IV-BHC",
    description: "Write the brief hospital course of a discharge note from the rest of it.",
    category: CATEGORIES.clinical_note_generation,
    taxonomy: {
      task: "Text generation",
      what: "A summary of a hospital stay",
      when: "At discharge",
      who: "Clinicians",
      language: "English",
    },
    citation: "Aali et al., 2024. doi:10.1093/jamia/ocae312",
    access: "gated",
    source: { path: DATA_PATH },
    format: "jsonl",
    split: "test",
    filter: { input: NOT_EMPTY, target: NOT_EMPTY },
    ...generation(
      { instructions: runSpecs(835), inputNoun: runSpecs(836), outputNoun: runSpecs(837), judge: annotator(7) },
      { newlineAfterInputNoun: true },
    ),
    task: "open_ended",
    prompt: "{input}",
    answer: "target",
    max_tokens: 1024,
    metrics: juryMetrics("mimic_bhc_accuracy"),
  }),
};
