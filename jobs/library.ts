// Runs jobs for the library. The command's flags are checked by Commander, and the library's options are checked here.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "../base/errors.ts";
import { ProgressListener } from "../base/progress.ts";
import { describeParseError } from "../base/schema-issue.ts";
import { Flag, optional, SuiteName, Text } from "../benchmarks/schema/fields.ts";
import type { Release } from "../pipeline/release.ts";
import type { Project } from "../project/project.ts";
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

const checked = <A, I>(schema: Schema.Schema<A, I>, given: unknown): Effect.Effect<A, InputError> =>
  Schema.decodeUnknown(schema, { onExcessProperty: "error" })(given).pipe(
    Effect.mapError(describeParseError),
    Effect.mapError(({ problem, fix }) => inputError({}, problem, fix)),
  );

/** `results` are the function's arguments that name results. */
export const executeInProject = <Flags extends object, I, A extends object>(
  results: readonly unknown[],
  schema: Schema.Schema<Flags, I>,
  options: ProjectOptions & { readonly localPath?: string | undefined },
  job: (project: Project, flags: Flags) => Job<A>,
): Promise<A & { readonly warnings: readonly string[] }> =>
  executeWithControls(options, ({ cwd, env, ...own }) =>
    Effect.gen(function* () {
      if (results.some((result) => typeof result !== "string"))
        return yield* inputError({}, "a result must be named by a string.", "Give its run's name or its id.");
      const flags = yield* checked(schema, own);
      const { localPath } = own;
      const where = { ...(cwd !== undefined && { cwd }), ...(env && { env }), ...(localPath && { localPath }) };
      return yield* inProject(where, undefined, (project) => job(project, flags));
    }),
  );
