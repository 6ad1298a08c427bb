// Fisher's exact test of whether two independent groups of 0/1 values have the same proportion of 1s.
import { sumOf } from "./moments.ts";

/** The two-sided p-value, which is twice the smaller tail. */
export const fisherExact = (first: readonly number[], second: readonly number[]): number => {
  const [observed, ones] = [sumOf(first), sumOf(first) + sumOf(second)];
  const fewest = Math.max(0, ones - second.length);
  // The hypergeometric weight of each count of 1s in the first group. Logarithms keep large groups from overflowing.
  const logs = [0];
  for (let count = fewest; count < Math.min(ones, first.length); count++) {
    const ratio = ((ones - count) * (first.length - count)) / ((count + 1) * (second.length - ones + count + 1));
    logs.push((logs.at(-1) as number) + Math.log(ratio));
  }
  const peak = logs.reduce((highest, log) => Math.max(highest, log));
  const weights = logs.map((log) => Math.exp(log - peak));
  const tails = [weights.slice(0, observed - fewest + 1), weights.slice(observed - fewest)].map(sumOf);
  return Math.min(1, (2 * Math.min(...tails)) / sumOf(weights));
};
