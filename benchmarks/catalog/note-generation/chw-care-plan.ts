// The catalog's entry for NoteExtract.
import { CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { generation, helmFile, juryMetrics, NOT_MISSING, NOT_PUBLISHED, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/chw_care_plan_scenario.py",
  "3c4e2f6e3d32dfdebbe14208747ea6814c1229ee305bf5ea46b36c92caf0411b",
);
const annotator = helmFile(
  "annotation/chw_care_plan_annotator.py",
  "47a1dec61db44fa581051061c0b850bff210bd6ed9e793dff48601096c544da4",
);

export const chwCarePlan: CatalogEntry = {
  name: "chw_care_plan",
  group: "chw_care_plan",
  dataPath: { mustBe: 'a CSV file with the column "MO Note"', access: NOT_PUBLISHED },
  define: () => ({
    display_name: "NoteExtract",
    description: "Put a free-text note under set headings, with nothing added.",
    category: CATEGORIES.clinical_note_generation,
    taxonomy: {
      task: "Text generation",
      what: "A complaint and its history, from a care plan",
      when: "Any",
      who: "Clinicians, researchers",
      language: "English",
    },
    caveats: ["The reference is the note itself, so ROUGE and BERTScore measure how much of it is copied."],
    access: "private",
    source: { path: DATA_PATH },
    format: "csv",
    split: "test",
    filter: { "MO Note": NOT_MISSING },
    ...generation({
      instructions: runSpecs(899),
      inputNoun: runSpecs(901),
      outputNoun: runSpecs(902),
      input: scenario(20, { slots: ["{MO Note}"] }),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: placeholder("input"),
    answer: "MO Note",
    max_tokens: 768,
    metrics: juryMetrics("chw_care_plan_accuracy", ["accuracy", "structure", "clarity"]),
  }),
};
