// Builds the report as a static site. Its bytes depend only on the leaderboard, the results' outputs and Titer's
// version.

import { posix } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { storeError } from "../../cache/errors.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import type { LazyFiles } from "./chunks.ts";
import { DATA_FILE } from "./data.ts";
import { INDEX_FILE, indexPage } from "./index-page.ts";
import { questionFiles, questionSourceOf } from "./questions.ts";
import { resultFiles, type ShownResult } from "./result-files.ts";
import type { Site } from "./server.ts";

export interface SiteFile {
  /** Relative to the site's folder, with forward slashes. */
  readonly path: string;
  readonly text: string;
}

/** The site's parts, by the name that their files start with. Each reads its outputs only when its effect is run. */
const partsOf = (results: readonly ShownResult[]): Map<string, Effect.Effect<LazyFiles, AuditError, Blobs>> => {
  const parts = new Map<string, Effect.Effect<LazyFiles, AuditError, Blobs>>();
  for (const result of results) {
    parts.set(shortId(result.id), resultFiles(result));
    const source = result.text ? questionSourceOf(result.manifest) : undefined;
    if (source) parts.set(source.part, questionFiles(result.manifest, source));
  }
  return parts;
};

const buildFile = (make: () => string): Effect.Effect<string, AuditError> =>
  attempt(make, storeError("read an output"));

/** Streams the site's files one at a time, with instances in files of about a megabyte. index.html comes last. */
export const siteFiles = (
  board: Leaderboard,
  results: readonly ShownResult[],
): Stream.Stream<SiteFile, AuditError, Blobs> =>
  Stream.fromIterable(partsOf(results).values()).pipe(
    Stream.flatMap((part) => Stream.fromIterableEffect(Effect.map(part, (files) => [...files]))),
    Stream.mapEffect(([path, make]) => Effect.map(buildFile(make), (text) => ({ path, text }))),
    Stream.concat(Stream.sync(() => ({ path: INDEX_FILE, text: indexPage(board, results) }))),
  );

/** Gives the same files as `siteFiles`, but builds each one only when it is requested. */
export const siteOnDemand = (board: Leaderboard, results: readonly ShownResult[]): Effect.Effect<Site> =>
  Effect.gen(function* () {
    const parts = new Map(
      yield* Effect.forEach(partsOf(results), ([name, part]) =>
        Effect.map(Effect.cached(part), (once) => [name, once] as const),
      ),
    );
    return (path) =>
      Effect.gen(function* () {
        if (path === "" || path === INDEX_FILE) return indexPage(board, results);
        const part = parts.get(DATA_FILE.exec(posix.basename(path))?.[1] ?? "");
        const make = part && (yield* part).get(path);
        return make && (yield* buildFile(make));
      });
  });
