// Gets the sources that a bundle left out, and makes the outputs that were left out with them again. They go into the
// same scratch store as the bundle's own files, so that its results can then be verified in full.

import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { InputError } from "../../base/errors.ts";
import { blocksOf } from "../../base/file-reading.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { peekDefinition } from "../../benchmarks/definition.ts";
import { wordListUrl } from "../../benchmarks/perturbations.ts";
import { allSound, Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { hexOf } from "../../cache/digest.ts";
import { temporaryFolder } from "../../cache/folder.ts";
import type { ReadError } from "../../cache/records.ts";
import { withStore } from "../../cache/store.ts";
import { recordedSpec } from "../../manifests/audit/recorded-spec.ts";
import { replay } from "../../manifests/audit/replay.ts";
import { citedBlobs, sourcesOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Project } from "../../project/project.ts";
import { type Source, Sources } from "../../stages/download/source.ts";
import { sourcesLayer } from "../../stages/download/sources-layer.ts";
import { editionOfFormat } from "../../stages/edition.ts";
import type { BundledResult } from "./index-file.ts";

/** The store and TITER_MIRROR are always searched. A stranger's URL is contacted only if `download` is true. */
export interface Fetching extends Pick<Project, "cwd" | "env"> {
  readonly download: boolean;
}

type Fetched<A = void> = Effect.Effect<A, InputError | ReadError, Blobs | Warnings>;

/** Downloading needs a store, and a reader may have none. A temporary one also keeps a stranger's pins out of theirs. */
const fetchSource = (
  { cwd, env, download }: Fetching,
  { origin }: Pick<Source, "origin">,
  { file, digest, bytes, commit }: Omit<Manifest["data"][number], "inferred">,
): Fetched =>
  Effect.gen(function* () {
    const scratch = yield* Blobs;
    const store = join(yield* temporaryFolder(), "store");
    const pins = { [file]: { digest, bytes, ...(commit !== undefined && { commit }) } };
    const lock = { shown: "the bundle", read: Effect.succeed(pins), write: () => Effect.void };
    const sources = sourcesLayer({ cwd, env, store, lock, flags: { offline: !download, locked: true } });
    const copy = Effect.gen(function* () {
      const { blob } = yield* (yield* Sources).obtain({ origin, digest, shown: file, cited: file, place: {} });
      yield* scratch.put(Stream.fromIterable(blocksOf(yield* pathOfBlob(blob))));
    });
    yield* withStore(store, Effect.provide(copy, sources));
  }).pipe(
    Effect.scoped,
    Effect.catchTag("InputError", ({ problem }) => warn(`A source that was left out was not fetched: ${problem}`)),
  );

/** The wording comes first, since the benchmark can't be read without it. `tried` has the digests already asked for. */
const fetchSources = (fetching: Fetching, { manifest }: BundledResult, tried: Set<string>): Fetched =>
  Effect.gen(function* () {
    const fetchOnce: typeof fetchSource = (settings, source, cited) =>
      Effect.gen(function* () {
        if (tried.has(cited.digest) || (yield* allSound([cited]))) return;
        tried.add(cited.digest);
        yield* fetchSource(settings, source, cited);
      });
    const { benchmark, wording = [], data } = manifest;
    const definition = yield* peekDefinition({ path: yield* pathOfBlob(benchmark), shown: benchmark.file });
    for (const cited of wording) {
      const entry = Object.values(definition?.wording ?? {}).find(({ sha256 }) => sha256 === hexOf(cited.digest));
      const url = entry?.url ?? wordListUrl(hexOf(cited.digest));
      if (url && URL.canParse(url)) yield* fetchOnce(fetching, { origin: { kind: "url", urls: [url] } }, cited);
    }
    // The data's addresses come from the benchmark, which can't be read if any of its other files is absent.
    const others = sourcesOf(manifest).filter((source) => !data.some(({ digest }) => digest === source.digest));
    if (!(yield* allSound(others))) return;
    const { sources } = (yield* recordedSpec(manifest)).benchmark;
    for (const [index, cited] of data.entries()) {
      const source = sources[index];
      if (source && source.origin.kind !== "file") yield* fetchOnce(fetching, source, cited);
    }
  });

/** Nothing is judged here. Whatever is still absent or wrong afterwards is reported when the result is verified. */
export const restoreLeftOut = (
  results: readonly BundledResult[],
  fetching: Fetching | undefined,
): Effect.Effect<void, ReadError, Blobs | Release | Warnings> =>
  Effect.gen(function* () {
    const tried = new Set<string>();
    for (const result of results.filter(({ leftOut }) => leftOut)) {
      const { manifest } = result;
      if (fetching && (fetching.download || fetching.env.TITER_MIRROR))
        yield* Effect.catchTag(fetchSources(fetching, result, tried), "InputError", ({ message }) => warn(message));
      if ((yield* allSound(sourcesOf(manifest))) && !(yield* allSound(citedBlobs(manifest))))
        yield* Effect.catchTag(replay(manifest, editionOfFormat(manifest.format)), "CheckFailed", () => Effect.void);
    }
  });
