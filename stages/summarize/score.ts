// A metric's mean over instances, with a 95% interval.

import { effectiveSize, totalsByCluster, varianceOfMean } from "../../base/statistics/clusters.ts";
import { tCritical95, wilson } from "../../base/statistics/distributions.ts";
import { meanOf, sumOfSquares } from "../../base/statistics/moments.ts";
import { pairedDifference } from "../../base/statistics/paired.ts";
import type { Range } from "../records.ts";

export const INTERVAL_METHODS = [
  "wilson",
  "student-t",
  "bootstrap",
  "clustered-wilson",
  "clustered-t",
  "paired",
] as const;

export type Score = {
  readonly mean: number | null;
  readonly n: number;
  readonly missing: number;
  /** How many instances have their replies but no value of this metric. It is left out if there are none. */
  readonly unavailable?: number;
  /** How many instances the metric does not apply to. It is left out if there are none. */
  readonly not_applicable?: number;
  /** How many clusters the `n` instances form. It is left out unless some instances share a cluster. */
  readonly clusters?: number;
  readonly ci95: Range | null;
  readonly interval: (typeof INTERVAL_METHODS)[number] | null;
};

export { meanOf };

const studentT = (mean: number, variance: number, df: number, [lowest, highest]: Range): Range => {
  const half = tCritical95(df) * Math.sqrt(variance);
  return [Math.max(lowest, mean - half), Math.min(highest, mean + half)];
};

export const withNotApplicable = (score: Score, count: number): Score =>
  count > 0 ? { ...score, not_applicable: count } : score;

export const withUnavailable = (score: Score, instances: number): Score => {
  const unavailable = instances - score.n - score.missing - (score.not_applicable ?? 0);
  return unavailable > 0 ? { ...score, unavailable } : score;
};

/** `clusters` has each value's cluster. Where no two share one, it changes nothing. */
export const scoreOf = (
  values: readonly number[],
  missing: number,
  range: Range,
  clusters?: readonly number[],
): Score => {
  const n = values.length;
  if (n === 0) return { mean: null, n, missing, ci95: null, interval: null };
  const mean = meanOf(values);
  // The range is checked too: a jury that gives all 1s on a scale of 1 to 5 has not scored a proportion.
  const isShare = range[0] === 0 && range[1] === 1 && values.every((value) => value === 0 || value === 1);
  const variance = sumOfSquares(values) / n / (n - 1);
  const totals = clusters && totalsByCluster(values, clusters);
  if (totals && totals.length < n) {
    const counts = { mean, n, missing, clusters: totals.length };
    if (totals.length === 1) return { ...counts, ci95: null, interval: null };
    if (isShare) return { ...counts, ci95: wilson(mean, effectiveSize(totals)), interval: "clustered-wilson" };
    // By chance, clusters may differ less than independent instances would. That must not narrow the interval.
    const ci95 = studentT(mean, Math.max(variance, varianceOfMean(totals)), totals.length - 1, range);
    return { ...counts, ci95, interval: "clustered-t" };
  }
  if (isShare) return { mean, n, missing, ci95: wilson(mean, n), interval: "wilson" };
  if (n === 1) return { mean, n, missing, ci95: null, interval: null };
  return { mean, n, missing, ci95: studentT(mean, variance, n - 1, range), interval: "student-t" };
};

/** For values that may leave their range. Only the mean and its interval are clipped, so a penalty counts in full. */
export const clippedScoreOf: typeof scoreOf = (values, missing, range, clusters) => {
  const clip = (value: number): number => Math.min(range[1], Math.max(range[0], value));
  const score = scoreOf(values, missing, range, clusters);
  const { mean, ci95 } = score;
  return { ...score, mean: mean === null ? null : clip(mean), ci95: ci95 && [clip(ci95[0]), clip(ci95[1])] };
};

/** For values that are differences within pairs. The interval is the one that `titer compare` gives for such pairs. */
export const differenceScoreOf: typeof scoreOf = (values, missing, range, clusters) => {
  const score = scoreOf(values, missing, range, clusters);
  if (values.length === 0) return score;
  const { ci95 } = pairedDifference(
    values.map((value, index) => ({
      first: Math.max(0, value),
      second: Math.max(0, -value),
      cluster: clusters?.[index] ?? index,
    })),
  );
  // Adding 0 turns -0, which JSON can't hold, into 0.
  return { ...score, ci95: ci95 && [ci95[0] + 0, ci95[1] + 0], interval: ci95 && "paired" };
};
