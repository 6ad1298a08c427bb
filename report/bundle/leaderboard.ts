// Computes a bundle's leaderboard from its results, and lists the leaderboard's files.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { InputError } from "../../base/errors.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { BlobDigest } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import { Release } from "../../pipeline/release.ts";
import { aggregate, type LeaderboardWithManifest, leaderboardOf } from "../leaderboard/aggregate.ts";
import {
  type Aggregation,
  type AggregationFile,
  type AggregationInputs,
  aggregationInputsOf,
  type CitedResult,
} from "../leaderboard/aggregation.ts";
import { decodeAggregation } from "../leaderboard/saved.ts";
import { figureFiles, tableFiles } from "../paper/files.ts";
import { type SiteFile, siteFiles } from "../site/site.ts";
import { type BagFiles, PAYLOAD, readSmall } from "./bag.ts";
import { type BundleContents, type BundledResult, LEADERBOARD_PATH } from "./index-file.ts";

/** The inputs of a bundle's leaderboard that its author states, and that cannot be derived from its results. */
interface StatedInputs extends Omit<AggregationInputs, "suite" | "results">, Pick<Aggregation, "titer"> {
  readonly edits: ReadonlyMap<string, CitedResult["edits"]>;
}

/**
 * Uses only what the bundle holds. A result that came from another bundle is not marked as imported, so that the same
 * results always give the same bytes.
 */
export const bundledLeaderboard = (
  { suite, results }: BundleContents,
  { edits, titer, ...stated }: StatedInputs,
): Effect.Effect<LeaderboardWithManifest, AuditError, Blobs> => {
  const cited = results.map(({ id, manifest, text }) => ({
    name: manifest.name,
    manifest: id as BlobDigest,
    imported: isFromHelm(manifest.model.endpoint),
    edits: edits.get(id) ?? null,
    values: true,
    verdicts: text || (manifest.jury === null && manifest.moderator === undefined),
  }));
  const inputs = { ...stated, suite, results: cited };
  return Effect.map(aggregate(inputs, results), (aggregated) => leaderboardOf(inputs, aggregated, titer));
};

export const aggregationIn = (bag: BagFiles): Effect.Effect<AggregationFile, AuditError | InputError, Blobs> => {
  const path = PAYLOAD + LEADERBOARD_PATH;
  return Effect.flatMap(readSmall(bag, path), (bytes) => decodeAggregation(bytes, path));
};

export const recomputeLeaderboard = (
  contents: BundleContents,
  { aggregation }: AggregationFile,
): Effect.Effect<LeaderboardWithManifest, AuditError, Blobs> =>
  bundledLeaderboard(contents, {
    ...aggregationInputsOf(aggregation),
    titer: aggregation.titer,
    edits: new Map(aggregation.results.map(({ manifest, edits }) => [manifest, edits])),
  });

const TABLES = "tables/";
export const PAGE = "report/";

const under =
  (folder: string) =>
  ({ path, text }: SiteFile): SiteFile => ({ path: folder + path, text });

/** The paths are relative to the payload's folder. */
export const leaderboardFiles = (
  { board, file }: LeaderboardWithManifest,
  results: readonly BundledResult[],
): Stream.Stream<SiteFile, AuditError, Blobs> =>
  Stream.make({ path: LEADERBOARD_PATH, text: file.bytes.toString() }, ...tableFiles(board).map(under(TABLES))).pipe(
    Stream.concat(Stream.fromIterable(figureFiles(board))),
    Stream.concat(Stream.map(siteFiles(board, results), under(PAGE))),
  );

/** A bundle of format 1 has no leaderboard, so this computes one for it, with no prices and the default layout. */
export const defaultLeaderboard = (
  contents: BundleContents,
): Effect.Effect<LeaderboardWithManifest, AuditError, Blobs | Release> =>
  Effect.flatMap(Release, (titer) =>
    bundledLeaderboard(contents, { edits: new Map(), prices: {}, layout: null, titer }),
  );
