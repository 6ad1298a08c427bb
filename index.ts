// The library's entry point. Where the command would exit with code 2, a function here rejects with an Error whose
// `name` is "InputError".
import { execute } from "./jobs/execute.ts";
import { run as runJob } from "./jobs/run/run.ts";
import { status as statusJob } from "./jobs/run/status.ts";
import type { Options, Report, RunResult, RunStatus, ShardOptions, ShardResult } from "./report/types.ts";

export type { Benchmark } from "./base/benchmark-type.ts";
export type { Annotator, Case, DataFile, Loader, Metric, Row, TranscriptTurn } from "./base/plugin-types.ts";
export type {
  Answers,
  Confusion,
  Estimate,
  Group,
  Options,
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
  if (typeof shard !== "string") return execute(runJob(options));
  return execute((await import("./jobs/run/shard.ts")).runShard({ ...options, shard }));
}

/** Says what `run` would do and why, as `titer status` does. It calls no model. */
export const status = (options: Options = {}): Promise<Report<RunStatus>> => execute(statusJob(options));
