// The paired permutation test, which swaps the two sides of whole clusters, and the interval that inverts it.
//
// Swapping a subset gives a mean of at least the observed one just when that subset's own mean is at most 0, and the
// same holds with any other difference in place of 0. So the subsets' means give the p-value and the limits alike.
import { type Total, varianceOfMean } from "./clusters.ts";
import { FEWEST_DIFFERING, LEVEL, type PairedTest, POWER } from "./paired-test.ts";
import { seededRandom } from "./random.ts";
import { tCritical, tCritical95 } from "./student-t.ts";

const SUBSETS = 10_000;
const SEED = 1;
/** This many clusters have fewer subsets than would be drawn, so all are listed. */
const BLOCK = 13;
/** A share of the differences' size, below which a mean is rounding error. */
const NOISE = 1e-12;

type Sums = { readonly [Part in keyof Total]: Float64Array };

const emptySums = (count: number): Sums => ({ sum: new Float64Array(count), size: new Float64Array(count) });

/** Indexed by the subset's bits. */
const everySubsetOf = (totals: readonly Total[]): Sums => {
  const subsets = emptySums(2 ** totals.length);
  for (const [bit, { sum, size }] of totals.entries()) {
    for (let without = 0, step = 2 ** bit; without < step; without++) {
      subsets.sum[step + without] = (subsets.sum[without] as number) + sum;
      subsets.size[step + without] = (subsets.size[without] as number) + size;
    }
  }
  return subsets;
};

/** A block at a time, so that one draw settles many clusters. The first subset stays empty: it is what was observed. */
const randomSubsetsOf = (totals: readonly Total[]): Sums => {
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

const detectableAmong = (totals: readonly Total[], noise: number): number | null => {
  if (totals.filter(({ sum }) => Math.abs(sum) > noise).length < FEWEST_DIFFERING) return null;
  const [error, df] = [Math.sqrt(varianceOfMean(totals)), totals.length - 1];
  return error > noise ? (tCritical95(df) + tCritical(2 * POWER - 1, df)) * error : null;
};

/** Each total is of one cluster's differences. `magnitude` is that of the values, whose rounding is no difference. */
export const permutationTest = (totals: readonly Total[], magnitude: number): PairedTest => {
  const noise = NOISE * magnitude;
  const { sum, size } = totals.length <= BLOCK ? everySubsetOf(totals) : randomSubsetsOf(totals);
  const means = sum
    .map((total, subset) => total / (size[subset] as number))
    .filter((mean) => !Number.isNaN(mean))
    .map((mean) => (Math.abs(mean) > noise ? mean : 0))
    .sort();
  // An empty subset ties with what was observed, on either side.
  const ties = sum.length - means.length;
  const rarer = Math.min(means.filter((mean) => mean <= 0).length, means.filter((mean) => mean >= 0).length);
  const outside = Math.ceil((sum.length * LEVEL) / 2) - ties;
  const [low, high] = [means[outside - 1], means[means.length - outside]];
  return {
    ci95: low === undefined || high === undefined ? null : [low, high],
    p: Math.min(1, (2 * (ties + rarer)) / sum.length),
    detectable: detectableAmong(totals, noise),
  };
};
