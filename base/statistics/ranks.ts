// Ways to rank models: ranks with the range that pairwise tests allow, and win rates as HELM defines them.
import type { Interval } from "./moments.ts";
import { LEVEL } from "./paired-test.ts";
import { settled } from "./win-rate.ts";

/**
 * Holm's step-down method. It says which null hypotheses to reject, with at most a 5% chance of rejecting any true one.
 */
export const holmRejects = (pValues: readonly number[]): boolean[] => {
  const ascending = pValues.toSorted((a, b) => a - b);
  const firstKept = ascending.find((p, step) => p > LEVEL / (ascending.length - step)) ?? Number.POSITIVE_INFINITY;
  return pValues.map((p) => p < firstKept);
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
  const sorted = items.map((item) => ({ item, value: settled(valueOfItem(item)) })).sort((a, b) => b.value - a.value);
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
