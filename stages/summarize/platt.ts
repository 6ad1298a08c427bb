// Platt scaling: a logistic regression of being right on the log-odds of the confidence.
import { getOrCreate } from "../../base/collections.ts";
import { meanOf } from "./score.ts";

export type Prediction = { readonly confidence: number; readonly right: number };
type Line = { readonly slope: number; readonly intercept: number };
type Point = { readonly x: number; readonly y: number };

const CLIP = 1e-12;
const MAX_STEPS = 100;

const logOdds = (confidence: number): number => {
  const clipped = Math.min(Math.max(confidence, CLIP), 1 - CLIP);
  return Math.log(clipped / (1 - clipped));
};

const probabilityAt = ({ slope, intercept }: Line, x: number): number => 1 / (1 + Math.exp(-(slope * x + intercept)));

const lossOf = (points: readonly Point[], { slope, intercept }: Line): number =>
  points.reduce((sum, { x, y }) => {
    const miss = (1 - 2 * y) * (slope * x + intercept);
    return sum + Math.max(miss, 0) + Math.log1p(Math.exp(-Math.abs(miss)));
  }, 0);

/** Takes one step of Newton's method, halved until it lowers the loss. Returns `undefined` at the minimum. */
const newtonStep = (points: readonly Point[], line: Line): Line | undefined => {
  let [bySlope, byIntercept, xx, x1, ones] = [0, 0, 0, 0, 0];
  for (const { x, y } of points) {
    const chance = probabilityAt(line, x);
    const weight = chance * (1 - chance);
    bySlope += (chance - y) * x;
    byIntercept += chance - y;
    xx += weight * x * x;
    x1 += weight * x;
    ones += weight;
  }
  const determinant = xx * ones - x1 * x1;
  const loss = lossOf(points, line);
  for (let length = 1; length > 1e-9; length /= 2) {
    const next = {
      slope: line.slope - (length * (ones * bySlope - x1 * byIntercept)) / determinant,
      intercept: line.intercept - (length * (xx * byIntercept - x1 * bySlope)) / determinant,
    };
    if (lossOf(points, next) < loss) return next;
  }
  return undefined;
};

/** Whether the confidences of right and wrong replies overlap, so that no threshold separates the two. */
const overlap = (points: readonly Point[]): boolean =>
  [0, 1].every((mark) => {
    const highest = points.reduce(
      (most, { x, y }) => (y === mark ? Math.max(most, x) : most),
      Number.NEGATIVE_INFINITY,
    );
    return points.some(({ x, y }) => y !== mark && x < highest);
  });

/**
 * Without an overlap the regression has no finite solution. Its limit is the accuracy at each confidence, so that is
 * used.
 */
export const fitPlatt = (
  predictions: readonly Prediction[],
): { scale: (confidence: number) => number; line?: Line } => {
  const points = predictions.map(({ confidence, right }) => ({ x: logOdds(confidence), y: right }));
  if (!overlap(points)) {
    const marks = new Map<number, number[]>();
    for (const { x, y } of points) getOrCreate(marks, x, () => []).push(y);
    const accuracies = new Map([...marks].map(([x, ys]) => [x, meanOf(ys)]));
    return { scale: (confidence) => accuracies.get(logOdds(confidence)) ?? 0 };
  }
  let line: Line = { slope: 0, intercept: 0 };
  for (let step = 0; step < MAX_STEPS; step++) {
    const next = newtonStep(points, line);
    if (next === undefined) break;
    line = next;
  }
  return { scale: (confidence) => probabilityAt(line, logOdds(confidence)), line };
};
