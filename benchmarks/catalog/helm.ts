// What the catalog's definitions share: citations of HELM's wording, and its two layouts.
import type { MetricEntry } from "../schema/metric-entry.ts";
import type { WordingEntry } from "../schema/wording-entry.ts";
import { type CatalogArgument, type Definition, filledBy } from "./entry.ts";

/** Release 0.5.16. */
const HELM =
  "https://raw.githubusercontent.com/stanford-crfm/helm/ef439fc94e58568fd1274d5c07ceb1b711360a55/src/helm/benchmark";

export type Cite = (line: number, more?: Pick<WordingEntry, "ordinal" | "slots" | "replace">) => WordingEntry;

export const pythonFile =
  (url: string, sha256: string): Cite =>
  (line: number, more: Parameters<Cite>[1] = {}): WordingEntry => ({ url, sha256, line, ...more });

/** `path` starts from HELM's benchmark folder. */
export const helmFile = (path: string, sha256: string): Cite => pythonFile(`${HELM}/${path}`, sha256);

export const runSpecs = helmFile(
  "run_specs/medhelm_run_specs.py",
  "defc2f7757620f9c789551e2950bee8d57180adc15fb998d755bb69e3881bddb",
);

/** The fork at Pacific-AI-Corp/medhelm, which adds benchmarks. */
export const forkRunSpecs = pythonFile(
  "https://raw.githubusercontent.com/Pacific-AI-Corp/medhelm/1becdd64a28da8572b4a0adfe3f7f0104cb7900d/src/helm/benchmark/run_specs/medhelm_run_specs.py",
  "ac609b257cabd9a155390f57cb8948f1fcd773bca7829339c5e348232b2c01d7",
);

/** HELM's label for a question that follows a passage. */
export const QUESTION_LABEL = helmFile(
  "scenarios/scenario.py",
  "eb3613d217863e1d475e6bfd976837eb46370b0715e318c0ea352ae6c9cd1792",
)(88);

/** The argument that mends a fault in HELM's instances. */
export const VARIANT: CatalogArgument = { values: ["corrected"], implied: "helm" };

/** A filter for the cells that pandas doesn't read as missing. */
export const PRESENT = {
  matches: String.raw`^(?!(|#N/A|#N/A N/A|#NA|-?1\.#IND|-?1\.#QNAN|-?NaN|-?nan|<NA>|N/A|NA|NULL|None|n/a|null)$)`,
};

export const NOT_PUBLISHED = "MedHELM's data for it is not published, so bring your own in that form.";

export interface Words {
  readonly instructions?: WordingEntry;
  /** An empty noun still gives its colon. */
  readonly inputNoun?: WordingEntry;
  readonly outputNoun?: WordingEntry;
  /** Any other wording, which the definition fills in by its name. */
  readonly [name: string]: WordingEntry | undefined;
}

const laidOut = (words: Words, afterNoun: string, suffix: string): Definition => ({
  prompt_source: "HELM 0.5.16, cited by file and line",
  wording: words as Readonly<Record<string, WordingEntry>>,
  instructions: words.instructions ? filledBy("instructions") : "",
  input_prefix: words.inputNoun ? `${filledBy("inputNoun")}:${afterNoun}` : "",
  input_suffix: suffix,
  answer_cue: words.outputNoun ? `${filledBy("outputNoun")}:` : "",
});

export const generation = (words: Words, { newlineAfterInputNoun = false } = {}): Definition =>
  laidOut(words, newlineAfterInputNoun ? "\n" : " ", "\n");

/** HELM's strict score leads, with the lenient one beside it. */
export const multipleChoice = (words: Words): Definition => ({
  ...laidOut(words, " ", words.inputNoun ? "\n" : ""),
  task: "multiple_choice",
  max_tokens: 1,
  metrics: [{ name: "exact_match" }, { name: "choice_match" }],
});

/** The definition cites the judges' prompt as `judge`. */
export const juryMetrics = (
  metric: string,
  criteria: readonly [string, ...string[]] = ["accuracy", "completeness", "clarity"],
): readonly [MetricEntry, ...MetricEntry[]] => [
  { name: "jury_score", reported_as: metric, prompt: filledBy("judge"), criteria, scale: [1, 5] },
  { name: "rouge_l" },
  { name: "summarization_coverage" },
];
