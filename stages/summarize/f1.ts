// Macro and micro F1 from a confusion matrix, with bootstrap intervals.
import { sumOf } from "../../base/statistics/moments.ts";
import type { Confusion } from "../records.ts";
import { meanOf, type Score } from "./score.ts";

const RESAMPLES = 1000;

/**
 * A reply with no label is a false negative for its class, and a false positive for none. A label that never occurs is
 * left out.
 */
const f1Of = (confusion: Confusion): { macro_f1: number; micro_f1: number } => {
  const classes = confusion
    .map((row, label) => ({
      hits: row[label] ?? 0,
      size: sumOf(row) + sumOf(confusion.map((other) => other[label] ?? 0)),
    }))
    .filter(({ size }) => size > 0);
  return {
    macro_f1: meanOf(classes.map(({ hits, size }) => (2 * hits) / size)),
    micro_f1: (2 * sumOf(classes.map(({ hits }) => hits))) / sumOf(classes.map(({ size }) => size)),
  };
};

/** Park and Miller's generator, whose products are exact in a double: the interval is the same on any machine. */
const uniform = (): (() => number) => {
  let state = 20_240_229;
  return (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
};

const resampled = (confusion: Confusion, n: number): ReturnType<typeof f1Of>[] => {
  const width = confusion.length + 1;
  const cells = confusion.flat().flatMap((count, cell) => Array<number>(count).fill(cell));
  const random = uniform();
  return Array.from({ length: RESAMPLES }, () => {
    const counts = new Uint32Array(confusion.length * width);
    for (let draw = 0; draw < n; draw++) {
      const cell = cells[Math.floor(random() * cells.length)] ?? 0;
      counts[cell] = (counts[cell] ?? 0) + 1;
    }
    return f1Of(confusion.map((_, row) => [...counts.subarray(row * width, (row + 1) * width)]));
  });
};

/**
 * `draws` is the number of independent instances. Each resample has that size, so that repeated trials or clustered
 * instances don't narrow the interval.
 */
export const f1Scores = (
  confusion: Confusion,
  { n, missing, clusters }: Pick<Score, "n" | "missing" | "clusters">,
  draws = n,
): Record<string, Score> => {
  const [whole, resamples] = [f1Of(confusion), draws > 1 ? resampled(confusion, draws) : []];
  const scoreOf = (metric: keyof typeof whole): Score => {
    const values = resamples.map((each) => each[metric]).sort((a, b) => a - b);
    const [low, high] = [values[RESAMPLES * 0.025], values[RESAMPLES * 0.975 - 1]];
    // Where every resample agrees, the bootstrap says nothing of the uncertainty.
    const ci95 = low === undefined || high === undefined || low === high ? null : ([low, high] as const);
    const counts = { n, missing, ...(clusters !== undefined && { clusters }) };
    return { mean: n === 0 ? null : whole[metric], ...counts, ci95, interval: ci95 && "bootstrap" };
  };
  return { macro_f1: scoreOf("macro_f1"), micro_f1: scoreOf("micro_f1") };
};
