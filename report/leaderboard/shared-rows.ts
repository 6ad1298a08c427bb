// Averages scores that may come from the same rows. A hard row is hard under every prompt, so such scores are not
// independent evidence, and averaging them narrows an interval only as far as their values really differ.
import * as Arr from "effect/Array";
import { mergedClusters, totalsByCluster } from "../../base/statistics/clusters.ts";
import { correlationOf } from "../../base/statistics/correlation.ts";
import { type Gap, pairedGap, scaledGap } from "../../base/statistics/gap.ts";
import { meanOf, sumOf } from "../../base/statistics/moments.ts";
import type { Observation } from "../../manifests/audit/values.ts";
import type { Interval, Statistic } from "./leaderboard.ts";

/** A result's values of one metric, negated if lower is better. */
export interface Values {
  /** The digest of the instances. An id is only a row's position, so ids can be matched only within one sample. */
  readonly sample: string;
  readonly observations: readonly Observation[];
}

/** Numbers the items so that two get the same number if they share a key, or are linked through other items. */
export const linkedByKeys = (keys: readonly (readonly unknown[])[]): number[] => {
  const numbers = new Map<unknown, number>();
  const links = keys.flatMap((own, item) =>
    [Symbol(), ...own].map((key) => [item, numbers.get(key) ?? numbers.set(key, numbers.size).size - 1] as const),
  );
  const merged = mergedClusters(links);
  return keys.map((_, item) => merged[links.findIndex(([linked]) => linked === item)] ?? item);
};

export const haveSameIds = (first: readonly Observation[], second: readonly Observation[]): boolean =>
  first.length > 0 && first.length === second.length && first.every(({ id }, index) => id === second[index]?.id);

/** Each instance's cluster, if all of the values are on the same instances. Otherwise they cannot be paired. */
const commonClusters = ([first, ...others]: readonly (Values | undefined)[]): number[] | undefined => {
  if (first === undefined) return undefined;
  let clusters = first.observations.map(({ cluster }) => cluster);
  for (const other of others) {
    if (other?.sample !== first.sample || !haveSameIds(first.observations, other.observations)) return undefined;
    if (other.observations.some(({ cluster }, index) => cluster !== clusters[index]))
      clusters = mergedClusters(other.observations.map(({ cluster }, index) => [clusters[index] ?? 0, cluster]));
  }
  return clusters;
};

export const canBePaired = (values: readonly (Values | undefined)[]): boolean => commonClusters(values) !== undefined;

/** The correlation of two means on shared rows. If it cannot be measured it is taken as 1, which is the worst case. */
const correlationOfMeans = (first: Values | undefined, second: Values | undefined): number => {
  const clusters = commonClusters([first, second]);
  if (!(first && second && clusters)) return 1;
  const residuals = ({ observations }: Values): number[] => {
    const values = observations.map(({ value }) => value);
    const mean = meanOf(values);
    return totalsByCluster(values, clusters).map(({ sum, size }) => sum - size * mean);
  };
  return Math.max(0, correlationOf(residuals(first), residuals(second)) ?? 1);
};

export interface WeightedScore {
  readonly weight: number;
  readonly statistic: Statistic;
  /** Scores with different numbers are on different rows, and so are independent. */
  readonly rows: number | undefined;
  readonly values: Values | undefined;
}

/** The 95% interval of the weighted sum, by Zou's MOVER method for correlated estimates. */
export const intervalOfSum = (scores: readonly WeightedScore[]): Interval | null => {
  if (scores.some(({ statistic }) => statistic.ci95 === null)) return null;
  const pairs = scores.flatMap((first, index) =>
    scores.slice(index).flatMap((second, distance) => {
      if (first.rows !== second.rows) return [];
      return [{ first, second, factor: distance === 0 ? 1 : 2 * correlationOfMeans(first.values, second.values) }];
    }),
  );
  const halfWidth = (side: 0 | 1): number => {
    const own = ({ weight, statistic: { value, ci95 } }: WeightedScore): number =>
      weight * ((ci95?.[side] ?? value) - value);
    return Math.sqrt(sumOf(pairs.map(({ first, second, factor }) => factor * own(first) * own(second))));
  };
  const value = sumOf(scores.map(({ weight, statistic }) => weight * statistic.value));
  return [value - halfWidth(0), value + halfWidth(1)];
};

export interface WeightedGap {
  readonly weight: number;
  readonly gap: Gap;
  /** The values of its two sides. */
  readonly sides: readonly [Values | undefined, Values | undefined];
}

/**
 * The weighted sum of gaps on shared rows. Each instance's differences are averaged first, so that it is one
 * observation in the test. If they cannot be paired, the standard errors are added, which is the worst case.
 */
export const gapOnSharedRows = (parts: readonly WeightedGap[]): Gap => {
  const clusters = commonClusters(parts.flatMap(({ sides }) => sides));
  if (clusters) {
    const total = sumOf(parts.map(({ weight }) => weight));
    const differenceAt = (index: number): number =>
      sumOf(
        parts.map(({ weight, sides: [first, second] }) => {
          return weight * ((first?.observations[index]?.value ?? 0) - (second?.observations[index]?.value ?? 0));
        }),
      ) / total;
    return scaledGap(pairedGap(Arr.makeBy(clusters.length, differenceAt), clusters), total);
  }
  const gaps = parts.map(({ gap, weight }) => scaledGap(gap, weight));
  const counts = gaps.map(({ differing }) => differing);
  return {
    mean: sumOf(gaps.map(({ mean }) => mean)),
    variance: sumOf(gaps.map(({ variance }) => Math.sqrt(variance))) ** 2,
    df: Math.min(...gaps.map(({ df }) => df)),
    // A gap that cannot be tested has a count of minus infinity, and the sum cannot be tested either.
    differing: counts.every(Number.isFinite) ? Math.max(...counts) : Number.NEGATIVE_INFINITY,
  };
};
