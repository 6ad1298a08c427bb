// How well probabilities rank positive cases above negative ones: the ROC curve, the area under it, and average precision.
import type { Estimator } from "./bootstrap.ts";

export interface RankedCase {
  readonly isPositive: boolean;
  /** A case without one is ranked as badly as possible: a negative above all others, and a positive never found. */
  readonly probability: number | undefined;
}

type Visit = (positives: number, negatives: number) => void;

/**
 * Sorts the cases once. The function that it returns lowers the threshold step by step, calls `visit` with the weight of
 * the cases at or above each threshold, and returns the total weights.
 */
const sweeper = (cases: readonly RankedCase[]): ((weights: Uint32Array, visit: Visit) => [number, number]) => {
  const [top, never] = [2, -1];
  const sorted = cases
    .map(({ isPositive, probability }, item) => ({ item, isPositive, rank: probability ?? (isPositive ? never : top) }))
    .sort((a, b) => b.rank - a.rank);
  const items = Uint32Array.from(sorted, ({ item }) => item);
  const isPositive = Uint8Array.from(sorted, (each) => Number(each.isPositive));
  const endsTie = Uint8Array.from(sorted, ({ rank }, at) => Number(rank !== never && rank !== sorted[at + 1]?.rank));
  return (weights: Uint32Array, visit: Visit): [number, number] => {
    let [positives, negatives] = [0, 0];
    for (let at = 0; at < items.length; at++) {
      const weight = weights[items[at] as number] as number;
      if (isPositive[at]) positives += weight;
      else negatives += weight;
      if (endsTie[at]) visit(positives, negatives);
    }
    return [positives, negatives];
  };
};

/** A tie between a positive and a negative case counts as half. */
export const auroc = (cases: readonly RankedCase[]): Estimator => {
  const sweep = sweeper(cases);
  return (weights: Uint32Array): number => {
    let [area, lastPositives, lastNegatives] = [0, 0, 0];
    const [allPositives, allNegatives] = sweep(weights, (positives, negatives) => {
      area += ((negatives - lastNegatives) * (positives + lastPositives)) / 2;
      lastPositives = positives;
      lastNegatives = negatives;
    });
    return area / (allPositives * allNegatives);
  };
};

/** The sum over steps, with no interpolation, as in scikit-learn. */
export const averagePrecision = (cases: readonly RankedCase[]): Estimator => {
  const sweep = sweeper(cases);
  return (weights: Uint32Array): number => {
    let [sum, lastPositives] = [0, 0];
    const [allPositives] = sweep(weights, (positives, negatives) => {
      if (positives > lastPositives) sum += ((positives - lastPositives) * positives) / (positives + negatives);
      lastPositives = positives;
    });
    return sum / allPositives;
  };
};

export type RocPoint = readonly [falsePositiveRate: number, sensitivity: number];

/** Points that are closer together than this can't be told apart in a figure, so they are left out. */
const RESOLUTION = 0.002;

/** It needs a positive case and a negative one. */
export const rocCurve = (cases: readonly RankedCase[]): RocPoint[] => {
  const steps: [number, number][] = [[0, 0]];
  const [positives, negatives] = sweeper(cases)(new Uint32Array(cases.length).fill(1), (...step) => steps.push(step));
  const points = steps.map(([found, falseAlarms]): RocPoint => [falseAlarms / negatives, found / positives]);
  const stretchOf = ([x, y]: RocPoint): number => Math.floor((x + y) / RESOLUTION);
  return points.filter((point, at) => {
    const next = points[at + 1];
    return at === 0 || next === undefined || stretchOf(next) > stretchOf(point);
  });
};
