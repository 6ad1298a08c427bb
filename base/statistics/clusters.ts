// The uncertainty of a mean whose values come in clusters, which are independent of one another.
import { getOrMake } from "../memo.ts";
import { sumOf } from "./moments.ts";
import { tCritical95 } from "./student-t.ts";
import { Z_95 } from "./wilson.ts";

export interface Total {
  readonly sum: number;
  readonly size: number;
}

/** In the order in which the clusters first appear. */
export const totalsByCluster = (values: readonly number[], clusters: readonly number[]): Total[] => {
  const totals = new Map<number | undefined, { sum: number; size: number }>();
  for (const [index, value] of values.entries()) {
    const total = getOrMake(totals, clusters[index], () => ({ sum: 0, size: 0 }));
    total.sum += value;
    total.size++;
  }
  return [...totals.values()];
};

const pooled = (totals: readonly Total[]): { mean: number; n: number } => {
  const n = sumOf(totals.map(({ size }) => size));
  return { mean: sumOf(totals.map(({ sum }) => sum)) / n, n };
};

/** The sandwich estimate with its usual small-sample factor, known as CR1. It needs two clusters. */
export const varianceOfMean = (totals: readonly Total[]): number => {
  const { mean, n } = pooled(totals);
  const scatter = sumOf(totals.map(({ sum, size }) => (sum - size * mean) ** 2));
  return (scatter * totals.length) / (totals.length - 1) / (n * n);
};

/**
 * How many independent values would pin a share down as well, after Korn and Graubard. It is never more than there are.
 * A share of 0 or 1 doesn't show how alike a cluster's values are, so each cluster then counts once.
 */
export const effectiveSize = (totals: readonly Total[]): number => {
  const { mean, n } = pooled(totals);
  if (totals.length === 1 || mean === 0 || mean === 1) return totals.length;
  const size = Math.min(n, (mean * (1 - mean)) / varianceOfMean(totals));
  return size * (Z_95 / tCritical95(totals.length - 1)) ** 2;
};

/** Numbers clusters anew, so that two items share one if they do in either list, or are linked through others. */
export const mergedClusters = (pairs: readonly (readonly [number, number])[]): number[] => {
  const parents = pairs.map((_, item) => item);
  const rootOf = (item: number): number => {
    let root = item;
    while (parents[root] !== root) {
      parents[root] = parents[parents[root] as number] as number;
      root = parents[root] as number;
    }
    return root;
  };
  for (const side of [0, 1] as const) {
    const firsts = new Map<number, number>();
    for (const [item, pair] of pairs.entries())
      parents[rootOf(item)] = rootOf(getOrMake(firsts, pair[side], () => item));
  }
  return pairs.map((_, item) => rootOf(item));
};
