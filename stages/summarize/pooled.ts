// The clinical measures that are not means of per-instance values, such as PPV, F1 and AUROC. They are computed from the
// values of stages/metric/classes.ts alone, so they can be verified in a bundle without text.
import { bootstrapInterval, type Estimator, observed } from "../../base/statistics/bootstrap.ts";
import { effectiveSize, totalsByCluster } from "../../base/statistics/clusters.ts";
import { wilson } from "../../base/statistics/distributions.ts";
import { meanOf, sumOf } from "../../base/statistics/moments.ts";
import { auroc, averagePrecision, type RankedCase } from "../../base/statistics/roc.ts";
import { AVERAGED_F1, forLabel, GIVEN_LABEL, PROBABILITY, PROBABILITY_MEASURES, splitMeasure } from "../classes.ts";
import type { Classes, TrialValues } from "../records.ts";
import { type Score, scoreOf, withNotApplicable } from "./score.ts";

/** An instance that has a reply in every trial. */
export interface Classified {
  readonly trials: readonly TrialValues[];
  readonly cluster: number;
}

/** A true or false positive or negative. */
type Outcome = "tp" | "fp" | "tn" | "fn";

const outcomeOf = (trial: TrialValues, label: string): Outcome => {
  const found = trial[forLabel("sensitivity", label)];
  if (typeof found === "number") return found === 1 ? "tp" : "fn";
  return trial[forLabel("specificity", label)] === 1 ? "tn" : "fp";
};

/** Each of these measures follows from the share that its first outcome has among all of its outcomes. */
const SHARES: Readonly<Record<string, readonly Outcome[]>> = {
  ppv: ["tp", "fp"],
  npv: ["tn", "fn"],
  f1: ["tp", "fp", "fn"],
};

/** For F1, that share is the Jaccard index. F1 rises with it, so the limits of its interval convert in the same way. */
const fromShare = (measure: string, share: number): number => (measure === "f1" ? (2 * share) / (1 + share) : share);

/** For each instance, the number of trials that count for the measure (`size`), and of those that are right (`sum`). */
const talliesOf = (metric: string, classes: Classes, rows: readonly Classified[]): { sum: number; size: number }[] => {
  const { measure, label = classes.positive ?? "" } = splitMeasure(metric);
  const counted = SHARES[measure] ?? [];
  return rows.map(({ trials }) => {
    const outcomes = trials.map((trial) => outcomeOf(trial, label)).filter((outcome) => counted.includes(outcome));
    return { sum: outcomes.filter((outcome) => outcome === counted[0]).length, size: outcomes.length };
  });
};

const weightedSum = (values: readonly number[], weights: Uint32Array): number =>
  values.reduce((sum, value, item) => sum + value * (weights[item] as number), 0);

const ratioOf =
  (sums: readonly number[], sizes: readonly number[]): Estimator =>
  (weights: Uint32Array): number =>
    weightedSum(sums, weights) / weightedSum(sizes, weights);

export const rankedCaseOf = (trial: TrialValues): RankedCase => ({
  isPositive: typeof trial.sensitivity === "number",
  probability: trial[PROBABILITY] ?? undefined,
});

/** A reply with no probability has the largest error that there can be. */
const brierOf = ({ trials }: Classified): number =>
  meanOf(
    trials
      .map(rankedCaseOf)
      .map(({ isPositive, probability }) => (probability === undefined ? 1 : (probability - Number(isPositive)) ** 2)),
  );

/** With one label for each instance, this agrees with f1.ts: a reply with no label is a false positive for none. */
const averagedF1 = (metric: string, { labels, multiple }: Classes, rows: readonly Classified[]): Estimator => {
  // A label's F1 is twice its hits over its size, which is how often it is right plus how often it is given.
  const entries = rows.flatMap(({ trials }, item) =>
    trials.flatMap((trial) =>
      labels.flatMap((label, position) => {
        const outcome = outcomeOf(trial, label);
        const isRight = outcome === "tp" || outcome === "fn";
        const isGiven = multiple ? outcome === "tp" || outcome === "fp" : trial[GIVEN_LABEL] === position;
        const size = Number(isRight) + Number(isGiven);
        return size > 0 ? [{ item, position, size }] : [];
      }),
    ),
  );
  return (weights: Uint32Array): number => {
    const totals = labels.map(() => ({ hits: 0, size: 0 }));
    for (const { item, position, size } of entries) {
      const [total, weight] = [totals[position] as (typeof totals)[number], weights[item] as number];
      total.size += size * weight;
      if (size === 2) total.hits += weight;
    }
    const seen = totals.filter(({ size }) => size > 0);
    return metric === "macro_f1"
      ? meanOf(seen.map(({ hits, size }) => (2 * hits) / size))
      : (2 * sumOf(seen.map(({ hits }) => hits))) / sumOf(seen.map(({ size }) => size));
  };
};

const lacksProbabilities = (metric: string, rows: readonly Classified[]): boolean =>
  PROBABILITY_MEASURES.includes(metric) && !rows.some(({ trials }) => trials.some((trial) => PROBABILITY in trial));

export const estimatorOf = (metric: string, classes: Classes, rows: readonly Classified[]): Estimator => {
  if (lacksProbabilities(metric, rows)) return () => Number.NaN;
  if (AVERAGED_F1.includes(metric)) return averagedF1(metric, classes, rows);
  if (metric === "brier") return ratioOf(rows.map(brierOf), Array<number>(rows.length).fill(1));
  if (PROBABILITY_MEASURES.includes(metric)) {
    // Each trial gives its own figure. Averaging the probabilities first would score an ensemble, and not the model.
    const byTrial = (rows[0]?.trials ?? []).map((_, trial) =>
      (metric === "auroc" ? auroc : averagePrecision)(rows.map(({ trials }) => rankedCaseOf(trials[trial] ?? {}))),
    );
    return (weights: Uint32Array): number => meanOf(byTrial.map((estimate) => estimate(weights)));
  }
  const [{ measure }, tallies] = [splitMeasure(metric), talliesOf(metric, classes, rows)];
  const share = ratioOf(
    tallies.map(({ sum }) => sum),
    tallies.map(({ size }) => size),
  );
  return (weights: Uint32Array): number => fromShare(measure, share(weights));
};

/** What each instance contributes to the measure. Two results can differ in it only through instances that differ here. */
export const evidenceFor = (metric: string, classes: Classes, rows: readonly Classified[]): unknown[] => {
  if (PROBABILITY_MEASURES.includes(metric)) return rows.map(({ trials }) => trials.map(rankedCaseOf));
  if (!AVERAGED_F1.includes(metric)) return talliesOf(metric, classes, rows);
  const labels = classes.labels.toSorted();
  return rows.map(({ trials }) => trials.map((trial) => labels.map((label) => outcomeOf(trial, label))));
};

const shareScore = (metric: string, classes: Classes, rows: readonly Classified[], missing: number): Score => {
  const trials = rows[0]?.trials.length ?? 1;
  const counted = talliesOf(metric, classes, rows)
    .map(({ sum, size }, item) => ({ sum: sum / trials, size: size / trials, cluster: rows[item]?.cluster ?? item }))
    .filter(({ size }) => size > 0);
  const clusters = counted.map(({ cluster }) => cluster);
  const [sums, sizes] = [counted.map(({ sum }) => sum), counted.map(({ size }) => size)];
  const plain = scoreOf(sums, missing, [0, 1], clusters);
  if (sizes.every((size) => size === 1) && sums.every(Number.isInteger)) return plain;
  // The trials of an instance disagree. They are not independent, so they are treated as a cluster.
  const weights = totalsByCluster(sizes, clusters);
  const totals = totalsByCluster(sums, clusters).map(({ sum }, at) => ({ sum, size: weights[at]?.sum ?? 0 }));
  const mean = sumOf(totals.map(({ sum }) => sum)) / sumOf(totals.map(({ size }) => size));
  const ci95 = totals.length > 1 ? wilson(mean, effectiveSize(totals)) : null;
  return { ...plain, mean, ci95, interval: ci95 && "clustered-wilson" };
};

export const pooledScore = (metric: string, classes: Classes, rows: readonly Classified[], missing: number): Score => {
  const { measure } = splitMeasure(metric);
  if (Object.hasOwn(SHARES, measure)) {
    const { mean, ci95, ...score } = shareScore(metric, classes, rows, missing);
    const converted: Score = {
      ...score,
      mean: mean && fromShare(measure, mean),
      ci95: ci95 && [fromShare(measure, ci95[0]), fromShare(measure, ci95[1])],
    };
    return withNotApplicable(converted, rows.length - score.n);
  }
  const none = scoreOf([], missing, [0, 1]);
  if (lacksProbabilities(metric, rows)) return none;
  const clusters = rows.map(({ cluster }) => cluster);
  if (metric === "brier") return scoreOf(rows.map(brierOf), missing, [0, 1], clusters);
  const estimate = estimatorOf(metric, classes, rows);
  const mean = observed(estimate, rows.length);
  if (Number.isNaN(mean)) return withNotApplicable(none, rows.length);
  const [ci95, count] = [bootstrapInterval(estimate, clusters), new Set(clusters).size];
  const counts = { n: rows.length, missing, ...(count < rows.length && { clusters: count }) };
  return { mean, ...counts, ci95, interval: ci95 && "bootstrap" };
};
