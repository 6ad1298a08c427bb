// Surveys what the store holds for one benchmark and for the others, so that a purge knows what to delete and to keep.
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { userFile } from "../../base/user-file.ts";
import type { Warnings } from "../../base/warnings.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import { inspectionError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { isPurged, manifestPathsIn } from "../../cache/gc-roots.ts";
import { type StoredSegment, segmentsOf } from "../../cache/inventory.ts";
import { Ledger } from "../../cache/ledger.ts";
import { entriesBySegment } from "../../cache/ledger-index.ts";
import { Index } from "../../cache/sqlite-index.ts";
import type { Store } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { manifestsUnder } from "../../manifests/lookup.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { type ManifestFile, readManifest } from "../../manifests/manifest-file.ts";
import { ownBenchmarks } from "../../project/benchmarks.ts";
import type { Project } from "../../project/project.ts";

export interface Survey {
  /** The benchmark's results, and the head-to-head comparisons that quote one of them. */
  readonly own: readonly ManifestFile[];
  /** Other benchmarks' results that still have their text. */
  readonly others: readonly Manifest[];
  readonly all: readonly Manifest[];
  /** The benchmark's ledger segments. */
  readonly segments: readonly StoredSegment[];
  /** The names of segments whose header is damaged. They could belong to any benchmark. */
  readonly headerless: readonly string[];
  readonly replies: number;
  /** The benchmark of every segment in the store, by the segment's name. */
  readonly owners: ReadonlyMap<string, string | undefined>;
  /** How many of the benchmark's results are in the store and not in this project's results/. */
  readonly elsewhere: number;
  /** How many manifests the store had when it was surveyed. */
  readonly manifestCount: number;
}

export type PurgeStep<A> = Effect.Effect<A, AuditError | InputError, Store | Warnings>;

/**
 * Fails if neither the store nor the project has such a benchmark, unless the caller says that it `isKnown` from
 * elsewhere.
 */
export const surveyStore = (project: Project, benchmark: string, isKnown = false): PurgeStep<Survey> =>
  Effect.gen(function* () {
    const [folder, index, ledger] = yield* Effect.all([StoreFolder, Index, Ledger]);
    yield* ledger.refresh;
    const [kept, all, counts] = yield* attempt(
      () => [manifestPathsIn(folder.manifests), segmentsOf(folder), entriesBySegment(index)] as const,
      inspectionError,
    );
    const paths = [...kept, ...(yield* manifestsUnder(project.results))];
    const files = yield* Effect.forEach(paths, (path) => readManifest(userFile(path, project.cwd)));
    const manifests = files.map(({ manifest }) => manifest);
    const names = [
      ...new Set([
        // `status` stores a benchmark's rows and prompts before it has any result.
        ...(yield* ownBenchmarks(project)).map(({ name }) => name),
        ...manifests.map((each) => each.benchmark.name),
        ...all.flatMap(({ header }) => header?.benchmark ?? []),
      ]),
    ];
    if (!isKnown && !names.includes(benchmark))
      return yield* inputError(
        {},
        `the store has no benchmark ${quoted(benchmark)}.`,
        names.length > 0
          ? suggestion(benchmark, names.sort())
          : '"titer store gc" removes any text that no result cites.',
      );
    const here = new Set(files.slice(kept.length).map(({ id }) => id));
    const segments = all.filter(({ header }) => header?.benchmark === benchmark);
    const ids = new Set(files.flatMap(({ id, manifest }) => (manifest.benchmark.name === benchmark ? [id] : [])));
    const isOwn = ({ id, manifest }: ManifestFile): boolean =>
      [id, ...(manifest.jury?.compares ?? [])].some((each) => ids.has(each));
    return {
      own: files.filter(isOwn),
      all: manifests,
      others: files.flatMap((file) => (isOwn(file) || isPurged(folder, file.id) ? [] : [file.manifest])),
      segments,
      owners: new Map(all.map(({ name, header }) => [name, header?.benchmark])),
      elsewhere: files
        .slice(0, kept.length)
        .filter(({ id, manifest }) => manifest.benchmark.name === benchmark && !here.has(id)).length,
      headerless: all.flatMap(({ header, name }) => (header === undefined && counts.has(name) ? [name] : [])),
      replies: segments.reduce((sum, { name }) => sum + (counts.get(name) ?? 0), 0),
      manifestCount: kept.length,
    };
  });
