// Intraclass correlation (ICC), as Shrout and Fleiss define it. It measures how well raters agree.
import { fQuantile } from "./distributions.ts";
import { type Interval, meanOf, sumOf, sumOfSquares } from "./moments.ts";

interface Icc {
  readonly value: number;
  readonly ci95: Interval | null;
}

const MIN_ITEMS = 3;
/** A sum of squares below this fraction of the ratings' own sum of squares is only rounding error. */
const TOLERANCE = 1e-20;

/**
 * ICC(3,k) measures how consistently k raters order the items, whether or not one rates higher than another overall.
 * Each row holds one item's ratings. It is null if there are too few ratings, or the items' means don't vary.
 */
export const icc3k = (rows: readonly (readonly number[])[]): Icc | null => {
  const [items, raters] = [rows.length, rows[0]?.length ?? 0];
  if (items < MIN_ITEMS || raters < 2) return null;
  const means = rows.map(meanOf);
  const columns = Array.from({ length: raters }, (_, rater) =>
    rows.map((row, item) => (row[rater] ?? 0) - (means[item] ?? 0)),
  );
  const [between, residual] = [raters * sumOfSquares(means), sumOf(columns.map(sumOfSquares))];
  const tolerance = TOLERANCE * sumOf(rows.flat().map((rating) => rating * rating));
  if (between <= tolerance) return null;
  // With no disagreement to measure, the F interval would claim certainty.
  if (residual <= tolerance) return { value: 1, ci95: null };
  const [df, errorDf] = [items - 1, (items - 1) * (raters - 1)];
  const ratio = residual / errorDf / (between / df);
  const limitAt = (mass: number): number => 1 - ratio * fQuantile(mass, df, errorDf);
  return { value: 1 - ratio, ci95: [limitAt(0.975), limitAt(0.025)] };
};

const zScores = (values: readonly number[]): number[] | undefined => {
  const [mean, spread] = [meanOf(values), sumOfSquares(values)];
  if (spread <= TOLERANCE * sumOf(values.map((value) => value * value))) return undefined;
  return values.map((value) => (value - mean) / Math.sqrt(spread / (values.length - 1)));
};

/**
 * ICC(3,k) of two raters' z-scores, which also ignores how widely each one spreads their ratings. It equals 2r / (1 +
 * r), where r is their correlation.
 */
export const standardisedIcc = (first: readonly number[], second: readonly number[]): Icc | null => {
  const [ones, others] = [zScores(first), zScores(second)];
  return ones && others ? icc3k(ones.map((one, item) => [one, others[item] ?? 0])) : null;
};

/**
 * ICC(1,1) measures how closely two ratings of one item agree, in level as well as in order. Each row holds one item's
 * ratings, and items may have different raters and different numbers of them. Items with one rating are ignored.
 */
export const icc1 = (all: readonly (readonly number[])[]): Icc | null => {
  const rows = all.filter(({ length }) => length > 1);
  if (rows.length < MIN_ITEMS) return null;
  const ratings = rows.flat();
  const [total, within] = [sumOfSquares(ratings), sumOf(rows.map(sumOfSquares))];
  const tolerance = TOLERANCE * sumOf(ratings.map((rating) => rating * rating));
  if (total <= tolerance) return null;
  if (within <= tolerance) return { value: 1, ci95: null };
  const [df, errorDf] = [rows.length - 1, ratings.length - rows.length];
  // This is the number of ratings of an item, or the usual stand-in for it if that number varies.
  const size = (ratings.length - sumOf(rows.map(({ length }) => length * length)) / ratings.length) / df;
  const ratio = Math.max(0, total - within) / df / (within / errorDf);
  const iccAt = (f: number): number => (f - 1) / (f + size - 1);
  const limitAt = (mass: number): number => iccAt(ratio / fQuantile(mass, df, errorDf));
  return { value: iccAt(ratio), ci95: [limitAt(0.975), limitAt(0.025)] };
};
