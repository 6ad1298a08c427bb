// The percentile bootstrap, for figures that are not means. It resamples whole clusters, with a fixed seed.
import { getOrCreate } from "../collections.ts";
import type { Interval } from "./moments.ts";
import { MIN_DIFFERING, type PairedTest, SIGNIFICANCE_LEVEL } from "./paired-test.ts";
import { seededRandom } from "./random.ts";

/** Computes a figure from items, each of which counts as often as its weight says. It gives NaN where it is undefined. */
export type Estimator = (weights: Uint32Array) => number;

const RESAMPLES = 2000;
const SEED = 1;

/** The figure of the sample itself, in which each of the `count` items counts once. */
export const observed = (estimate: Estimator, count: number): number => estimate(new Uint32Array(count).fill(1));

/** The figure of each resample in which it is defined, in ascending order. `clusters` has each item's cluster. */
const resampled = (estimate: Estimator, clusters: readonly number[]): Float64Array => {
  const numbers = new Map<number, number>();
  const clusterOf = clusters.map((cluster) => getOrCreate(numbers, cluster, () => numbers.size));
  const [random, draws, weights] = [
    seededRandom(SEED),
    new Uint32Array(numbers.size),
    new Uint32Array(clusters.length),
  ];
  const figures = Float64Array.from({ length: RESAMPLES }, () => {
    draws.fill(0);
    for (let draw = 0; draw < draws.length; draw++) {
      const cluster = Math.floor(random() * draws.length);
      draws[cluster] = (draws[cluster] as number) + 1;
    }
    for (let item = 0; item < weights.length; item++) weights[item] = draws[clusterOf[item] as number] as number;
    return estimate(weights);
  });
  return figures.filter((figure) => !Number.isNaN(figure)).sort();
};

const percentiles = (sorted: Float64Array): Interval | null => {
  const outside = Math.ceil((sorted.length * SIGNIFICANCE_LEVEL) / 2);
  const [low, high] = [sorted[outside - 1], sorted[sorted.length - outside]];
  return low === undefined || high === undefined ? null : [low, high];
};

/** It is null where the clusters are few or the resamples agree, because the bootstrap is then far too confident. */
export const bootstrapInterval = (estimate: Estimator, clusters: readonly number[]): Interval | null => {
  if (new Set(clusters).size < MIN_DIFFERING) return null;
  const interval = percentiles(resampled(estimate, clusters));
  return interval && interval[0] < interval[1] ? interval : null;
};

/**
 * Tests the difference between two figures of the same items. `differing` is the number of clusters in which the two
 * sides differ. The bootstrap is too confident when those are few, so the p-value is never below that of a sign test.
 */
export const pairedBootstrap = (
  first: Estimator,
  second: Estimator,
  clusters: readonly number[],
  differing: number,
): PairedTest => {
  if (new Set(clusters).size < MIN_DIFFERING) return { ci95: null, p: 1, detectable: null };
  const differences = resampled((weights) => first(weights) - second(weights), clusters);
  const rarer = Math.min(
    differences.filter((each) => each <= 0).length,
    differences.filter((each) => each >= 0).length,
  );
  const p = Math.min(1, Math.max((2 * Math.max(rarer, 1)) / differences.length, 2 ** (1 - differing)));
  const interval = percentiles(differences);
  return {
    ci95: interval && p >= SIGNIFICANCE_LEVEL ? [Math.min(0, interval[0]), Math.max(0, interval[1])] : interval,
    p,
    detectable: null,
  };
};
