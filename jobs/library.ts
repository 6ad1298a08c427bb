// Runs jobs for the library. The command's flags are checked by Commander, and the library's options are checked here.

import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "../base/errors.ts";
import { ProgressListener } from "../base/progress.ts";
import { describeParseError } from "../base/schema-issue.ts";
import { Amount, Count, Flag, listOf, optional, SuiteName, Text } from "../benchmarks/schema/fields.ts";
import type { Release } from "../pipeline/release.ts";
import type { Project } from "../project/project.ts";
import type { HeadToHead, HeadToHeadOptions, Warned } from "../report/library-types.ts";
import type { Controls, ProjectOptions } from "../report/types.ts";
import { stageOf } from "../stages/graph.ts";
import { execute } from "./execute.ts";
import { inProject, type Job } from "./in-project.ts";
import type { Observer } from "./run/session.ts";

const checkControls = ({ signal, onProgress }: Controls): Effect.Effect<void, InputError> => {
  if (signal !== undefined && !(signal instanceof AbortSignal))
    return inputError({}, '"signal" is not an AbortSignal.', "Give the signal of an AbortController.");
  return onProgress === undefined || typeof onProgress === "function"
    ? Effect.void
    : inputError({}, '"onProgress" is not a function.', "Give a function, or leave it out.");
};

/** Rejects if the controls are not what their types say. */
export const assertControls = (controls: Controls): Promise<void> => execute(checkControls(controls));

/** The job is given the options without `signal` and `onProgress`, and an observer that reports to the latter. */
export const executeWithControls = async <Given extends Controls, A, E>(
  { signal, onProgress, ...options }: Given,
  job: (options: Omit<Given, keyof Controls>, observer: Observer) => Effect.Effect<A, E, Release>,
): Promise<A> => {
  await assertControls({ signal, onProgress });
  if (onProgress === undefined) return execute(job(options, {}), signal);
  const onNode: Observer["onNode"] = ({ stage, benchmark, label, state, done, items }): void => {
    const total = Math.max(1, items, done);
    const step = { step: stageOf(stage), subject: `${benchmark}, ${label}` };
    onProgress({ ...step, done: state === "running" ? done : total, total });
  };
  return execute(Effect.provideService(job(options, { onNode }), ProgressListener, onProgress), signal);
};

/** The options that each function takes besides those of `ProjectOptions`. */
export const OPTIONS = {
  verify: Schema.Struct({ runPlugins: optional(Flag), signers: optional(Text), fetch: optional(Flag) }),
  compare: Schema.Struct({ metric: optional(Text) }),
  headToHead: Schema.Struct({
    judges: listOf(Text, "a list of one or more models"),
    judgePrompt: optional(Text),
    dryRun: optional(Flag),
    maxCost: optional(Amount),
    numThreads: optional(Count),
    retryFailed: optional(Flag),
  }),
  gate: Schema.Struct({ suite: optional(SuiteName) }),
  bundle: Schema.Struct({
    output: Text,
    suite: optional(SuiteName),
    tag: optional(Text),
    includeText: optional(Flag),
    leaveOut: optional(Schema.Array(Text)),
    sign: optional(Text),
    replaces: optional(Text),
    schemaPath: optional(Text),
    localPath: optional(Text),
  }),
  instances: Schema.Struct({ includeText: optional(Flag) }),
};

/** Checks a function's own options, and `results`, which are its arguments that name results. */
const checkArguments = <Flags, I>(
  results: readonly unknown[],
  schema: Schema.Schema<Flags, I>,
  { cwd: _cwd, env: _env, ...own }: ProjectOptions,
): Effect.Effect<Flags, InputError> =>
  results.some((result) => typeof result !== "string")
    ? inputError({}, "a result must be named by a string.", "Give its run's name or its id.")
    : Schema.decodeUnknown(schema, { onExcessProperty: "error" })(own).pipe(
        Effect.mapError(describeParseError),
        Effect.mapError(({ problem, fix }) => inputError({}, problem, fix)),
      );

export const executeInProject = <Flags extends object, I, A extends object>(
  results: readonly unknown[],
  schema: Schema.Schema<Flags, I>,
  options: ProjectOptions & { readonly localPath?: string | undefined },
  job: (project: Project, flags: Flags) => Job<A>,
): Promise<A & Warned> =>
  executeWithControls(options, (given) =>
    Effect.flatMap(checkArguments(results, schema, given), (flags) => {
      const { cwd, env, localPath } = given;
      const where = { ...(cwd !== undefined && { cwd }), ...(env && { env }), ...(localPath && { localPath }) };
      return inProject(where, undefined, (project) => job(project, flags));
    }),
  );

export const executeHeadToHead = async (
  typed: readonly [string, string],
  options: HeadToHeadOptions,
): Promise<HeadToHead & Warned> => {
  const { headToHead } = await import("./results/head-to-head.ts");
  return executeWithControls(options, (given, observer) =>
    Effect.andThen(checkArguments(typed, OPTIONS.headToHead, given), headToHead(typed, given, observer)),
  );
};
