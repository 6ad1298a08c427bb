// The catalog's entry for MentalHealth.
import { CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { generation, helmFile, juryMetrics, NOT_PUBLISHED, QUESTION_LABEL, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/mental_health_scenario.py",
  "7708ab4b4f77bc8752d551b9c8aa94c3ceb74c9a0217f91e3bea6bef2b132310",
);
const annotator = helmFile(
  "annotation/mental_health_annotator.py",
  "d3c6ff5ea81f4a9221bad0d469a4a0551762641ea67ad01043f58717c536f9cd",
);

export const mentalHealth: CatalogEntry = {
  name: "mental_health",
  group: "mental_health",
  dataPath: {
    mustBe: "a CSV file with the columns topic, dialogue_type, context and gold_counselor_response",
    access: NOT_PUBLISHED,
  },
  define: () => ({
    display_name: "MentalHealth",
    description: "Write a counsellor's next turn in a conversation.",
    category: CATEGORIES.patient_communication,
    taxonomy: {
      task: "Text generation",
      what: "A supportive reply in counselling",
      when: "Any",
      who: "Counsellors, patients",
      language: "English",
    },
    access: "private",
    source: { path: DATA_PATH },
    format: "csv",
    split: "test",
    ...generation({
      instructions: runSpecs(1209),
      outputNoun: runSpecs(1213),
      questionLabel: QUESTION_LABEL,
      input: scenario(88, { slots: ["{topic}", "{dialogue_type}", "{context}"] }),
      judge: annotator(7),
    }),
    task: "open_ended",
    prompt: `\n${placeholder("questionLabel")}${placeholder("input")}`,
    answer: "gold_counselor_response",
    max_tokens: 512,
    metrics: juryMetrics("mental_health_accuracy"),
  }),
};
