// The library's entry point. Where the command would exit with code 2, a function here rejects with an Error whose
// `name` is "InputError".
import { executeHeadToHead, executeInProject, executeWithControls, OPTIONS } from "./jobs/library.ts";
import { run as runJob } from "./jobs/run/run.ts";
import { status as statusJob } from "./jobs/run/status.ts";
import type { Comparison } from "./manifests/audit/comparison.ts";
import type { Verification } from "./manifests/audit/verification.ts";
import type {
  BundleOptions,
  BundleReport,
  CompareOptions,
  GateOptions,
  GateReport,
  HeadToHead,
  HeadToHeadOptions,
  InstancesOptions,
  ScoredInstance,
  VerifyOptions,
  Warned,
} from "./report/library-types.ts";
import type { Options, Report, RunResult, RunStatus, ShardOptions, ShardResult } from "./report/types.ts";

export type { Benchmark } from "./base/benchmark-type.ts";
export type {
  Annotator,
  Case,
  DataFile,
  Loader,
  Metric,
  Row,
  Tool,
  ToolCall,
  TranscriptTurn,
} from "./base/plugin-types.ts";
export type { Comparison } from "./manifests/audit/comparison.ts";
export type { Verification } from "./manifests/audit/verification.ts";
export type {
  BundleOptions,
  BundleReport,
  CompareOptions,
  GateOptions,
  GateReport,
  GateResult,
  HeadToHead,
  HeadToHeadOptions,
  InstancesOptions,
  ScoredInstance,
  ScoredTrial,
  VerifyOptions,
} from "./report/library-types.ts";
export type {
  Answers,
  Confusion,
  Estimate,
  Group,
  Options,
  Progress,
  Report,
  RunResult,
  RunStatus,
  Score,
  ShardOptions,
  ShardResult,
  Usage,
} from "./report/types.ts";

/** Does one shard's share, as `titer run --shard` does. The share is done if no run has a failed call. */
export function run(options: ShardOptions): Promise<Report<ShardResult>>;
/** Brings results up to date, as `titer run` does. It resolves for incomplete runs too: check each one's `status`. */
export function run(options?: Options): Promise<Report<RunResult>>;
export async function run(options: Partial<ShardOptions> = {}): Promise<Report<RunResult | ShardResult>> {
  const { shard } = options;
  if (typeof shard !== "string") return executeWithControls(options, runJob);
  const { runShard } = await import("./jobs/run/shard.ts");
  return executeWithControls({ ...options, shard }, runShard);
}

/** Says what `run` would do and why, as `titer status` does. It calls no model. */
export const status = (options: Options = {}): Promise<Report<RunStatus>> => executeWithControls(options, statusJob);

/** Checks a result, a leaderboard or a bundle, as `titer verify` does. It resolves for a failed check too: see `ok`. */
export const verify = async (target: string, options: VerifyOptions = {}): Promise<Verification & Warned> => {
  const job = await import("./jobs/results/verify.ts");
  return executeInProject([target], OPTIONS.verify, options, (project, flags) =>
    job.verify(project, target, flags.runPlugins === true, flags),
  );
};

/** Has judges compare two results' replies, as `titer compare --judge` does. Check its `status`. */
export function compare(first: string, second: string, options: HeadToHeadOptions): Promise<HeadToHead & Warned>;
/** Tests whether two results differ, as `titer compare` does. Each is a run's name, a part of one, NAME@TAG or an id. */
export function compare(first: string, second: string, options?: CompareOptions): Promise<Comparison & Warned>;
export async function compare(
  first: string,
  second: string,
  options: CompareOptions | HeadToHeadOptions = {},
): Promise<(Comparison | HeadToHead) & Warned> {
  if ("judges" in options) return executeHeadToHead([first, second], options);
  const job = await import("./jobs/results/compare.ts");
  return executeInProject([first, second], OPTIONS.compare, options, (project, { metric }) =>
    job.compare(project, first, second, metric),
  );
}

/** Checks the gates in titer.yaml, as `titer gate` does. It resolves for failed gates too: see `ok`. */
export const gate = async (options: GateOptions = {}): Promise<GateReport & Warned> => {
  const job = await import("./jobs/gate/gate.ts");
  return executeInProject([], OPTIONS.gate, options, (project, { suite }) => job.gate(project, suite));
};

/** Archives a suite so that anyone can check it, as `titer bundle` does. */
export const bundle = async (options: BundleOptions): Promise<BundleReport & Warned> => {
  const job = await import("./jobs/export/bundle.ts");
  return executeInProject([], OPTIONS.bundle, { ...options }, job.bundle);
};

/** Reads a result's instances in order, with few in memory at a time. Use it with `for await`. */
export async function* instances(result: string, options: InstancesOptions = {}): AsyncIterable<ScoredInstance> {
  yield* (await import("./jobs/results/instances.ts")).readInstances(result, options);
}
