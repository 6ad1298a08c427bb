// Finds what each logged result would be run from today, and says what has changed there.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { noNotes } from "../base/notes.ts";
import { COMMON_ARGUMENTS } from "../benchmarks/arguments.ts";
import { type Location, type Paths, peekBenchmark } from "../benchmarks/benchmark.ts";
import type { CatalogEntry } from "../benchmarks/catalog/entry.ts";
import { catalogLocation } from "../benchmarks/from-catalog.ts";
import type { Manifest } from "../manifests/manifest.ts";
import type { LogLine } from "../manifests/results.ts";
import { isFromHelm } from "../models/recorded-reply.ts";
import { type Edits, editsIn } from "./edits-since.ts";
import { relocate } from "./locate.ts";
import type { Project } from "./project.ts";
import { type Selected, select } from "./selection.ts";

const pathsOf = ({ arguments: { data_path: typed }, folder, juryConfig, attached, file }: Selected): Paths => ({
  juryConfig,
  ...("entry" in file && {
    dataPath: typed && resolve(folder, typed),
    scoreFiles: new Map(attached.map((scores) => [scores.file, resolve(folder, scores.file)])),
  }),
});

/** An entry that leaves an argument out may stand for each of its values. */
const asksFor = ({ model, arguments: given }: Selected, manifest: Manifest): boolean =>
  model.name === manifest.model.name &&
  Object.entries(manifest.arguments ?? {}).every(([key, value]) => (given[key] ?? value) === value);

const inCatalog = (name: string): Effect.Effect<CatalogEntry | undefined> =>
  Effect.promise(async () =>
    (await import("../benchmarks/catalog/catalog.ts")).CATALOG.find((entry) => entry.name === name),
  );

const catalogsFor = (
  entry: CatalogEntry,
  manifest: Manifest,
  selected?: Selected,
): Effect.Effect<Location | undefined> => {
  const own = Rec.filter(manifest.arguments ?? {}, (_, key) => !COMMON_ARGUMENTS.includes(key));
  return Effect.orElseSucceed(
    Effect.try(() => catalogLocation(entry, own, selected?.attached)),
    () => undefined,
  );
};

/** An import is compared only once the project's own runs ask for it: until then it has no files here to be older than. */
export const stalenessIn = (
  project: Project,
): Effect.Effect<(line: LogLine, manifest: Manifest) => Effect.Effect<Edits>> =>
  Effect.gen(function* () {
    const editsSince = editsIn(project);
    const entries = yield* Effect.orElseSucceed(Effect.provide(select(project, {}), noNotes), () => []);
    const names = new Map<Location, string | undefined>();
    for (const { file } of entries) if (!names.has(file)) names.set(file, (yield* peekBenchmark(file))?.name);

    return (line, manifest) =>
      Effect.gen(function* () {
        const { name } = manifest.benchmark;
        if (isFromHelm(manifest.model.endpoint)) return [];
        const selected = entries.find((entry) => names.get(entry.file) === name && asksFor(entry, manifest));
        if (!selected && line.imported !== undefined) return [];
        const own = selected?.file ?? (line.file === "" ? undefined : yield* relocate(project, line.file));
        const isCatalogs = own ? "entry" in own : line.file === "";
        const entry = isCatalogs ? yield* inCatalog(name) : undefined;
        const location = entry ? yield* catalogsFor(entry, manifest, selected) : own;
        return location ? yield* editsSince(manifest, location, selected && pathsOf(selected)) : null;
      });
  });
