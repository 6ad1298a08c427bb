// Ranks, with the range of ranks that pairwise tests leave open.
import type { Interval } from "./moments.ts";
import { LEVEL } from "./paired-test.ts";
import { settled } from "./win-rate.ts";

/** Holm's step-down method: which hypotheses fall, with a chance of at most 5% that any true one does. */
export const holmRejects = (pValues: readonly number[]): boolean[] => {
  const rising = pValues.toSorted((a, b) => a - b);
  const firstKept = rising.find((p, step) => p > LEVEL / (rising.length - step)) ?? Number.POSITIVE_INFINITY;
  return pValues.map((p) => p < firstKept);
};

/** The highest value has rank 1. An item's range leaves out only the places of those that are shown to differ from it. */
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
  const apart = pairs.filter((_, index) => rejected[index]);
  return new Map(
    sorted.map((own) => {
      const [above, below] = [apart.filter(({ worse }) => worse === own), apart.filter(({ better }) => better === own)];
      const rank = 1 + sorted.filter(({ value }) => value > own.value).length;
      return [own.item, { rank, range: [1 + above.length, sorted.length - below.length] }];
    }),
  );
};
