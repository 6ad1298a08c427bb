// The catalog's entry for MedDialog.
import { CATEGORIES, type CatalogEntry } from "../entry.ts";
import { generation, helmFile, juryMetrics, runSpecs } from "../helm.ts";

const annotator = helmFile(
  "annotation/med_dialog_annotator.py",
  "b86a7c77be161a038e89ec69a0a8f908c76be633af0277def992ca1921d3ea78",
);

const SUBSETS = ["healthcaremagic", "icliniq"] as const;

export const medDialog: CatalogEntry = {
  name: "med_dialog",
  group: "med_dialog",
  arguments: { subset: { values: SUBSETS, usual: SUBSETS } },
  define: ({ subset = SUBSETS[0] }) => ({
    display_name: "MedDialog",
    description: "Sum up an online exchange between a patient and a doctor in one sentence.",
    category: CATEGORIES.patient_communication,
    taxonomy: {
      task: "Text generation",
      what: "What a patient asked a doctor",
      when: "Any",
      who: "Clinicians",
      language: "English",
    },
    citation: "MedDialog, 2020. arXiv:2004.03329",
    access: "public",
    source: { codalab: "0x82f0c47f6d3e4462ae9ef8ea39eebe64", path: `${subset}/test.json` },
    records: "data",
    split: "test",
    // No task is set, so that a row with an empty summary is scored, as in HELM. A caveat says how many there are.
    ...generation({
      instructions: runSpecs(1071),
      inputNoun: runSpecs(1072),
      outputNoun: runSpecs(1073),
      judge: annotator(7),
    }),
    prompt: "{src}",
    answer: "tgt",
    max_tokens: 80,
    metrics: juryMetrics("med_dialog_accuracy"),
  }),
};
