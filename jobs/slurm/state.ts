// The state files of a Slurm submission, kept in a folder of the store. The command and its jobs communicate only
// through them.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt } from "../../base/attempt.ts";
import { codeOf, type InputError, inputError } from "../../base/errors.ts";
import { decodeVersioned, prettyJson } from "../../base/versioned.ts";
import { mapOf } from "../../benchmarks/schema/fields.ts";
import { writeDurably } from "../../cache/durable-file.ts";
import { type StoreError, storeError } from "../../cache/errors.ts";
import { SlurmEntry } from "../../project/project-file.ts";
import type { Options, RunResult } from "../../report/types.ts";

export const STATE_FORMAT = 1;
const format = Schema.Literal(STATE_FORMAT);

const Submission = Schema.Struct({
  format,
  /** The Slurm job name that all its jobs share. No other job has it. */
  name: Schema.String,
  /** In milliseconds since 1970. */
  at: Schema.Number,
  /** The paths of Node and of Titer's script. */
  command: Schema.Array(Schema.String),
  cwd: Schema.String,
  /** The command's flags, which each job checks again. The environment is never saved, since it holds keys. */
  options: Schema.declare((value): value is Omit<Options, "env"> => Schema.is(mapOf(Schema.Unknown))(value)),
  /** The digest of each run's inputs, as they were checked. */
  runs: mapOf(Schema.String),
  slurm: SlurmEntry,
  count: Schema.Int,
  /** The shards that had work to do, out of `count`. */
  shards: Schema.Array(Schema.Int),
  /** An estimate of the calls to make. */
  calls: Schema.Int,
  /** How many times jobs were submitted, and the last array's id. */
  rounds: Schema.Int,
  array: Schema.NullOr(Schema.String),
});
export type Submission = typeof Submission.Type;

const CallTotals = Schema.Struct({
  calls: Schema.Int,
  input: Schema.Number,
  output: Schema.Number,
  cache_write: Schema.optionalWith(Schema.Number, { exact: true }),
  dollars: Schema.Number,
});

/** A shard's totals over all of its tries. */
const ShardState = Schema.Struct({
  format,
  /** The calls that were made, by run and then by model. */
  made: mapOf(mapOf(CallTotals)),
  /** With a spending limit, the most dollars that the shard may have spent. */
  committed: Schema.Number,
  warnings: Schema.Array(Schema.String),
  /** Whether the shard ended by itself, in success or failure. If so, another try would do no better. */
  ended: Schema.Boolean,
});
export type ShardState = typeof ShardState.Type;

const isResult = Schema.is(Schema.Struct({ name: Schema.String, status: Schema.String, manifest: Schema.String }));

const SubmissionOutcome = Schema.Struct({
  format,
  runs: Schema.Array(Schema.declare((value): value is RunResult => isResult(value))),
  warnings: Schema.Array(Schema.String),
  /** Why there are no runs. */
  error: Schema.NullOr(Schema.String),
});
export type SubmissionOutcome = typeof SubmissionOutcome.Type;

export type StateError = InputError | StoreError;

interface StateFile<A> {
  readonly read: Effect.Effect<A | undefined, StateError>;
  /** Writes synchronously, and throws. */
  readonly writeNow: (content: Omit<A, "format">) => void;
  readonly write: (content: Omit<A, "format">) => Effect.Effect<void, StoreError>;
  readonly remove: Effect.Effect<void, StoreError>;
}

export const stateError: (cause: unknown) => StoreError = storeError("keep the state of Slurm's jobs");

/** NFS may remember that a file was missing. Listing the folder first makes it ask the server again. */
const textOf = (folder: string, name: string): string | undefined => {
  try {
    return readdirSync(folder).includes(name) ? readFileSync(join(folder, name), "utf8") : undefined;
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    throw cause;
  }
};

const stateFile = <A, I>(folder: string, name: string, schema: Schema.Schema<A, I>): StateFile<A> => {
  const file = join(folder, name);
  const damaged = (problem: string): InputError =>
    inputError({ file }, problem, "Cancel its jobs with scancel, and delete its folder. No reply is lost.");
  const writeNow: StateFile<A>["writeNow"] = (content) =>
    writeDurably(file, prettyJson({ format: STATE_FORMAT, ...content }));
  return {
    read: Effect.flatMap(
      attempt(() => textOf(folder, name), stateError),
      (text): StateFile<A>["read"] =>
        text === undefined
          ? Effect.succeed(undefined)
          : decodeVersioned(text, { file, format: STATE_FORMAT, schema, damaged }),
    ),
    writeNow,
    write: (content) => attempt(() => writeNow(content), stateError),
    remove: attempt(() => rmSync(file, { force: true }), stateError),
  };
};

export const submissionIn = (folder: string): StateFile<Submission> => stateFile(folder, "submission.json", Submission);

export const outcomeIn = (folder: string): StateFile<SubmissionOutcome> =>
  stateFile(folder, "outcome.json", SubmissionOutcome);

export const shardIn = (folder: string, index: number): StateFile<ShardState> =>
  stateFile(folder, `shard-${index}.json`, ShardState);

const NOT_STARTED: ShardState = { format: STATE_FORMAT, made: {}, committed: 0, warnings: [], ended: false };

export const shardState = (folder: string, index: number): Effect.Effect<ShardState, StateError> =>
  Effect.map(shardIn(folder, index).read, (state) => state ?? NOT_STARTED);

export const shardStates = (folder: string, { shards }: Submission): Effect.Effect<ShardState[], StateError> =>
  Effect.forEach(shards, (index) => shardState(folder, index));
