// The start that all jobs share: it checks the options, loads the project, and collects the job's warnings.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { CheckFailed, InputError } from "../base/errors.ts";
import { type Warnings, warn, warningsTo } from "../base/warnings.ts";
import { IndexHome } from "../cache/index-location.ts";
import type { ReadError } from "../cache/records.ts";
import { EncoderEnvironment } from "../models/local/encoder-files.ts";
import type { Release } from "../pipeline/release.ts";
import { absenceNotes } from "../project/helm/prod-env.ts";
import { loadProject, type Project } from "../project/project.ts";
import { withFetching } from "../project/sources.ts";
import type { Options } from "../report/types.ts";
import { type Settings, settingsFrom } from "./options.ts";

export type Job<A> = Effect.Effect<A, InputError | CheckFailed | ReadError, Warnings | Release>;

type WithWarnings<A> = A & { readonly warnings: readonly string[] };

/** Each warning goes to `onWarning` as it occurs, and all of them are added to the job's result. */
export const inProject = <A extends object, E, R>(
  options: Options,
  onWarning: ((text: string) => void) | undefined,
  job: (project: Project, settings: Settings) => Effect.Effect<A, E, R>,
): Effect.Effect<WithWarnings<A>, E | InputError, Exclude<R, Warnings>> =>
  Effect.gen(function* () {
    const warnings: string[] = [];
    const notes = warningsTo((text) => {
      warnings.push(text);
      onWarning?.(text);
    });
    const settings = yield* settingsFrom(options);
    const loaded = yield* Effect.provide(loadProject(settings.cwd, settings.env, settings), notes);
    const project = withFetching(loaded, settings);
    const indexHome = settings.env.TITER_INDEX_DIR;
    const work: Effect.Effect<A, E, R> = job(project, settings).pipe(
      Effect.provideService(EncoderEnvironment, settings.env),
      Effect.provideService(IndexHome, indexHome ? resolve(settings.cwd, indexHome) : undefined),
    );
    yield* Effect.provide(Effect.forEach(absenceNotes(project.prodEnv, settings), warn), notes);
    return { ...(yield* Effect.provide(work, notes)), warnings };
  });
