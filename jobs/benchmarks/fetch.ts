// The work of `titer fetch`: downloads all that some runs need into a folder, which a machine with no network then
// uses as TITER_MIRROR. It calls no model, and needs none of the user's own data.
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { isPrivate } from "../../base/access.ts";
import { attempt } from "../../base/attempt.ts";
import { InputError, inputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { pathFrom, type UserFile, unwritable, userFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { withholding } from "../../base/withheld.ts";
import type { ReadError } from "../../cache/records.ts";
import { type Store, withStore } from "../../cache/store.ts";
import { ENCODER_DIGESTS, ENCODER_SOURCE } from "../../models/local/encoder-files.ts";
import { download, downloadPinned } from "../../models/local/hub.ts";
import { folderOf } from "../../models/local/model-files.ts";
import { builtInModels } from "../../models/transports/built-in.ts";
import { retryingAfterDamage } from "../../pipeline/engine.ts";
import { type Downloads, downloadsOf, type HubWeights } from "../../project/downloads.ts";
import type { Project } from "../../project/project.ts";
import { select } from "../../project/selection.ts";
import { sourcesFor } from "../../project/sources.ts";
import { saveFetched } from "../../stages/download/fetched.ts";
import { isRemote, type Source, Sources } from "../../stages/download/source.ts";
import type { Job } from "../in-project.ts";

export interface FetchFlags {
  readonly output: string;
  readonly metric?: readonly string[] | undefined;
  readonly updateSources?: boolean | undefined;
  readonly includeText?: boolean | undefined;
}

interface Fetched {
  readonly source: string;
  /** Its file or folder, from the mirror's folder. */
  readonly path: string;
  readonly bytes: number;
}

interface Failed {
  readonly source: string;
  readonly message: string;
}

export interface FetchReport {
  readonly ok: boolean;
  readonly output: string;
  readonly fetched: readonly Fetched[];
  readonly failed: readonly Failed[];
}

type Outcome<R> = Effect.Effect<Fetched | Failed, ReadError, R | Warnings>;

const AT_ONCE = { concurrency: 8 };

/** A file that can't be had is reported at the end, and the others are still fetched. */
const reporting = <R>(source: string, work: Effect.Effect<Fetched, InputError | ReadError, R>): Outcome<R> =>
  Effect.catchIf(
    work,
    (error) => error instanceof InputError,
    ({ message }) => Effect.succeed({ source, message }),
  );

const fetchSource = (
  mirror: UserFile,
  source: Source,
  access: Downloads["access"],
  { includeText }: FetchFlags,
): Outcome<Sources | Store> =>
  Effect.gen(function* () {
    if (isPrivate(access) && !includeText)
      return yield* inputError(
        source.place,
        `${source.shown} is ${access}, so it is not written to a folder for sharing.`,
        "If it may be, add --include-text.",
      );
    const obtained = yield* (yield* Sources).obtain(source);
    const path = isRemote(source) ? yield* saveFetched(mirror, source.origin, obtained, isPrivate(access)) : "";
    return { source: source.cited, path, bytes: obtained.blob.bytes };
  }).pipe(retryingAfterDamage, Effect.mapError(withholding(access)), (work) => reporting(source.cited, work));

const copyFolder = (from: string, to: string): void => {
  const unfinished = `${to}.unfinished`;
  cpSync(from, unfinished, { recursive: true, dereference: true });
  renameSync(unfinished, to);
};

/** Weights that this machine already has are copied, so that both machines run the same ones. */
const fetchWeights = (mirror: UserFile, weights: HubWeights, env: Environment): Outcome<never> =>
  Effect.gen(function* () {
    const { repository, revision } = weights;
    const [here, folder] = [folderOf(weights, env), folderOf(weights, { TITER_MIRROR: mirror.path })];
    const onDisk = <A>(action: () => A): Effect.Effect<A, InputError> =>
      attempt(action, (cause) => unwritable(mirror, cause));
    if (!existsSync(folder)) {
      if (existsSync(here)) yield* onDisk(() => copyFolder(here, folder));
      else if (env.TITER_MIRROR)
        return yield* inputError({}, `the mirror has no ${here}.`, "Unset TITER_MIRROR to use the network.");
      else {
        yield* warn(`Downloading ${repository}.`);
        yield* weights === ENCODER_SOURCE
          ? downloadPinned(repository, revision, folder, env, ENCODER_DIGESTS)
          : download(repository, revision, folder, env);
      }
    }
    const sizes = yield* onDisk(() => readdirSync(folder).map((name) => statSync(join(folder, name)).size));
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    return { source: repository, path: pathFrom(mirror.path, folder), bytes };
  }).pipe((work) => reporting(weights.repository, work));

const distinctBy = <A>(items: readonly A[], keyOf: (item: A) => string): A[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export const fetch = (project: Project, entries: readonly string[], flags: FetchFlags): Job<FetchReport> =>
  Effect.gen(function* () {
    const { env, cwd } = project;
    const mirror = userFile(resolve(cwd, flags.output), cwd);
    // An entry needs a model to be selected, and a built-in one has nothing to download.
    const overrides = { entries, metrics: flags.metric, model: builtInModels[0], needsNoData: true };
    const selected = yield* select(project, overrides);
    const needs = (yield* Effect.forEach(selected, (each) => downloadsOf(project, each))).flat();
    yield* attempt(
      () => mkdirSync(mirror.path, { recursive: true }),
      (cause) => unwritable(mirror, cause),
    );

    const wording = distinctBy(
      needs.flatMap((each) => each.wording),
      ({ cited }) => cited,
    );
    // If two benchmarks share a source, the stricter access counts. It is sorted last, and so is the one that is kept.
    const data = distinctBy(
      needs
        .toSorted((a, b) => Number(isPrivate(a.access)) - Number(isPrivate(b.access)))
        .flatMap(({ data, access }) => data.map((source) => ({ source, access }))),
      ({ source }) => source.cited,
    );
    const weights = distinctBy(
      needs.flatMap((each) => each.weights),
      (each) => JSON.stringify(each),
    );

    // The digest of cited wording is declared, so the lock file has nothing to pin.
    const ofWording = Effect.forEach(wording, (source) => fetchSource(mirror, source, "public", flags), AT_ONCE).pipe(
      Effect.provide(sourcesFor(project, { offline: false, locked: true })),
    );
    const ofData = Effect.forEach(
      data,
      ({ source, access }) => fetchSource(mirror, source, access, flags),
      AT_ONCE,
    ).pipe(Effect.provide(sourcesFor(project, { offline: false, updateSources: flags.updateSources })));
    const outcomes = [
      ...(yield* withStore(project.store, Effect.all([ofWording, ofData]))).flat(),
      ...(yield* Effect.forEach(weights, (each) => fetchWeights(mirror, each, env))),
    ];
    const failed = outcomes.filter((outcome) => "message" in outcome);
    const fetched = outcomes.filter((outcome) => "path" in outcome);
    return { ok: failed.length === 0, output: mirror.shown, fetched, failed };
  });
