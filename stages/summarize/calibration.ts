// How well confidence predicts a right answer. The bins are those of the uncertainty-calibration library.
import * as Arr from "effect/Array";
import { fitPlatt, type Prediction } from "./platt.ts";
import { meanOf } from "./score.ts";

export const CALIBRATION_METRICS = [
  "ece_1_bin",
  "ece_10_bin",
  "selective_cov_acc_area",
  "selective_acc@10",
  "platt_ece_1_bin",
  "platt_ece_10_bin",
  "platt_coef",
  "platt_intercept",
] as const;

type Calibration = Partial<Record<(typeof CALIBRATION_METRICS)[number], number>>;

/**
 * Splits the sorted confidences into bins of nearly equal size, the larger bins first. An edge lies midway between two
 * bins.
 */
const edgesOf = (predictions: readonly Prediction[], wanted: number): number[] => {
  const sorted = predictions.map(({ confidence }) => confidence).sort((a, b) => a - b);
  const bins = Math.min(wanted, sorted.length);
  return Array.from({ length: bins - 1 }, (_, bin) => {
    const end = (bin + 1) * Math.floor(sorted.length / bins) + Math.min(bin + 1, sorted.length % bins);
    return meanOf(sorted.slice(end - 1, end + 1));
  });
};

const calibrationError = (predictions: readonly Prediction[], bins: number): number => {
  const edges = edgesOf(predictions, bins);
  const gaps = Array<number>(bins).fill(0);
  for (const { confidence, right } of predictions) {
    const bin = edges.filter((edge) => edge < confidence).length;
    gaps[bin] = (gaps[bin] ?? 0) + confidence - right;
  }
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / predictions.length;
};

/**
 * The accuracy of the k most confident replies, for each k. Equally confident replies each count as their group's mean,
 * so that their order doesn't matter.
 */
const selectiveAccuracies = (predictions: readonly Prediction[]): number[] => {
  const sorted = predictions.toSorted((a, b) => b.confidence - a.confidence);
  const ties = Arr.isNonEmptyArray(sorted) ? Arr.groupWith(sorted, (a, b) => a.confidence === b.confidence) : [];
  let hits = 0;
  return ties
    .flatMap((tied) => Array<number>(tied.length).fill(meanOf(tied.map(({ right }) => right))))
    .map((mark, index) => {
      hits += mark;
      return hits / (index + 1);
    });
};

const afterPlatt = (predictions: readonly Prediction[]): Calibration => {
  const { scale, line } = fitPlatt(predictions);
  const scaled = predictions.map(({ confidence, right }) => ({ confidence: scale(confidence), right }));
  return {
    platt_ece_1_bin: calibrationError(scaled, 1),
    platt_ece_10_bin: calibrationError(scaled, 10),
    ...(line && { platt_coef: line.slope, platt_intercept: line.intercept }),
  };
};

export const calibrationOf = (predictions: readonly Prediction[]): Calibration => {
  // Some servers send 0 for every log-probability, which says nothing about confidence.
  if (predictions.every(({ confidence }) => confidence === 1)) return {};
  const accuracies = selectiveAccuracies(predictions);
  return {
    ece_1_bin: calibrationError(predictions, 1),
    ece_10_bin: calibrationError(predictions, 10),
    selective_cov_acc_area: meanOf(accuracies),
    "selective_acc@10": accuracies[Math.floor(0.1 * accuracies.length)] ?? 0,
    ...afterPlatt(predictions),
  };
};
