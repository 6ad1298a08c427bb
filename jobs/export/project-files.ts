// Finds results' files in the project when the store lacks them, as in a fresh clone. The methods can then describe the
// benchmarks and show their prompts. Blobs are kept by their digests, so a file that was edited since is never used.
import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import * as Stream from "effect/Stream";
import { blocksOf } from "../../base/file-reading.ts";
import { isFile } from "../../base/user-file.ts";
import { ignoreWarnings, type Warnings, warn } from "../../base/warnings.ts";
import { listed } from "../../base/wording.ts";
import { catalogDefinition } from "../../benchmarks/definition.ts";
import { catalogLocation } from "../../benchmarks/from-catalog.ts";
import { allSound, Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { nodesOf, sourcesOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Project } from "../../project/project.ts";
import { restoreLeftOut } from "../../report/bundle/left-out.ts";
import type { SelectedResult } from "../../report/bundle/select.ts";

/** A cited path starts from the benchmark file's folder. A file outside it is cited by its name alone. */
const addLocalFiles = ({ root }: Project, { line, manifest }: SelectedResult): Effect.Effect<void, ReadError, Blobs> =>
  Effect.gen(function* () {
    const { has, put } = yield* Blobs;
    for (const cited of sourcesOf(manifest))
      for (const folder of [dirname(resolve(root, line.file)), root]) {
        const path = resolve(folder, cited.file);
        if (isFile(path) && statSync(path).size === cited.bytes && !(yield* has(cited)))
          yield* put(Stream.fromIterable(blocksOf(path)));
      }
  });

const addCatalogFile = ({ benchmark, arguments: given = {} }: Manifest): Effect.Effect<void, never, Blobs> =>
  Effect.gen(function* () {
    const { CATALOG } = yield* Effect.promise(() => import("../../benchmarks/catalog/catalog.ts"));
    const entry = CATALOG.find(({ name }) => name === benchmark.name);
    if (entry === undefined) return;
    const own = Rec.filter(given, (_, name) => Object.hasOwn(entry.arguments ?? {}, name));
    const { file } = yield* catalogDefinition(catalogLocation(entry, own));
    yield* (yield* Blobs).putBytes(file.bytes);
  }).pipe(Effect.ignore);

const hasText = ({ manifest }: SelectedResult): Effect.Effect<boolean, ReadError, Blobs> =>
  allSound([...sourcesOf(manifest), ...nodesOf(manifest, "prompts").map(({ output }) => output)]);

/** The files go into the job's scratch store, with the prompts that they give. TITER_MIRROR is searched too. */
export const addProjectFiles = (
  project: Project,
  results: readonly SelectedResult[],
): Effect.Effect<void, ReadError, Blobs | Release | Warnings> =>
  Effect.gen(function* () {
    const lacking: string[] = [];
    for (const result of results) {
      if (!result.text || (yield* hasText(result))) continue;
      yield* result.line.file === "" ? addCatalogFile(result.manifest) : addLocalFiles(project, result);
      if (yield* allSound([result.manifest.benchmark]))
        yield* restoreLeftOut([{ ...result, leftOut: [] }], { ...project, download: false }).pipe(
          Effect.provide(ignoreWarnings),
        );
      if (!(yield* hasText(result))) lacking.push(result.manifest.name);
    }
    if (lacking.length > 0)
      yield* warn(
        `The methods lack some of the prompts or descriptions of ${listed(lacking, 3)}. Export from the store that made them, or with the files as they were then.`,
      );
  });
