// Compares every file of a bundle with what its manifests give. Which release made the bundle is only its author's word,
// so nothing here depends on it. A file may have other bytes than this release writes only if the bundle has an earlier
// format or rendering, and it is then never reported as proved.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { listed } from "../../../base/wording.ts";
import type { Blobs } from "../../../cache/blobs.ts";
import type { AuditError } from "../../../manifests/audit/outputs.ts";
import type { Findings } from "../../../manifests/audit/verification.ts";
import type { LeaderboardWithManifest } from "../../leaderboard/aggregate.ts";
import { AGGREGATION_FORMAT } from "../../leaderboard/aggregation.ts";
import { INDEX_FILE } from "../../site/index-page.ts";
import { bagAround, payloadOf } from "../assemble.ts";
import { type BagFiles, makeBag, PAYLOAD, readSmall } from "../bag.ts";
import { CRATE_PATH } from "../crate.ts";
import { type BundleContents, RENDERING } from "../index-file.ts";
import { PAGE } from "../leaderboard.ts";
import { FORMAT_1_FIGURES } from "./figure-text.ts";
import { faultsInFigure } from "./figures.ts";
import { compareDataFiles, comparePages, type PageComparison } from "./page.ts";

const differingPaths = (found: BagFiles, expected: BagFiles): string[] =>
  [...new Set([...found.keys(), ...expected.keys()])].filter(
    (path) => found.get(path)?.digest !== expected.get(path)?.digest,
  );

const inPayload = (paths: readonly string[]): string =>
  listed(
    paths.map((path) => PAYLOAD + path),
    20,
  );

const notAsWritten = (paths: readonly string[]): string => `Not what Titer writes for this payload: ${listed(paths)}.`;

/** The files that hold the results themselves. Their bytes belong to the format, and all others to the rendering. */
const RECORD =
  /^((bundle|leaderboard|numbers)\.json|(manifests|sources|outputs|values)\/.*|tables\/(results|scores|leaderboard|variants|corrected|head-to-head)\.csv)$/s;

/**
 * This release has no copy of the code that wrote an earlier rendering, so it can't tell rewording from forgery. Such
 * a file is not proved, and the bundle is at best verified in part. The page is a program, so it has its own check.
 */
export const mayBeRerendered = (path: string, rendering: number, latest: number = RENDERING): boolean =>
  rendering < latest && !RECORD.test(path) && !path.startsWith(PAGE);

/** Compares what a file shows, given that its bytes are not the expected ones. The path is relative to the payload. */
const compareByValue = (
  path: string,
  found: BagFiles,
  expected: BagFiles,
  { board, file }: LeaderboardWithManifest,
): Effect.Effect<PageComparison, AuditError, Blobs> =>
  Effect.gen(function* () {
    const textIn = (files: BagFiles): Effect.Effect<string, AuditError, Blobs> =>
      Effect.map(readSmall(files, path), String);
    // This release draws a leaderboard of the latest format exactly as any other release does, apart from the page's code.
    const isEarlier = file.aggregation.format < AGGREGATION_FORMAT;
    if (!found.has(path)) return isEarlier && /^(figures|report)\//.test(path) ? "same" : "different";
    if (FORMAT_1_FIGURES.has(path))
      return isEarlier && faultsInFigure(path, yield* textIn(found), board).length === 0 ? "same values" : "different";
    if (!(path.startsWith(PAGE) && expected.has(path))) return "different";
    const compare = path === PAGE + INDEX_FILE ? comparePages : compareDataFiles;
    const comparison = compare(yield* textIn(found), yield* textIn(expected));
    return comparison === "same values" && !isEarlier ? "different" : comparison;
  });

export const checkFiles = (
  bag: BagFiles,
  contents: BundleContents,
  leaderboard: LeaderboardWithManifest | undefined,
  findings: Findings,
): Effect.Effect<void, AuditError, Blobs> =>
  Effect.gen(function* () {
    const payload = new Map(
      [...bag].flatMap(([path, blob]) => (path.startsWith(PAYLOAD) ? [[path.slice(PAYLOAD.length), blob]] : [])),
    );
    const found = new Map(payload);
    found.delete(CRATE_PATH);
    const expected = yield* payloadOf(contents, leaderboard);
    const isExcused = (path: string): boolean => mayBeRerendered(path, contents.rendering ?? RENDERING);
    const [differing, rerendered] = Arr.partition(differingPaths(found, expected), isExcused);
    const comparisons = yield* Effect.forEach(differing, (path) =>
      leaderboard ? compareByValue(path, found, expected, leaderboard) : Effect.succeed("different"),
    );
    const pathsWith = (kind: PageComparison): string[] => differing.filter((_, index) => comparisons[index] === kind);
    const [different, unknown, unproved] = [
      pathsWith("different"),
      pathsWith("unknown code"),
      pathsWith("same values"),
    ];

    if (different.length > 0) findings.failed.push(`Not what the manifests give: ${inPayload(different)}.`);
    if (unknown.length > 0)
      findings.failed.push(
        `The code in ${inPayload(unknown)} is not that of a release that this one knows, and could show any score. Don't open it. If a later Titer made the bundle, upgrade.`,
      );
    if (unproved.length > 0)
      findings.not_proved.push(
        `All that these show, as an earlier release drew them: ${inPayload(unproved)}. The names and scores that could be read in them are right.`,
      );
    if (different.length + unknown.length > 0) return;
    if (isExcused(CRATE_PATH)) {
      // The files beside data/ belong to BagIt, so no rendering excuses them.
      const unlisted = differingPaths(bag, yield* makeBag(payload, contents.date));
      if (unlisted.length > 0) findings.failed.push(notAsWritten(unlisted));
      findings.proved.push(
        "The CSV tables of scores, numbers.json and the per-instance values are those that the manifests give.",
      );
      findings.not_proved.push(
        `That these are right, as an earlier release worded and drew them: ${inPayload([...rerendered, CRATE_PATH])}. Verify the bundle with that release, or import it and export your own.`,
      );
      return;
    }

    findings.proved.push("The tables of results and the per-instance values are those that the manifests give.");
    if (leaderboard)
      findings.proved.push(
        `The leaderboard's tables${unproved.length > 0 ? "" : ", figures and page"} are those that the results give.`,
      );
    if (contents.format > 2)
      findings.proved.push("The manuscript's numbers, tables, figures and methods are those that the results give.");
    // These list the digests of the payload, so they are derived from the files that were just accepted.
    const undescribed = differingPaths(bag, yield* bagAround(contents, found));
    if (undescribed.length > 0) findings.failed.push(notAsWritten(undescribed));
    else findings.proved.push("The README, the citation file and the RO-Crate are as Titer writes them.");
  });
