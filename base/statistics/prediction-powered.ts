// Prediction-powered inference (PPI) for a mean. Every item has a cheap prediction, and a random few also have a true
// label. The labels measure the predictions' bias, so the estimate is right however biased the predictions are. The
// predictions get the weight that gives the least variance, as in PPI++ (Angelopoulos, Duchi and Zrnic, 2023).
import { mergedClusters, totalsByCluster } from "./clusters.ts";
import { varies } from "./correlation.ts";
import { bisect, tCritical95 } from "./distributions.ts";
import { type Interval, meanOf, sumOf, sumOfSquares } from "./moments.ts";

export interface PredictedItem {
  readonly id: string;
  readonly cluster: number;
  readonly prediction: number;
  /** If a part of the label is unknown, `value` is a guess, and `bounds` are the least and the most that it could be. */
  readonly label?: { readonly value: number; readonly bounds?: Interval } | undefined;
}

/** What one item adds to the error of an estimate. */
interface ItemError {
  readonly cluster: number;
  readonly total: number;
  /** The part that comes from the predictions, and that no number of labels would remove. */
  readonly lasting: number;
}

export interface Estimate {
  readonly value: number;
  /** The values that the mean can take. */
  readonly range: Interval;
  /** How far the unknown parts of the labels could move the value, down and up. */
  readonly doubt: Interval;
  readonly items: number;
  readonly labelled: number;
  readonly labelledClusters: number;
  readonly errors: ReadonlyMap<string, ItemError>;
}

const clamp = (value: number, [low, high]: Interval): number => Math.min(high, Math.max(low, value));

/** `weight` runs from 0, which ignores the predictions, to 1. The interval needs labels in at least three clusters. */
export const predictionPoweredMean = (
  items: readonly PredictedItem[],
  range: Interval,
): Estimate & { readonly weight: number } => {
  const labelled = items.flatMap(({ label, cluster, prediction }) =>
    label ? [{ cluster, prediction, ...label }] : [],
  );
  const all = items.map(({ prediction }) => prediction);
  const others = items.flatMap(({ label, prediction }) => (label ? [] : [prediction]));
  const labelMean = meanOf(labelled.map(({ value }) => value));
  const labelledMean = meanOf(labelled.map(({ prediction }) => prediction));
  const [allMean, othersMean] = [meanOf(all), others.length > 0 ? meanOf(others) : labelledMean];

  const covariance = meanOf(labelled.map(({ value, prediction }) => (value - labelMean) * (prediction - labelledMean)));
  const slope = varies(all) ? Math.max(0, covariance / (sumOfSquares(all) / (all.length - 1))) : 0;
  const weight = Math.min(1, (slope * others.length) / items.length);
  const errorOf = ({ cluster, prediction, label }: PredictedItem): ItemError => ({
    cluster,
    total: label
      ? (label.value - labelMean - weight * (prediction - labelledMean)) / labelled.length
      : (weight * (prediction - othersMean)) / others.length,
    lasting: (Math.min(1, slope) * (prediction - allMean)) / items.length,
  });
  const doubtTo = (side: 0 | 1): number =>
    meanOf(labelled.map(({ value, bounds }) => Math.abs((bounds?.[side] ?? value) - value)));
  return {
    value: clamp(labelMean + weight * (othersMean - labelledMean), range),
    weight,
    range,
    doubt: [doubtTo(0), doubtTo(1)],
    items: items.length,
    labelled: labelled.length,
    labelledClusters: new Set(labelled.map(({ cluster }) => cluster)).size,
    errors: new Map(items.map((item) => [item.id, errorOf(item)])),
  };
};

/**
 * The first mean minus the second. Items are paired by their ids, so an error that both sides share cancels. The two
 * sides need not have labels on the same items, but the interval is narrower if they do.
 */
export const differenceOf = (first: Estimate, second: Estimate): Estimate => {
  const ids = [...new Set([...first.errors.keys(), ...second.errors.keys()])];
  const pairs = ids.map((id, index) => {
    const absent = { cluster: -1 - index, total: 0, lasting: 0 };
    return { id, one: first.errors.get(id) ?? absent, other: second.errors.get(id) ?? absent };
  });
  const clusters = mergedClusters(pairs.map(({ one, other }) => [one.cluster, other.cluster]));
  return {
    value: first.value - second.value,
    range: [first.range[0] - second.range[1], first.range[1] - second.range[0]],
    doubt: [first.doubt[0] + second.doubt[1], first.doubt[1] + second.doubt[0]],
    items: Math.min(first.items, second.items),
    labelled: Math.min(first.labelled, second.labelled),
    labelledClusters: Math.min(first.labelledClusters, second.labelledClusters),
    errors: new Map(
      pairs.map(({ id, one, other }, index) => [
        id,
        { cluster: clusters[index] ?? index, total: one.total - other.total, lasting: one.lasting - other.lasting },
      ]),
    ),
  };
};

const varianceOf = ({ errors }: Estimate, part: "total" | "lasting"): number => {
  const all = [...errors.values()];
  const totals = totalsByCluster(
    all.map((error) => error[part]),
    all.map(({ cluster }) => cluster),
  );
  return sumOf(totals.map(({ sum }) => sum * sum));
};

/** The large-sample standard error, which allows for clusters. */
export const standardErrorOf = (estimate: Estimate): number => Math.sqrt(varianceOf(estimate, "total"));

/** A variance below this is only rounding error. */
const NO_VARIANCE = 1e-20;

/**
 * The normal interval is too narrow with few labels. So this one uses Student's t, and gives up two degrees of freedom
 * for the mean and the weight. If the labels show no variation, it allows for the largest share of items that so few
 * labels could have missed, and that share may lie anywhere in the range.
 */
const limitsAround = ({ value, range }: Estimate, variance: number, clusters: number): Interval => {
  if (variance < NO_VARIANCE) {
    const unseen = 1 - 0.025 ** (1 / clusters);
    return [value - unseen * (value - range[0]), value + unseen * (range[1] - value)];
  }
  const half = tCritical95(clusters - 2) * Math.sqrt((variance * clusters) / (clusters - 2));
  return [value - half, value + half];
};

/** The 95% interval. It holds whatever the unknown parts of the labels are. */
export const intervalOf = (estimate: Estimate): Interval => {
  const { range, doubt, labelledClusters } = estimate;
  const [low, high] = limitsAround(estimate, varianceOf(estimate, "total"), labelledClusters);
  return [clamp(low - doubt[0], range), clamp(high + doubt[1], range)];
};

/**
 * About how many more labels would narrow the interval to this width, once the unknown parts of the present labels are
 * filled in. Null if a label on every item would not be enough.
 */
export const labelsToReach = (estimate: Estimate, width: number): number | null => {
  const { items, labelled, labelledClusters, errors } = estimate;
  const total = varianceOf(estimate, "total");
  const lasting = Math.min(total, varianceOf(estimate, "lasting"));
  const allClusters = new Set([...errors.values()].map(({ cluster }) => cluster)).size;
  const isEnough = (count: number): boolean => {
    const clusters = Math.max(3, Math.min(allClusters, Math.round((labelledClusters * count) / labelled)));
    const [low, high] = limitsAround(estimate, lasting + ((total - lasting) * labelled) / count, clusters);
    return clamp(high, estimate.range) - clamp(low, estimate.range) <= width;
  };
  if (isEnough(labelled)) return 0;
  return isEnough(items) ? Math.ceil(bisect(labelled, items, isEnough, 24)) - labelled : null;
};
