// Builds the report as a static site. Its bytes depend only on the leaderboard, the results' outputs and Titer's
// version.

import { posix } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import type { Warnings } from "../../base/warnings.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { type AuditError, asAuditError } from "../../manifests/audit/outputs.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { dataScript, type LazyFiles } from "./chunks.ts";
import { DATA_FILE, type Live, VERSION_PATH } from "./data.ts";
import { flipFiles, flipsPartOf, hasPerturbations } from "./flips.ts";
import { INDEX_FILE, indexPage } from "./index-page.ts";
import { mediaFiles, mediaSourceOf } from "./media.ts";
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
    const flips = hasPerturbations(result.manifest) && flipsPartOf(result.id);
    if (flips) parts.set(flips, flipFiles(result.manifest, flips, result.text));
    const source = result.text ? questionSourceOf(result.manifest) : undefined;
    if (source) parts.set(source.part, questionFiles(result.manifest, source));
    const media = result.text ? mediaSourceOf(result.manifest) : undefined;
    if (media) parts.set(media.part, mediaFiles(result.manifest, media));
  }
  return parts;
};

const buildFile = (make: () => string): Effect.Effect<string, AuditError> => attempt(make, asAuditError);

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

export const isIndex = (path: string): boolean => path === "" || path === INDEX_FILE;

/** The files that a server can give without reading the store. */
const liveFile = (
  path: string,
  board: Leaderboard,
  results: readonly ShownResult[],
  live: Live,
): string | undefined => {
  if (isIndex(path)) return indexPage(board, results, live);
  return path === VERSION_PATH ? dataScript(live.version) : undefined;
};

/** A page with no results, which waits for some. */
export const emptySite = (suite: string, live: Live): Site => {
  const board = { suite, manifest: "", models: [], columns: [], cells: [], tables: [], methods: [] };
  return (path) => Effect.succeed(liveFile(path, board, [], live));
};

/** Gives the same files as `siteFiles`, but builds each one only when it is requested. */
export const siteOnDemand = (
  board: Leaderboard,
  results: readonly ShownResult[],
  live: Live,
  withBlobs: (reading: Effect.Effect<LazyFiles, AuditError, Blobs>) => Effect.Effect<LazyFiles, Error, Warnings>,
): Site => {
  const parts = partsOf(results);
  const opened = new Map<string, LazyFiles>();
  return (path) =>
    Effect.gen(function* () {
      const name = DATA_FILE.exec(posix.basename(path))?.[1] ?? "";
      const part = parts.get(name);
      if (part === undefined) return liveFile(path, board, results, live);
      const files = opened.get(name) ?? (yield* withBlobs(part));
      opened.set(name, files);
      const make = files.get(path);
      return make && (yield* buildFile(make));
    });
};
