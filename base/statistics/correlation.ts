// Pearson's correlation, with Fisher's confidence interval.
import { Z_95 } from "./distributions.ts";
import { type Interval, meanOf, sumOf, sumOfSquares } from "./moments.ts";
import { roundForTies } from "./ranks.ts";

/** Whether the values differ by more than rounding error. */
export const varies = (values: readonly number[]): boolean => {
  const first = roundForTies(values[0] ?? 0);
  return values.some((value) => value !== values[0] && roundForTies(value) !== first);
};

/** Undefined if either list doesn't vary. */
export const correlationOf = (first: readonly number[], second: readonly number[]): number | undefined => {
  if (!(varies(first) && varies(second))) return undefined;
  const [firstMean, secondMean] = [meanOf(first), meanOf(second)];
  const products = sumOf(first.map((value, index) => (value - firstMean) * ((second[index] ?? 0) - secondMean)));
  return Math.max(-1, Math.min(1, products / Math.sqrt(sumOfSquares(first) * sumOfSquares(second))));
};

/** The 95% interval of a correlation over `n` items. Null if there are too few, or if it would claim certainty. */
export const correlationInterval = (correlation: number, n: number): Interval | null => {
  if (n < 4 || Math.abs(roundForTies(correlation)) === 1) return null;
  const half = Z_95 / Math.sqrt(n - 3);
  return [Math.tanh(Math.atanh(correlation) - half), Math.tanh(Math.atanh(correlation) + half)];
};
