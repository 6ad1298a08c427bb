// Intraclass correlation, as Shrout and Fleiss define it.
import { fQuantile } from "./beta.ts";
import { type Interval, meanOf, spreadOf, sumOf } from "./moments.ts";

interface Icc {
  readonly value: number;
  readonly ci95: Interval | null;
}

const FEWEST_ITEMS = 3;
/** A share of the ratings' size, below which a spread is rounding error. */
const NOISE = 1e-20;

/**
 * ICC(3,k): how consistently k raters order the items, whatever each one's own level. A row has one item's ratings.
 * It is null where the items' means don't vary.
 */
export const icc3k = (rows: readonly (readonly number[])[]): Icc | null => {
  const [items, raters] = [rows.length, rows[0]?.length ?? 0];
  if (items < FEWEST_ITEMS || raters < 2) return null;
  const means = rows.map(meanOf);
  const columns = Array.from({ length: raters }, (_, rater) =>
    rows.map((row, item) => (row[rater] ?? 0) - (means[item] ?? 0)),
  );
  const [between, residual] = [raters * spreadOf(means), sumOf(columns.map(spreadOf))];
  const noise = NOISE * sumOf(rows.flat().map((rating) => rating * rating));
  if (between <= noise) return null;
  // With no disagreement to measure, the F interval would claim certainty.
  if (residual <= noise) return { value: 1, ci95: null };
  const [df, errorDf] = [items - 1, (items - 1) * (raters - 1)];
  const ratio = residual / errorDf / (between / df);
  const limitAt = (mass: number): number => 1 - ratio * fQuantile(mass, df, errorDf);
  return { value: 1 - ratio, ci95: [limitAt(0.975), limitAt(0.025)] };
};

const zScores = (values: readonly number[]): number[] | undefined => {
  const [mean, spread] = [meanOf(values), spreadOf(values)];
  if (spread <= NOISE * sumOf(values.map((value) => value * value))) return undefined;
  return values.map((value) => (value - mean) / Math.sqrt(spread / (values.length - 1)));
};

/** ICC(3,k) of two raters' z-scores, so neither's spread counts either. It is 2r / (1 + r), for their correlation r. */
export const standardisedIcc = (first: readonly number[], second: readonly number[]): Icc | null => {
  const [ones, others] = [zScores(first), zScores(second)];
  return ones && others ? icc3k(ones.map((one, item) => [one, others[item] ?? 0])) : null;
};
