// Computes a bundle's leaderboard from its results, lists the leaderboard's files, and verifies them.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { InputError } from "../../base/errors.ts";
import { listed } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { BlobDigest } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { Findings } from "../../manifests/audit/verification.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import type { Release } from "../../pipeline/release.ts";
import { aggregate, type LeaderboardWithManifest, leaderboardOf } from "../leaderboard/aggregate.ts";
import type { Aggregation, AggregationFile, CitedResult } from "../leaderboard/aggregation.ts";
import { compareAggregations, otherReleaseOf } from "../leaderboard/check.ts";
import { decodeAggregation } from "../leaderboard/saved.ts";
import { figureFiles, TABLE_FILES, tableFiles } from "../paper/files.ts";
import { type SiteFile, siteFiles } from "../site/site.ts";
import { type BagFiles, PAYLOAD, readSmall } from "./bag.ts";
import { type BundleContents, type BundledResult, LEADERBOARD_PATH } from "./index-file.ts";

/** The inputs of a bundle's leaderboard that its author states, and that cannot be derived from its results. */
interface StatedInputs extends Pick<Aggregation, "prices" | "layout" | "titer"> {
  readonly edits: ReadonlyMap<string, CitedResult["edits"]>;
}

/**
 * Uses only what the bundle holds. A result that came from another bundle is not marked as imported, so that the same
 * results always give the same bytes.
 */
export const bundledLeaderboard = (
  { suite, results }: BundleContents,
  { edits, prices, layout, titer }: StatedInputs,
): Effect.Effect<LeaderboardWithManifest, AuditError, Blobs> => {
  const cited = results.map(({ id, manifest, text }) => ({
    name: manifest.name,
    manifest: id as BlobDigest,
    imported: isFromHelm(manifest.model.endpoint),
    edits: edits.get(id) ?? null,
    values: true,
    verdicts: text || (manifest.jury === null && manifest.moderator === undefined),
  }));
  const inputs = { suite, results: cited, prices, layout };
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
    ...aggregation,
    edits: new Map(aggregation.results.map(({ manifest, edits }) => [manifest, edits])),
  });

const [TABLES, FIGURES, PAGE] = ["tables/", "figures/", "report/"];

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

const TABLE_PATHS = Object.keys(TABLE_FILES).map((name) => PAYLOAD + TABLES + name);

const isFigureOrPage = (path: string): boolean => [FIGURES, PAGE].some((folder) => path.startsWith(PAYLOAD + folder));

export const isLeaderboardFile = (path: string): boolean =>
  path === PAYLOAD + LEADERBOARD_PATH || TABLE_PATHS.includes(path) || isFigureOrPage(path);

const decimalsIn = (files: BagFiles, path: string): Effect.Effect<string | undefined, AuditError, Blobs> =>
  Effect.map(readSmall(files, path), (bytes) =>
    bytes
      .toString()
      .match(/\d+\.\d+/g)
      ?.join(),
  );

/**
 * Each release draws its own page and figures, so those of another release can't be compared byte for byte. The numbers
 * in its tables still can.
 */
export const checkLeaderboard = (
  {
    bag,
    expected,
    stated,
    derived,
  }: { bag: BagFiles; expected: BagFiles; stated: AggregationFile; derived: LeaderboardWithManifest },
  findings: Findings,
): Effect.Effect<void, AuditError, Blobs | Release> =>
  Effect.gen(function* () {
    const otherRelease = yield* otherReleaseOf(stated);
    compareAggregations(stated, derived.file, otherRelease, findings);
    const differing = [
      ...new Set([...TABLE_PATHS, ...[...bag.keys(), ...expected.keys()].filter(isFigureOrPage)]),
    ].filter((path) => bag.get(path)?.digest !== expected.get(path)?.digest);
    if (differing.length === 0) {
      findings.proved.push("The leaderboard's tables, figures and page are those that the results give.");
    } else if (!otherRelease) {
      findings.failed.push(`Not what the leaderboard gives: ${listed(differing)}.`);
    } else {
      const withOtherNumbers = yield* Effect.filter(
        differing.filter((path) => !isFigureOrPage(path)),
        (path) => Effect.zipWith(decimalsIn(bag, path), decimalsIn(expected, path), (own, other) => own !== other),
      );
      if (withOtherNumbers.length > 0)
        findings.differs.push(
          `These have other numbers than this release derives: ${listed(withOtherNumbers)}. ${otherRelease}`,
        );
      else
        findings.not_proved.push(
          `What these show, as they are not as this release would write them: ${listed(differing)}. ${otherRelease}`,
        );
    }
  });
