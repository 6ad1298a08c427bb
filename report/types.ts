// What `--json` prints and the library returns. These types ship with the library, so they must not depend on any package.

export type StageName = "download" | "instances" | "adapt" | "request" | "annotate" | "metric" | "summarize";

/** A metric's mean over a run's instances. */
export interface Score {
  /** Null when `n` is 0. */
  readonly mean: number | null;
  /** How many instances have a value. */
  readonly n: number;
  /** How many clusters the `n` instances form, if some share one. */
  readonly clusters?: number;
  /** How many instances have no reply, or too few valid verdicts. */
  readonly missing: number;
  /** Instances with a reply and no value of this metric, if there are any. A caveat says why. */
  readonly unavailable?: number;
  /** Instances that the metric does not apply to, if there are any. They are in neither `n` nor `missing`. */
  readonly not_applicable?: number;
  /** The 95% confidence interval. It is null when there are too few values. */
  readonly ci95: readonly [number, number] | null;
}

/** How many of the requests to one judge gave a valid verdict, an invalid one, or no reply. */
export interface JudgeCoverage {
  readonly name: string;
  readonly valid: number;
  readonly invalid: number;
  readonly unanswered: number;
}

/** The calls that a command made to one model or judge. Dollars are null where its price is not known. */
export interface Usage {
  readonly model: string;
  readonly calls: number;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly spent: number | null;
  /** What its recorded replies would have cost again. */
  readonly saved: number | null;
}

/** The calls that are still to make to one model or judge. Dollars are null where its price is not known. */
export interface Estimate {
  readonly model: string;
  readonly calls: number;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly cost: number | null;
  /** The cost if every reply reached its token limit, and every episode its turn limit. */
  readonly cost_at_limit: number | null;
  /** With episodes, the other figures are for the fewest turns. These are for episodes that run to the turn limit. */
  readonly at_most?: Pick<Estimate, "calls" | "input_tokens" | "output_tokens" | "cost">;
}

/** Counts of the replies, by how `metric` read them. One that was cut short or blocked is never counted as wrong. */
export interface Answers
  extends Readonly<Record<"right" | "wrong" | "unparsed" | "truncated" | "filtered" | "refused" | "too_long", number>> {
  readonly metric: string;
}

/** A confusion matrix. */
export interface Confusion {
  readonly labels: readonly string[];
  /** A row for each right label, and a column for each label given. The last column counts replies that gave none. */
  readonly counts: readonly (readonly number[])[];
}

/** The instances that have one value of a `group_by` field. */
export interface Group {
  readonly field: string;
  readonly value: string;
  readonly scores: Readonly<Record<string, Score>>;
}

/** How long the model's calls took when they were made, recorded ones included. */
export interface Runtime {
  /** In seconds. Null when `n` is 0. */
  readonly mean: number | null;
  readonly n: number;
  /** Replies from a batch or an import, whose time is not known. */
  readonly untimed: number;
}

/** The result of one benchmark with one model. */
export interface RunResult {
  readonly name: string;
  readonly benchmark: string;
  readonly model: string;
  readonly status: "complete" | "incomplete";
  /** The manifest's id, "sha256:…". */
  readonly manifest: string;
  readonly instances: number;
  /** Runs with the same digest were scored on the same instances, so their scores can be compared. */
  readonly instances_digest?: string;
  readonly main_metric: string;
  readonly scores: Readonly<Record<string, Score>>;
  readonly stages: Readonly<Record<StageName, "cached" | "computed" | "skipped">>;
  /** The model's and its judges' calls together. */
  readonly calls: { readonly made: number; readonly reused: number; readonly failed: number };
  /** How the model's replies ended. All kinds are scored. `tool_call` is present only if some reply held a tool call and no answer. */
  readonly outcomes: Readonly<
    Record<"answered" | "refused" | "filtered" | "truncated" | "too_long", number> & { tool_call?: number }
  >;
  /** How many of the model's and its judges' replies came from an imported bundle. It is absent if none did. */
  readonly imported_replies?: number;
  readonly judges: readonly JudgeCoverage[];
  readonly usage: readonly Usage[];
  /** Set only if that metric was asked for. It is not in the manifest. */
  readonly inference_runtime?: Runtime;
  readonly answers: Answers | null;
  readonly confusion: Confusion | null;
  readonly groups: readonly Group[];
  /** What a reader of the scores should know. The manifest has these too. */
  readonly caveats: readonly string[];
}

/** One shard's share of a run. The share is done if no call failed. */
export interface ShardResult
  extends Pick<RunResult, "name" | "benchmark" | "model" | "main_metric" | "stages" | "calls" | "usage"> {
  readonly status: "partial";
  readonly manifest: null;
  /** How many instances were assigned to this shard. */
  readonly instances: number;
  readonly scores: Readonly<Record<string, never>>;
}

/** What `run` would do for one benchmark and model. */
export interface RunStatus extends Pick<RunResult, "name" | "benchmark" | "model" | "instances" | "main_metric"> {
  /** "complete" only if the run is up to date and nothing in it is missing. */
  readonly status: "complete" | "incomplete";
  /** Null, and `scores` is empty, unless the last logged result is the one that `run` would give. */
  readonly manifest: string | null;
  readonly scores: Readonly<Record<string, Score>>;
  readonly stages: Readonly<Record<StageName, "cached" | "stale" | "skipped">>;
  readonly reasons: readonly string[];
  /** `needed` assumes one call per judge for each reply that is still to come. */
  readonly calls: RunResult["calls"] & {
    readonly needed: number;
    /** With episodes, `needed` is the fewest calls, and this is the number if each one runs to its turn limit. */
    readonly needed_at_most?: number;
  };
  readonly estimate: readonly Estimate[];
}

/** What `run` and `status` return. */
export interface Report<Run> {
  readonly suite: string;
  readonly runs: readonly Run[];
  /** Set if the remote store could not be sent this run's replies. The local store has them. */
  readonly unpushed?: true;
  /** The benchmarks of `medhelm` or `medhelm_public` that were left out because they can't run here, if any were. */
  readonly unavailable?: readonly { readonly benchmark: string; readonly reasons: readonly string[] }[];
  readonly warnings: readonly string[];
}

/** How far one step has come with one subject. The step is over when `done` equals `total`. */
export interface Progress {
  /** A stage's name, such as "request", or else "verify", "compare", "gate", "bundle" or "read". */
  readonly step: string;
  /** What the step works on, in words for a person to read. It holds no text from the data. */
  readonly subject: string;
  readonly done: number;
  readonly total: number;
}

/** This is `AbortSignal`, written so that these types compile without those of Node or the DOM. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Instance } } ? Instance : never;

export interface Controls {
  /** Stops the work. The calls in flight are recorded, and then the function rejects with the signal's reason. */
  readonly signal?: Signal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** The options that every function of the library takes. */
export interface ProjectOptions extends Controls {
  /** The folder to run in. The default is the process's. */
  readonly cwd?: string;
  /** Where API keys and TITER_STORE are read from. The default is the process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

/** Most of these are the flags of `titer run` and `titer status`. */
export interface Options extends ProjectOptions {
  /** Like "triage/benchmark.yaml:model=baseline/random". With none, the project file's runs are used. */
  readonly entries?: readonly string[];
  readonly suite?: string;
  readonly maxEvalInstances?: number;
  readonly sample?: "helm" | "stable";
  readonly trials?: number;
  /** Added to each benchmark's own. */
  readonly metrics?: readonly string[];
  /** The most calls in flight to each server. The default is 4. */
  readonly numThreads?: number;
  /** Send nothing, and use recorded replies only. */
  readonly offline?: boolean;
  /** Ask again for verdicts that were invalid, and for prompts that were too long. */
  readonly retryFailed?: boolean;
  /** Use OpenAI's and Anthropic's batch APIs, at half the price. */
  readonly batch?: boolean;
  /** Fetch remote sources again, and pin what they hold now. */
  readonly updateSources?: boolean;
  /** For `run`: the most dollars to spend. */
  readonly maxCost?: number;
  /** For `run`: refuse to start if any input differs from titer.lock. */
  readonly locked?: boolean;
  /** HELM's files of run entries. */
  readonly confPaths?: readonly string[];
  /** Leave out entries whose priority is a higher number. */
  readonly priority?: number;
  /** Only these models, which also fill in entries that name none. */
  readonly modelsToRun?: readonly string[];
  /** Only these benchmarks, categories or groups. */
  readonly groupsToRun?: readonly string[];
  /** Runs only those of the project file's runs whose names contain one of these. */
  readonly only?: readonly string[];
  /** More models to run each benchmark on, with its arguments and sample. */
  readonly addModel?: readonly string[];
  /** How many draws of the few-shot examples to run. */
  readonly numTrainTrials?: number;
  /** For `run`: also write HELM's benchmark_output layout there. */
  readonly outputPath?: string;
  /** The folder of HELM's deployments, credentials and judges. The default is prod_env. */
  readonly localPath?: string;
  /** A Python interpreter that has crfm-helm or medhelm, for Python run specs and SummaC. */
  readonly python?: string;
  /** Python modules that define run specs, as paths or names. */
  readonly plugins?: readonly string[];
  /** Make every call anew, under a fresh salt. */
  readonly disableCache?: boolean;
  /** Use the replies of an earlier `disableCache`. */
  readonly salt?: string;
  /** Models to run in this process, as ORG/NAME[@REVISION]. */
  readonly enableHuggingfaceModels?: readonly string[];
  /** Folders of models to run in this process, as huggingface/FOLDER. */
  readonly enableLocalHuggingfaceModels?: readonly string[];
}

export interface ShardOptions extends Options {
  /** Like "2/8": do the second of eight shares of the calls and heavy metrics, and write no result. */
  readonly shard: string;
}
