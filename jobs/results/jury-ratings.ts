// Loads people's ratings and finds the replies that they are of, in the suite's present results or in its history.
import { resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { getOrCreate } from "../../base/collections.ts";
import type { InputError } from "../../base/errors.ts";
import { userFile, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { BlobDigest } from "../../cache/digest.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { type ManifestFile, readManifest } from "../../manifests/manifest-file.ts";
import { readLog } from "../../manifests/results.ts";
import type { Project } from "../../project/project.ts";
import { isOwnSuite } from "../../project/suite.ts";
import type { CitedRatings, ResultRatings } from "../../report/leaderboard/aggregation.ts";
import { availableOutputsOf } from "../../report/leaderboard/check.ts";
import { meanScores } from "../../report/leaderboard/jury/agreement.ts";
import { drawOf, longestSample } from "../../report/leaderboard/jury/draw.ts";
import {
  contentsOf,
  emptyRepliesOf,
  haveSameRubric,
  isJudged,
  itemsOf,
  type JudgedManifest,
  type RatingItem,
} from "../../report/leaderboard/jury/items.ts";
import { hasColumnsFor, OVERALL, type Rating, ratingsIn } from "../../report/leaderboard/jury/ratings.ts";
import { type RatingsFile, readRatingsFile } from "../../report/leaderboard/jury/ratings-file.ts";

export interface JudgedResult {
  readonly id: string;
  readonly manifest: JudgedManifest;
}

type Loading<A> = Effect.Effect<A, InputError | AuditError, Blobs | Warnings>;

/** The paths are relative to `folder`. A file that is named twice is read once. */
export const readRatingsFiles = (
  { cwd }: Project,
  folder: string,
  paths: readonly string[],
  isDeclared: boolean,
): Effect.Effect<RatingsFile[], InputError> =>
  Effect.forEach(new Set(paths.map((path) => resolve(folder, path))), (path) =>
    readRatingsFile(userFile(path, cwd), isDeclared),
  );

export const declaredRatingsFiles = (project: Project, suite: string): Effect.Effect<RatingsFile[], InputError> =>
  readRatingsFiles(project, project.root, (isOwnSuite(project, suite) && project.file?.value.ratings) || [], true);

const hasValues = ({ manifest }: JudgedResult): Loading<boolean> =>
  Effect.map(availableOutputsOf(manifest), ({ values }) => values);

/** The items of the present results whose row and reply are the same as in an earlier result of their run. */
const unchangedSince = (earlier: JudgedManifest, present: readonly RatingItem[]): Loading<Map<string, RatingItem>> =>
  Effect.gen(function* () {
    const later = present.find(({ result }) => result.name === earlier.name && haveSameRubric(result, earlier))?.result;
    if (later === undefined) return new Map();
    const [before, after] = [yield* contentsOf(earlier), yield* contentsOf(later)];
    const isSame = ({ result, instance }: RatingItem): boolean =>
      result === later && before.has(instance) && before.get(instance) === after.get(instance);
    return new Map(present.filter(isSame).map((item) => [item.instance, item]));
  });

interface LoadedRatings {
  readonly ratings: readonly Rating[];
  /** The results in the suite's log, other than those given, that hold some of the rated replies. */
  readonly earlier: readonly JudgedResult[];
}

export const loadRatings = (
  project: Project,
  suite: string,
  files: readonly RatingsFile[],
  results: readonly JudgedResult[],
  isWanted: (benchmark: string) => boolean = (): boolean => true,
): Loading<LoadedRatings> =>
  Effect.gen(function* () {
    const present = (yield* Effect.forEach(results, ({ manifest }) => itemsOf(manifest))).flat();
    const [byCode, byInstance] = [new Map<string, RatingItem[]>(), new Map<string, RatingItem[]>()];
    for (const item of present) {
      getOrCreate(byCode, item.code, () => []).push(item);
      getOrCreate(byInstance, item.instance, () => []).push(item);
    }

    // The log is searched from its newest result, and only for as long as some code is unknown.
    const coded = files.filter(({ scored }) => scored.length === 0);
    const unknownCodes = (): Set<string> =>
      new Set(
        coded.flatMap((file) =>
          file.rows
            .map(({ keys }) => keys.item.toLowerCase())
            .filter((code) => code && !byCode.get(code)?.some(({ result }) => hasColumnsFor(file, result))),
        ),
      );
    const folder = within(project.results, suite);
    const earlier: JudgedResult[] = [];
    let unknown = unknownCodes();
    const logged = unknown.size > 0 ? (yield* readLog(folder)).map(({ manifest }) => manifest) : [];
    for (const id of new Set(logged.toReversed())) {
      if (unknown.size === 0 || results.some((result) => result.id === id)) continue;
      const file = Option.getOrUndefined(yield* Effect.option(readManifest(within(folder, manifestName(id)))));
      const manifest = file?.manifest;
      if (!(manifest && isJudged(manifest) && (yield* hasValues({ id, manifest })))) continue;
      const found = (yield* itemsOf(manifest)).filter(({ code }) => unknown.has(code));
      if (found.length === 0) continue;
      const unchanged = yield* unchangedSince(manifest, present);
      for (const item of found)
        getOrCreate(byCode, item.code, () => []).push(...Arr.fromNullable(unchanged.get(item.instance)), item);
      earlier.push({ id, manifest });
      unknown = unknownCodes();
    }

    // A row that cannot be used is returned as the reason why.
    const rows = yield* ratingsIn(files, { byCode, byInstance }, isWanted);
    const reasons = rows.filter((row) => typeof row === "string");
    for (const reason of new Set(reasons))
      yield* warn(`Left out, with ${reason}: ${counted(reasons.filter((each) => each === reason).length, "row")}.`);
    for (const { shown } of files.filter((file) => !coded.includes(file)))
      yield* warn(
        `${shown} corrects no score. It holds its own jury's scores, so nothing shows that its replies were drawn at random from a result.`,
      );
    const ratings = rows.filter((row) => typeof row !== "string").filter(({ benchmark }) => isWanted(benchmark));
    return { ratings, earlier };
  });

/**
 * Ratings that were carried over from an earlier result may lie far down this result's draw, as when its sample has
 * grown. Once its own sheet has been rated, they are used only as far as the draw has few gaps. Otherwise they would
 * make a sound sample look as if it had been picked. `blank` has the instances whose reply is empty.
 */
const withoutStrays = (
  ratings: readonly Rating[],
  all: readonly RatingItem[],
  blank: ReadonlySet<string>,
): readonly Rating[] => {
  const codes = new Set(ratings.map(({ code }) => code));
  const rated = new Set(ratings.map(({ instance }) => instance));
  const { order, drawn } = drawOf(
    all.filter(({ instance }) => !blank.has(instance)),
    ({ code }) => codes.has(code),
  );
  if (drawn.length === 0) return ratings;
  const end = Math.max(drawn.length, longestSample(order, ({ instance }) => rated.has(instance)).length);
  const beyond = new Set(order.slice(end).map(({ instance }) => instance));
  return ratings.filter(({ code, instance }) => code === null || !beyond.has(instance));
};

/** Reduces the ratings to numbers, for each of the results that has any. Raters are numbered as they first appear. */
export const ratingsByResult = (
  ratings: readonly Rating[],
  results: readonly JudgedResult[],
): Loading<ResultRatings[]> =>
  Effect.gen(function* () {
    const raters = [...new Set(ratings.map(({ rater }) => rater))];
    const byResult: ResultRatings[] = [];
    for (const { id, manifest } of results) {
      const own = ratings.filter(({ items }) => items.some(({ result }) => result === manifest));
      if (own.length === 0) continue;
      const { criteria, scale } = manifest.jury;
      const [all, blank] = [yield* itemsOf(manifest), yield* emptyRepliesOf(manifest)];
      const byReplyAndRater = Arr.groupBy(withoutStrays(own, all, blank), ({ instance, rater }) =>
        JSON.stringify([instance, rater]),
      );
      const rows = Object.values(byReplyAndRater).map((same) => {
        const scores = meanScores(same.map((rating) => rating.scores));
        return {
          instance: same[0].instance,
          rater: raters.indexOf(same[0].rater) + 1,
          scores: criteria.map((criterion) => scores.get(criterion) ?? scores.get(OVERALL) ?? null),
        };
      });
      const rated = new Set(rows.map(({ instance }) => instance));
      const { drawn } = drawOf(all, ({ instance }) => rated.has(instance));
      const empty = drawn.filter(({ instance, juryScore }) => blank.has(instance) && juryScore === scale[0]);
      byResult.push({ manifest: id as BlobDigest, ratings: rows, empty: empty.map(({ instance }) => instance) });
    }
    return byResult;
  });

/** The declared ratings of these results, as a leaderboard cites them. Undefined if there are none. */
export const citeDeclaredRatings = (
  project: Project,
  suite: string,
  all: readonly ManifestFile[],
): Loading<CitedRatings | undefined> =>
  Effect.gen(function* () {
    const files = yield* declaredRatingsFiles(project, suite);
    const judged = all.flatMap(({ id, manifest }) => (isJudged(manifest) ? [{ id, manifest }] : []));
    const results = yield* Effect.filter(judged, hasValues);
    const { ratings } = yield* loadRatings(project, suite, files, results);
    const outdated = ratings.filter(
      ({ items }) => !items.some(({ result }) => results.some(({ manifest }) => manifest === result)),
    );
    if (outdated.length > 0)
      yield* warn(
        `The leaderboard leaves out ${counted(outdated.length, "rating")} of earlier replies, from ${listed([...new Set(outdated.map(({ run }) => run))])}. "titer jury --sheet FILE.csv" draws the replies that need rating.`,
      );
    const cited = yield* ratingsByResult(ratings, results);
    return cited.length > 0 ? { files: files.map(({ digest }) => digest), results: cited } : undefined;
  });
