// McNemar's exact test of paired 0/1 values, with Fay and Lumbard's confidence interval, which always agrees with the
// test.
import { getOrCreate } from "../collections.ts";
import { betaCdfOf, betaQuantile, binomialTail, bisect, bisectRising, Z_95 } from "./distributions.ts";
import { type Interval, sumOf } from "./moments.ts";
import { MIN_DIFFERING, type PairedTest, POWER, SIGNIFICANCE_LEVEL } from "./paired-test.ts";

const TAIL = SIGNIFICANCE_LEVEL / 2;
const SLICES = 400;
const NEGLIGIBLE = 1e-9;
const STEPS = 40;

/** Cuts a beta distribution into thin slices, to integrate over it. If `b` is 0, all of its mass is at 1. */
const slicesOf = (a: number, b: number): { at: number; mass: number }[] => {
  if (b === 0) return [{ at: 1, mass: 1 }];
  const start = betaQuantile(NEGLIGIBLE, a, b);
  const width = (betaQuantile(1 - NEGLIGIBLE, a, b) - start) / SLICES;
  const cdf = betaCdfOf(a, b);
  return Array.from({ length: SLICES }, (_, slice) => {
    const edge = start + slice * width;
    return { at: edge + width / 2, mass: cdf(edge + width) - cdf(edge) };
  });
};

/**
 * The interval's lower limit. The difference is T(2B − 1), where T is the proportion of pairs that differ and B is the
 * proportion of those that are wins. Each gets its exact confidence distribution, on the side that lowers the limit.
 */
const lowerLimit = (wins: number, losses: number, n: number): number => {
  const differing = wins + losses;
  if (wins === 0) return differing === n ? -1 : -betaQuantile(1 - TAIL, differing + 1, n - differing);
  const isAbove = binomialTail(wins, differing, 0.5) < TAIL;
  const slices = isAbove ? slicesOf(differing, n - differing + 1) : slicesOf(differing + 1, n - differing);
  const winsCdf = betaCdfOf(wins, losses + 1);
  const excess = (limit: number): number =>
    sumOf(slices.map(({ at, mass }) => mass * winsCdf((1 + limit / at) / 2))) - TAIL;
  // The search starts at the normal approximation with a continuity correction.
  const error = Math.sqrt(differing + 1 - (wins - losses) ** 2 / n) / n;
  const guess = (wins - losses - 1) / n - Z_95 * error;
  const range: Interval = isAbove ? [0, 1] : [-1, 0];
  return bisectRising(range, excess, [guess, guess + error / 50], STEPS);
};

/** The fewest wins, among this many pairs that differ, that make the test significant. */
const winsNeeded = (differing: number): number => {
  // The normal approximation is never above the answer, so the search can start there.
  let wins = Math.floor((differing + Z_95 * Math.sqrt(differing)) / 2);
  while (binomialTail(wins, differing, 0.5) >= TAIL) wins++;
  return wins;
};

/**
 * The minimum detectable difference, from the test's exact power. It assumes that pairs differ as often as they did in
 * the sample, or more often if the difference itself requires that.
 */
const minDetectable = (n: number, differing: number): number => {
  const needed = new Map<number, number>();
  const powerAt = (difference: number): number => {
    const share = Math.max(differing / n, difference);
    const reach = 6 * Math.sqrt(n * share * (1 - share)) + MIN_DIFFERING;
    let power = 0;
    for (let count = Math.max(0, Math.floor(n * share - reach)); count <= Math.min(n, n * share + reach); count++) {
      const chance = binomialTail(count, n, share) - binomialTail(count + 1, n, share);
      const wins = getOrCreate(needed, count, () => winsNeeded(count));
      power += chance * binomialTail(wins, count, (1 + difference / share) / 2);
    }
    return power;
  };
  return bisect(0, 1, (difference) => powerAt(difference) >= POWER, 24);
};

/** Of the `n` pairs, `wins` have a 1 only on the first side, and `losses` have a 1 only on the second. */
export const mcNemar = (wins: number, losses: number, n: number, withPower = true): PairedTest => ({
  ci95: [lowerLimit(wins, losses, n), 0 - lowerLimit(losses, wins, n)],
  p: Math.min(1, 2 * binomialTail(Math.max(wins, losses), wins + losses, 0.5)),
  detectable: n < MIN_DIFFERING || !withPower ? null : minDetectable(n, wins + losses),
});
