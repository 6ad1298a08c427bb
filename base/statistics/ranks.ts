// Ways to rank models: ranks with the range that pairwise tests allow, and win rates as HELM defines them.
import type { Interval } from "./moments.ts";
import { SIGNIFICANCE_LEVEL } from "./paired-test.ts";

/** Rounds to 12 digits, so that two means tie if they differ only by the order in which their values were added. */
export const roundForTies = (value: number): number => Number(value.toPrecision(12));

/** For each value, the fraction of the others that it exceeds. A tie counts as half. A lone value has no rate. */
export const winRates = (values: readonly (number | null)[]): (number | null)[] => {
  const present = values.filter((value) => value !== null).map(roundForTies);
  return values.map((value) => {
    if (value === null || present.length < 2) return null;
    const own = roundForTies(value);
    const [beaten, tied] = [present.filter((other) => other < own), present.filter((other) => other === own)];
    return (beaten.length + (tied.length - 1) / 2) / (present.length - 1);
  });
};

/**
 * Holm's step-down method. It says which null hypotheses to reject, with at most a 5% chance of rejecting any true one.
 */
export const holmRejects = (pValues: readonly number[]): boolean[] => {
  const ascending = pValues.toSorted((a, b) => a - b);
  const firstKept =
    ascending.find((p, step) => p > SIGNIFICANCE_LEVEL / (ascending.length - step)) ?? Number.POSITIVE_INFINITY;
  return pValues.map((p) => p < firstKept);
};

/** Holm's adjusted p-values. Each is the lowest level at which that method would reject its hypothesis. */
export const holmAdjusted = (pValues: readonly number[]): number[] => {
  const ascending = pValues.toSorted((a, b) => a - b);
  const scaled = ascending.map((p, step) => Math.min(1, p * (ascending.length - step)));
  return pValues.map((p) => Math.max(...scaled.slice(0, ascending.indexOf(p) + 1)));
};

/**
 * The highest value has rank 1. An item's range runs from just below the items that are significantly better to just
 * above those that are significantly worse.
 */
export const ranksOf = <Item>(
  items: readonly Item[],
  valueOfItem: (item: Item) => number,
  pValueOf: (better: Item, worse: Item) => number,
): Map<Item, { rank: number; range: Interval }> => {
  const sorted = items
    .map((item) => ({ item, value: roundForTies(valueOfItem(item)) }))
    .sort((a, b) => b.value - a.value);
  const pairs = sorted.flatMap((better, index) => sorted.slice(index + 1).map((worse) => ({ better, worse })));
  const rejected = holmRejects(
    pairs.map(({ better, worse }) => (better.value === worse.value ? 1 : pValueOf(better.item, worse.item))),
  );
  const significant = pairs.filter((_, index) => rejected[index]);
  return new Map(
    sorted.map((own) => {
      const [above, below] = [
        significant.filter(({ worse }) => worse === own),
        significant.filter(({ better }) => better === own),
      ];
      const rank = 1 + sorted.filter(({ value }) => value > own.value).length;
      return [own.item, { rank, range: [1 + above.length, sorted.length - below.length] }];
    }),
  );
};
