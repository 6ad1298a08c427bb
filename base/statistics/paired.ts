// Tests the difference between two means over the same items. Independent 0/1 values get McNemar's test, and all others
// a permutation test.
import { totalsByCluster } from "./clusters.ts";
import { mcNemar } from "./mcnemar.ts";
import { meanOf } from "./moments.ts";
import type { PairedTest } from "./paired-test.ts";
import { permutationTest } from "./permutation.ts";

interface Pair {
  readonly first: number;
  readonly second: number;
  readonly cluster: number;
}

export interface Difference extends PairedTest {
  readonly test: "mcnemar" | "permutation" | "bootstrap";
  /** The first mean minus the second. */
  readonly difference: number;
  readonly clusters: number;
  /** The number of pairs in which the first value is higher. `losses` counts those in which it is lower. */
  readonly wins: number;
  readonly losses: number;
}

/** It needs at least one pair. McNemar's `detectable` is slow to find, and is null without `withPower`. */
export const pairedDifference = (pairs: readonly Pair[], withPower = true): Difference => {
  const differences = pairs.map(({ first, second }) => first - second);
  const totals = totalsByCluster(
    differences,
    pairs.map(({ cluster }) => cluster),
  );
  const values = pairs.flatMap(({ first, second }) => [first, second]);
  const [wins, losses] = [differences.filter((each) => each > 0).length, differences.filter((each) => each < 0).length];
  const counts = { difference: meanOf(differences), clusters: totals.length, wins, losses };
  return totals.length === pairs.length && values.every((value) => value === 0 || value === 1)
    ? { test: "mcnemar", ...counts, ...mcNemar(wins, losses, pairs.length, withPower) }
    : { test: "permutation", ...counts, ...permutationTest(totals, meanOf(values.map(Math.abs))) };
};
