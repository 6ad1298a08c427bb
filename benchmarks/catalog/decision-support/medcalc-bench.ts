// The catalog's entry for MedCalc-Bench.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { generation, helmFile, QUESTION_LABEL, runSpecs } from "../helm.ts";

const scenario = helmFile(
  "scenarios/medcalc_bench_scenario.py",
  "7316b787ddfddd1e671d1416b43018e4754a8be0031f2f5fc4725a5ea3ecc440",
);

export const medcalcBench: CatalogEntry = {
  name: "medcalc_bench",
  group: "medcalc_bench",
  arguments: { version: {} },
  define: ({ version }) => ({
    display_name: "MedCalc-Bench",
    description: "Work out a clinical score, measure, dose or date from a patient's note.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Computational reasoning",
      what: "A clinical calculator's result for a patient",
      when: "Any",
      who: "Clinicians, researchers",
      language: "English",
    },
    citation: "Khandekar et al., 2024. arXiv:2406.12036",
    caveats: [
      "medcalc_bench_accuracy gives 0 to every question in a category that HELM doesn't know, such as lab and dosage (367 of 1,047 in the authors' version 1.0), and to a gestational age in the form that the question asks for. See medcalc_bench_accuracy_corrected.",
      "HELM doesn't pin this data set, so a score published elsewhere may be for other rows.",
    ],
    access: "public",
    source: { huggingface: `ncbi/MedCalc-Bench${version === undefined ? "" : `-${version}`}` },
    split: "test",
    ...generation({
      instructions: runSpecs(104),
      outputNoun: runSpecs(107),
      noteLabel: scenario(96, { ordinal: 2 }),
      questionLabel: QUESTION_LABEL,
    }),
    task: "short_answer",
    prompt: `${placeholder("noteLabel")}{Patient Note}\n\n${placeholder("questionLabel")}{Question}\n`,
    answer: "Ground Truth Answer",
    group_by: "Category",
    // "Note ID" repeats across unrelated notes.
    cluster_by: "Patient Note",
    max_tokens: 10,
    metrics: [{ name: "medcalc_bench_accuracy" }, { name: "exact_match" }],
  }),
};
