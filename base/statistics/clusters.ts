// The uncertainty of a mean when values come in clusters, such as several questions about one patient. Clusters are
// independent of one another, but the values within one need not be.
import { getOrCreate } from "../collections.ts";
import { tCritical95, Z_95 } from "./distributions.ts";
import { sumOf } from "./moments.ts";

export interface ClusterTotal {
  readonly sum: number;
  readonly size: number;
}

/** The totals are in the order in which their clusters first appear. */
export const totalsByCluster = (values: readonly number[], clusters: readonly number[]): ClusterTotal[] => {
  const totals = new Map<number | undefined, { sum: number; size: number }>();
  for (const [index, value] of values.entries()) {
    const total = getOrCreate(totals, clusters[index], () => ({ sum: 0, size: 0 }));
    total.sum += value;
    total.size++;
  }
  return [...totals.values()];
};

const pooled = (totals: readonly ClusterTotal[]): { mean: number; n: number } => {
  const n = sumOf(totals.map(({ size }) => size));
  return { mean: sumOf(totals.map(({ sum }) => sum)) / n, n };
};

/** The sandwich estimate with the usual small-sample factor, known as CR1. It needs at least two clusters. */
export const varianceOfMean = (totals: readonly ClusterTotal[]): number => {
  const { mean, n } = pooled(totals);
  const squaredResiduals = sumOf(totals.map(({ sum, size }) => (sum - size * mean) ** 2));
  return (squaredResiduals * totals.length) / (totals.length - 1) / (n * n);
};

/**
 * The effective sample size of a proportion, after Korn and Graubard: how many independent values would estimate it as
 * precisely. It is never more than the number of values. A proportion of 0 or 1 doesn't show how alike the values in a
 * cluster are, so each cluster then counts as one value.
 */
export const effectiveSize = (totals: readonly ClusterTotal[]): number => {
  const { mean, n } = pooled(totals);
  if (totals.length === 1 || mean === 0 || mean === 1) return totals.length;
  const size = Math.min(n, (mean * (1 - mean)) / varianceOfMean(totals));
  return size * (Z_95 / tCritical95(totals.length - 1)) ** 2;
};

/**
 * Merges two clusterings of the same items, by union-find. Each pair holds one item's cluster in each. Two items end up
 * together if they share a cluster in either clustering, or are linked through other items.
 */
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
      parents[rootOf(item)] = rootOf(getOrCreate(firsts, pair[side], () => item));
  }
  return pairs.map((_, item) => rootOf(item));
};
