// The paired permutation test, which swaps the two sides of whole clusters, and the confidence interval that matches
// it.
//
// Swapping a subset of the clusters gives a mean at least as high as the observed one exactly when that subset's own
// mean is at most 0. The same holds for any other hypothesised difference in place of 0. So the means of the subsets
// give both the p-value and the limits of the interval.
import { type ClusterTotal, varianceOfMean } from "./clusters.ts";
import { tCritical, tCritical95 } from "./distributions.ts";
import { MIN_DIFFERING, type PairedTest, POWER, SIGNIFICANCE_LEVEL } from "./paired-test.ts";
import { seededRandom } from "./random.ts";

const SUBSETS = 10_000;
const SEED = 1;
/** Up to this many clusters have fewer subsets than would be drawn at random, so every subset is used. */
const BLOCK = 13;
/** A mean below this fraction of the values' magnitude is only rounding error. */
const TOLERANCE = 1e-12;

type Sums = { readonly [Part in keyof ClusterTotal]: Float64Array };

const emptySums = (count: number): Sums => ({ sum: new Float64Array(count), size: new Float64Array(count) });

/** The totals of every subset. Bit i of an index says whether cluster i is in that subset. */
const everySubsetOf = (totals: readonly ClusterTotal[]): Sums => {
  const subsets = emptySums(2 ** totals.length);
  for (const [bit, { sum, size }] of totals.entries()) {
    for (let without = 0, step = 2 ** bit; without < step; without++) {
      subsets.sum[step + without] = (subsets.sum[without] as number) + sum;
      subsets.size[step + without] = (subsets.size[without] as number) + size;
    }
  }
  return subsets;
};

/**
 * The totals of random subsets. Each random number picks a subset of a whole block of clusters, which is much faster
 * than one number for each cluster. The first subset stays empty, and stands for the observed data.
 */
const randomSubsetsOf = (totals: readonly ClusterTotal[]): Sums => {
  const [subsets, random] = [emptySums(SUBSETS), seededRandom(SEED)];
  for (let start = 0; start < totals.length; start += BLOCK) {
    const { sum, size } = everySubsetOf(totals.slice(start, start + BLOCK));
    for (let subset = 1; subset < SUBSETS; subset++) {
      const drawn = Math.floor(random() * sum.length);
      subsets.sum[subset] = (subsets.sum[subset] as number) + (sum[drawn] as number);
      subsets.size[subset] = (subsets.size[subset] as number) + (size[drawn] as number);
    }
  }
  return subsets;
};

const minDetectable = (totals: readonly ClusterTotal[], tolerance: number): number | null => {
  if (totals.filter(({ sum }) => Math.abs(sum) > tolerance).length < MIN_DIFFERING) return null;
  const [error, df] = [Math.sqrt(varianceOfMean(totals)), totals.length - 1];
  return error > tolerance ? (tCritical95(df) + tCritical(2 * POWER - 1, df)) * error : null;
};

/**
 * Each total is of one cluster's differences. `magnitude` is the typical size of the values themselves, and is used to
 * tell rounding error from a real difference.
 */
export const permutationTest = (totals: readonly ClusterTotal[], magnitude: number): PairedTest => {
  const tolerance = TOLERANCE * magnitude;
  const { sum, size } = totals.length <= BLOCK ? everySubsetOf(totals) : randomSubsetsOf(totals);
  const means = sum
    .map((total, subset) => total / (size[subset] as number))
    .filter((mean) => !Number.isNaN(mean))
    .map((mean) => (Math.abs(mean) > tolerance ? mean : 0))
    .sort();
  // An empty subset ties with what was observed, on either side.
  const ties = sum.length - means.length;
  const rarer = Math.min(means.filter((mean) => mean <= 0).length, means.filter((mean) => mean >= 0).length);
  const outside = Math.ceil((sum.length * SIGNIFICANCE_LEVEL) / 2) - ties;
  const [low, high] = [means[outside - 1], means[means.length - outside]];
  return {
    ci95: low === undefined || high === undefined ? null : [low, high],
    p: Math.min(1, (2 * (ties + rarer)) / sum.length),
    detectable: minDetectable(totals, tolerance),
  };
};
