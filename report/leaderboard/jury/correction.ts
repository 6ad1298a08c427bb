// Corrects a jury's score with people's ratings of a random sample of the replies. It reads only numbers, so `verify`
// can repeat it from a bundle that has no text.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { checkFailed } from "../../../base/errors.ts";
import { correlationOf } from "../../../base/statistics/correlation.ts";
import { icc1 } from "../../../base/statistics/icc.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import {
  differenceOf,
  type Estimate,
  intervalOf,
  labelsToReach,
  type PredictedItem,
  predictionPoweredMean,
  standardErrorOf,
} from "../../../base/statistics/prediction-powered.ts";
import { counted, listed, quoted } from "../../../base/wording.ts";
import type { Blobs } from "../../../cache/blobs.ts";
import type { AuditError } from "../../../manifests/audit/outputs.ts";
import { clustersOf } from "../../../manifests/audit/values.ts";
import { sampleNodeOf } from "../../../manifests/cited.ts";
import type { ManifestFile } from "../../../manifests/manifest-file.ts";
import type { ResultRatings } from "../aggregation.ts";
import type { CorrectedDifference, CorrectedScore, Correction, Corrections } from "../leaderboard.ts";
import { drawOf, hasTooManyGaps } from "./draw.ts";
import { haveSameRubric, isJudged, itemsOf, type JudgedManifest, juryMetricOf, type RatingItem } from "./items.ts";

/** With fewer ratings than this, no interval can be trusted. */
const MIN_RATED = 10;
/** Unless the user gives a width, the aim is an interval that is this share of the scale: 0.2 on a scale of 1 to 5. */
const DEFAULT_WIDTH = 0.05;

type Rows = readonly ResultRatings["ratings"][number][];

const known = (values: readonly (number | null | undefined)[]): number[] =>
  values.filter((value) => typeof value === "number");

/** A reply's rating on each criterion, averaged over its raters. It is undefined where nobody rated the criterion. */
const byCriterion = (rows: Rows, { jury }: JudgedManifest): (number | undefined)[] =>
  jury.criteria.map((_, index) => {
    const given = known(rows.map(({ scores }) => scores[index]));
    return given.length > 0 ? meanOf(given) : undefined;
  });

/** The ratings may come from someone else's bundle, so they are checked against the result. */
const fitsResult = (
  { ratings, empty }: ResultRatings,
  { jury: { criteria, scale } }: JudgedManifest,
  items: readonly RatingItem[],
): boolean => {
  const juryScores = new Map(items.map(({ instance, juryScore }) => [instance, juryScore]));
  const isSound = ({ instance, scores }: Rows[number]): boolean =>
    juryScores.get(instance) !== undefined &&
    scores.length === criteria.length &&
    known(scores).length > 0 &&
    known(scores).every((score) => score >= scale[0] && score <= scale[1]);
  return ratings.every(isSound) && empty.every((instance) => juryScores.get(instance) === scale[0]);
};

const correctionFrom = (estimate: Estimate, width: number): Correction => ({
  value: estimate.value,
  ci95: intervalOf(estimate),
  standard_error: standardErrorOf(estimate),
  target_width: width,
  more_ratings: labelsToReach(estimate, width),
});

interface Corrected {
  readonly manifest: JudgedManifest;
  readonly score: CorrectedScore;
  readonly estimate?: Estimate;
}

const correct = (
  manifest: JudgedManifest,
  given: ResultRatings,
  width: number | undefined,
): Effect.Effect<Corrected, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { criteria, scale } = manifest.jury;
    const [items, clusters] = [yield* itemsOf(manifest), yield* clustersOf(manifest)];
    if (!fitsResult(given, manifest, items))
      return yield* checkFailed(`The ratings of ${manifest.name} don't fit its replies or its scale.`);
    const rows = new Map(Object.entries(Arr.groupBy(given.ratings, ({ instance }) => instance)));
    const ratings = new Map([...rows].map(([instance, own]) => [instance, byCriterion(own, manifest)]));
    const empty = new Set(given.empty);
    const { order, drawn } = drawOf(items, ({ instance }) => rows.has(instance));
    const rated = drawn.filter(({ instance }) => rows.has(instance));
    const skipped = drawn.filter(({ instance }) => !rows.has(instance) && !empty.has(instance));
    const { mean = null, ci95 = null } = manifest.scores[juryMetricOf(manifest)] ?? {};
    const facts = {
      manifest: given.manifest,
      name: manifest.name,
      jury_score: mean === null ? null : { value: mean, ci95 },
      replies: order.length,
      rated: rated.length,
      skipped: skipped.length,
      partly_rated: [...ratings.values()].filter((own) => own.includes(undefined)).length,
      raters: new Set(given.ratings.map(({ rater }) => rater)).size,
      correlation:
        correlationOf(
          rated.map(({ juryScore = 0 }) => juryScore),
          rated.map(({ instance }) => meanOf(known(ratings.get(instance) ?? []))),
        ) ?? null,
      between_raters: icc1(
        [...rows.values()].map((own) =>
          own.flatMap(({ scores }) => (scores.includes(null) ? [] : [meanOf(known(scores))])),
        ),
      ),
    };
    const refused = (refusal: string): Corrected => ({ manifest, score: { ...facts, corrected: null, refusal } });

    if (hasTooManyGaps(rated.length, skipped.length)) {
      const codes = skipped.map(({ code }) => code);
      return refused(
        `The rated replies are not a random sample: the draw has ${counted(skipped.length, "reply", "replies")} with no rating before the last rated one (${listed(codes, 3)}).`,
      );
    }
    const independent = new Set(rated.map(({ instance }) => clusters.get(instance) ?? instance)).size;
    if (independent < MIN_RATED)
      return refused(
        `An interval needs ratings of at least ${MIN_RATED} ${clusters.size > 0 ? "clusters" : "replies"}, and it has ${independent}.`,
      );
    const perCriterion = criteria.map((_, index) => known([...ratings.values()].map((own) => own[index])));
    const unrated = criteria.filter((_, index) => perCriterion[index]?.length === 0);
    if (unrated.length > 0) return refused(`Nobody has rated ${listed(unrated.map(quoted))}.`);

    // A criterion that nobody rated for a reply is taken at its mean, and the interval allows for the whole scale there.
    const usual = perCriterion.map(meanOf);
    const labelOf = (instance: string): PredictedItem["label"] => {
      if (empty.has(instance) && !rows.has(instance)) return { value: scale[0] };
      const own = ratings.get(instance) ?? [];
      const meanWith = (fill?: number): number => meanOf(usual.map((typical, index) => own[index] ?? fill ?? typical));
      return { value: meanWith(), bounds: [meanWith(scale[0]), meanWith(scale[1])] };
    };
    const estimate = predictionPoweredMean(
      order.map(({ instance, juryScore = 0 }, position) => ({
        id: instance,
        cluster: clusters.get(instance) ?? position,
        prediction: juryScore,
        label: position < drawn.length ? labelOf(instance) : undefined,
      })),
      scale,
    );
    const correction = correctionFrom(estimate, width ?? DEFAULT_WIDTH * (scale[1] - scale[0]));
    const corrected = { ...correction, jury_weight: estimate.weight };
    return { manifest, estimate, score: { ...facts, corrected, refusal: null } };
  });

/** Two results can be compared if they have the same instances, and were rated on the same criteria and scale. */
const areComparable = (one: JudgedManifest, other: JudgedManifest): boolean =>
  sampleNodeOf(one)?.output.digest === sampleNodeOf(other)?.output.digest && haveSameRubric(one, other);

const differenceBetween = (one: Corrected, other: Corrected): CorrectedDifference[] => {
  const [first, second] = [one.score, other.score];
  if (!(one.estimate && other.estimate && first.corrected && areComparable(one.manifest, other.manifest))) return [];
  return [
    {
      first: first.manifest,
      second: second.manifest,
      jury_difference: first.jury_score && second.jury_score && first.jury_score.value - second.jury_score.value,
      corrected: correctionFrom(differenceOf(one.estimate, other.estimate), first.corrected.target_width),
    },
  ];
};

/** Ratings of a result that is not among `files` are ignored. `width` is the interval's width to aim for. */
export const correctionsOf = (
  ratings: readonly ResultRatings[],
  files: readonly Pick<ManifestFile, "id" | "manifest">[],
  width?: number,
): Effect.Effect<Corrections, AuditError, Blobs> =>
  Effect.gen(function* () {
    const all: Corrected[] = [];
    for (const { id, manifest } of files) {
      const given = ratings.find((each) => each.manifest === id);
      if (given && isJudged(manifest)) all.push(yield* correct(manifest, given, width));
    }
    return {
      scores: all.map(({ score }) => score),
      differences: all.flatMap((one, index) => all.slice(index + 1).flatMap((other) => differenceBetween(one, other))),
    };
  });
