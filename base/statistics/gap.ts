// The difference (gap) between two means, in a form that can be averaged over benchmarks and then tested. It uses
// formulas only, with no resampling.

import { totalsByCluster, varianceOfMean } from "./clusters.ts";
import { betaCdf, binomialTail } from "./distributions.ts";
import { meanOf, sumOf } from "./moments.ts";

export interface Gap {
  readonly mean: number;
  /** The variance of the mean. */
  readonly variance: number;
  /** Degrees of freedom. */
  readonly df: number;
  /** The number of clusters in which the two sides differ. */
  readonly differing: number;
  /** The p-value of an exact test, if one applies. */
  readonly exactP?: number;
}

/**
 * `clusters` gives the cluster of each difference. If every cluster sums to −1, 0 or 1, McNemar's exact test applies.
 */
export const pairedGap = (
  differences: readonly number[],
  clusters: readonly number[] = differences.map((_, index) => index),
): Gap => {
  const totals = totalsByCluster(differences, clusters);
  const differing = totals.filter(({ sum }) => sum !== 0);
  const ups = differing.filter(({ sum }) => sum > 0).length;
  const tail = (): number => binomialTail(Math.max(ups, differing.length - ups), differing.length, 0.5);
  return {
    mean: meanOf(differences),
    variance: totals.length > 1 ? varianceOfMean(totals) : 0,
    df: totals.length - 1,
    differing: differing.length,
    ...(differing.every(({ sum }) => Math.abs(sum) === 1) && { exactP: Math.min(1, 2 * tail()) }),
  };
};

export const scaledGap = (gap: Gap, factor: number): Gap => ({
  ...gap,
  mean: gap.mean * factor,
  variance: gap.variance * factor * factor,
});

/** The sum of independent gaps, with Welch and Satterthwaite's degrees of freedom. */
export const summedGap = (gaps: readonly Gap[]): Gap => {
  const [only, second] = gaps;
  if (only && !second) return only;
  const variance = sumOf(gaps.map((gap) => gap.variance));
  const shares = sumOf(gaps.map((gap) => (gap.variance > 0 ? (gap.variance * gap.variance) / gap.df : 0)));
  return {
    mean: sumOf(gaps.map(({ mean }) => mean)),
    variance,
    df: variance > 0 ? (variance * variance) / shares : 0,
    differing: sumOf(gaps.map(({ differing }) => differing)),
  };
};

/** The two-sided p-value of a t test. */
export const tTest = ({ mean, variance, df }: Gap): number => {
  if (mean === 0) return 1;
  return variance > 0 ? betaCdf(df / (df + (mean * mean) / variance), df / 2, 0.5) : 0;
};

/**
 * A t test on a few similar differences gives too small a p-value. So the result is never below the smallest p-value
 * that a permutation test, which flips their signs, could give.
 */
export const pValueOf = (gap: Gap): number => gap.exactP ?? Math.min(1, Math.max(tTest(gap), 2 ** (1 - gap.differing)));
