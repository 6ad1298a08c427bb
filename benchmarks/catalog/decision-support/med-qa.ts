// The catalog's entry for MedQA.
import type { SourceEntry } from "../../schema/benchmark-file.ts";
import { type ArgumentValues, type BenchmarkKeys, CATEGORIES, type CatalogEntry, EXAM_TAXONOMY } from "../entry.ts";
import { multipleChoice, runSpecs, VARIANT } from "../helm.ts";

const fileOf = (split: string, name = split): SourceEntry => ({
  google_drive: "1ImYUSLk9JbgHXOemfvyiDiirluZHPeQw",
  files: `**/questions/US/4_options/phrases_no_exclude_${name}.jsonl`,
  split,
});

const OPTIONS = ["A", "B", "C", "D"] as const;

/** Some options end in a stray quote. The character class matches what Python counts as white space. */
const STRAY_ENDING = String.raw`[\p{White_Space}\x1c-\x1f]*"*$`;

/** Every key but the wording. */
const medQaData = ({ variant }: ArgumentValues): BenchmarkKeys => ({
  license: "MIT",
  citation: "Jin et al., 2020. arXiv:2009.13081",
  access: "public",
  source: [fileOf("test"), fileOf("validation", "dev"), fileOf("train")],
  format: "jsonl",
  split: "test",
  ...(variant === undefined && {
    shares_cap_with: "validation",
    caveats: [
      "As in HELM, a cap is spent on the validation and test questions together, so only about half as many are scored. variant=corrected spends it all on the test questions.",
    ],
  }),
  fields: Object.fromEntries(OPTIONS.map((letter) => [letter, { from: `options.${letter}`, remove: STRAY_ENDING }])),
  prompt: "{question}",
  options: OPTIONS,
  answer: "answer_idx",
  answer_as: "letter",
});

export const medhelmMedQa: CatalogEntry = {
  name: "medhelm_med_qa",
  group: "med_qa",
  arguments: { variant: VARIANT },
  define: (given) => ({
    display_name: "MedQA",
    description: "Four-option questions from the US medical licensing exam.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: EXAM_TAXONOMY,
    ...medQaData(given),
    ...multipleChoice({ instructions: runSpecs(391), inputNoun: runSpecs(392), outputNoun: runSpecs(393) }),
  }),
};
