// The catalog's entry for PatientInstruct.
import { CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { generation, helmFile, juryMetrics, NOT_PUBLISHED, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/starr_patient_instructions_scenario.py",
  "6625c65de29e9449bd36b16c1d04b97edd4be282fa6bf2250099bf7e546ff99e",
);
const annotator = helmFile(
  "annotation/starr_patient_instructions_annotator.py",
  "4def6b42171457e4f6238a01081cc89c0656eb9115de5bf42d72cf806ccb77c7",
);

const INPUTS = ["Diagnosis", "ActualProcedure", "HistoryPhysicalNoteText", "OperativeNoteText"];
const ANSWER = "DischargeInstructionNoteText";

export const starrPatientInstructions: CatalogEntry = {
  name: "starr_patient_instructions",
  group: "starr_patient_instructions",
  dataPath: { mustBe: `a CSV file with the columns ${INPUTS.join(", ")}, ${ANSWER} and QC`, access: NOT_PUBLISHED },
  define: () => ({
    display_name: "PatientInstruct",
    description: "Write a patient's instructions for after a procedure, from the notes on it.",
    category: CATEGORIES.patient_communication,
    taxonomy: {
      task: "Text generation",
      what: "Instructions for recovery",
      when: "After a procedure",
      who: "Clinicians",
      language: "English",
    },
    access: "private",
    source: { path: DATA_PATH },
    format: "csv",
    split: "test",
    clean: ["newlines", "trim"],
    filter: {
      QC: { matches: "^[Tt][Rr][Uu][Ee]$" },
      ...Object.fromEntries([...INPUTS, ANSWER].map((column) => [column, { not: "" }])),
    },
    ...generation({
      instructions: runSpecs(1009),
      inputNoun: runSpecs(1016),
      outputNoun: runSpecs(1017),
      input: scenario(85, { slots: INPUTS.map((column) => `{${column}}`) }),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: placeholder("input"),
    answer: ANSWER,
    max_tokens: 256,
    metrics: juryMetrics("starr_patient_instructions_accuracy"),
  }),
};
