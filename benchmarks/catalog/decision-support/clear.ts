// The catalog's entry for CLEAR.
import { type ArgumentValues, CATEGORIES, type CatalogEntry, DATA_PATH, placeholder } from "../entry.ts";
import { type Citations, helmFile, multipleChoice, NOT_PUBLISHED, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/clear_scenario.py",
  "70b1657162944f5532e9b6039c08dfd72491d3a98ad7a36137502db1a10166cd",
);

const CONDITIONS = [
  "alcohol_dependence",
  "attention_deficit_hyperactivity_disorder",
  "bipolar_disorder",
  "chronic_pain",
  "homelessness",
  "liver_disease",
  "major_depression",
  "personality_disorder",
  "post_traumatic_stress_disorder",
  "substance_use_disorder",
  "suicidal_behavior",
  "tobacco_dependence",
  "unemployment",
] as const;

/** For two conditions, the input and the options use a longer name than the instructions do. */
const FULL_NAMES: ArgumentValues = {
  attention_deficit_hyperactivity_disorder: "attention deficit hyperactivity disorder (ADHD)",
  post_traumatic_stress_disorder: "post-traumatic stress disorder (PTSD)",
};

const citationsFor = (condition: string): Citations => {
  const plain = condition.replaceAll("_", " ");
  const full = FULL_NAMES[condition] ?? plain;
  return {
    instructions: runSpecs(146, { slots: [plain, plain] }),
    outputNoun: runSpecs(151),
    input: scenario(141, { slots: [full, "{text}", full, full] }),
    present: scenario(101, { slots: [full] }),
    absent: scenario(101, { ordinal: 1, slots: [full] }),
    unsure: scenario(101, { ordinal: 2 }),
  };
};

export const clear: CatalogEntry = {
  name: "clear",
  group: "clear",
  arguments: { condition: { values: CONDITIONS, usual: CONDITIONS } },
  dataPath: {
    mustBe:
      "a folder with a workbook CONDITION.xlsx, whose columns are text and result_human (1 present, 0 absent, 2 unsure)",
    access: NOT_PUBLISHED,
  },
  define: ({ condition = CONDITIONS[0] }) => ({
    display_name: "CLEAR",
    description: "Say from a note whether the patient has a history of one condition, has none, or it is unclear.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Classification",
      what: "Thirteen conditions in patients' histories",
      when: "Any",
      who: "Clinicians",
      language: "English",
    },
    citation: "Lopez et al., 2025. doi:10.1038/s41746-024-01377-1",
    caveats: ["The prompt lists the options twice, and the second list runs on from an answer cue, as in HELM."],
    notes: "MedHELM caps each condition at 100 instances.",
    access: "private",
    source: { path: `${DATA_PATH}/${condition}.xlsx` },
    format: "xlsx",
    split: "test",
    clean: "trim",
    fields: { letter: { from: "result_human", map: { 1: "A", 0: "B", 2: "C" } } },
    filter: { text: { not: "" }, result_human: { not: "" } },
    ...multipleChoice(citationsFor(condition)),
    prompt: placeholder("input"),
    labels: [placeholder("present"), placeholder("absent"), placeholder("unsure")],
    answer: "letter",
    answer_as: "letter",
  }),
};
