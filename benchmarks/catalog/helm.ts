// Helpers for the catalog's entries that come from HELM: citations of its wording, and the prompt layouts of its
// generation and multiple-choice adapters.
import type { MetricEntry, WordingEntry } from "../schema/benchmark-file.ts";
import { type BenchmarkKeys, type CatalogArgument, placeholder } from "./entry.ts";

/** HELM's benchmark folder at release 0.5.16. */
const HELM =
  "https://raw.githubusercontent.com/stanford-crfm/helm/ef439fc94e58568fd1274d5c07ceb1b711360a55/src/helm/benchmark";

/** Cites the string that starts on a line of one Python file. */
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

/** The argument `variant=corrected`, which fixes a fault in HELM's instances. */
export const VARIANT: CatalogArgument = { values: ["corrected"], implied: "helm" };

/** A filter for the cells that pandas doesn't read as missing. */
export const NOT_MISSING = {
  matches: String.raw`^(?!(|#N/A|#N/A N/A|#NA|-?1\.#IND|-?1\.#QNAN|-?NaN|-?nan|<NA>|N/A|NA|NULL|None|n/a|null)$)`,
};

export const NOT_PUBLISHED = "MedHELM's data for it is not published, so bring your own in that form.";

export interface Citations {
  readonly instructions?: WordingEntry;
  /** The label before the input. A noun that is an empty string still adds its colon, as in HELM. */
  readonly inputNoun?: WordingEntry;
  readonly outputNoun?: WordingEntry;
  /** Any other wording, which the definition fills in by its name. */
  readonly [name: string]: WordingEntry | undefined;
}

const layout = (citations: Citations, afterNoun: string, suffix: string): BenchmarkKeys => ({
  prompt_source: "HELM 0.5.16, cited by file and line",
  wording: citations as Readonly<Record<string, WordingEntry>>,
  instructions: citations.instructions ? placeholder("instructions") : "",
  input_prefix: citations.inputNoun ? `${placeholder("inputNoun")}:${afterNoun}` : "",
  input_suffix: suffix,
  answer_cue: citations.outputNoun ? `${placeholder("outputNoun")}:` : "",
});

export const generation = (citations: Citations, { newlineAfterInputNoun = false } = {}): BenchmarkKeys =>
  layout(citations, newlineAfterInputNoun ? "\n" : " ", "\n");

/** The main metric is HELM's strict exact_match, and the lenient choice_match is reported beside it. */
export const multipleChoice = (citations: Citations): BenchmarkKeys => ({
  ...layout(citations, " ", citations.inputNoun ? "\n" : ""),
  task: "multiple_choice",
  max_tokens: 1,
  metrics: [{ name: "exact_match" }, { name: "choice_match" }],
});

/**
 * A jury's score, with the metrics that MedHELM reports beside it. The entry must cite the judges' prompt as `judge`.
 */
export const juryMetrics = (
  metric: string,
  criteria: readonly [string, ...string[]] = ["accuracy", "completeness", "clarity"],
): readonly [MetricEntry, ...MetricEntry[]] => [
  { name: "jury_score", reported_as: metric, prompt: placeholder("judge"), criteria, scale: [1, 5] },
  { name: "rouge_l" },
  { name: "summarization_coverage" },
];
