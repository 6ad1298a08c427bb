// Computes each model's macro-average, mean win rate and rank over the benchmarks of a table.

import * as Arr from "effect/Array";
import { totalsByCluster, varianceOfMean } from "../../base/statistics/clusters.ts";
import { tCritical95 } from "../../base/statistics/distributions.ts";
import { type Gap, pairedGap, pValueOf, scaledGap, summedGap, tTest } from "../../base/statistics/gap.ts";
import { meanOf, sumOf, sumOfSquares } from "../../base/statistics/moments.ts";
import { ranksOf, roundForTies, winRates } from "../../base/statistics/ranks.ts";
import type { MetricComparison } from "./comparison.ts";
import type { Interval, Standing, Statistic } from "./leaderboard.ts";
import type { MetricScale } from "./scale.ts";
import { gapOnSharedRows, intervalOfSum, linkedByKeys } from "./shared-rows.ts";

/** The columns of one benchmark, such as one for each of CLEAR's conditions. As in HELM, their mean counts once. */
export type BenchmarkColumns = readonly Pick<
  MetricComparison,
  "scale" | "modelScores" | "rankedModels" | "gap" | "rows"
>[];

/** The fewest benchmarks from which we estimate how much scores vary between benchmarks. */
export const MIN_BENCHMARKS_FOR_VARIANCE = 5;

export const isScaled = (benchmark: BenchmarkColumns): boolean => benchmark.every(({ scale }) => scale.range !== null);

export const hasAllColumns = (model: string, benchmark: BenchmarkColumns): boolean =>
  benchmark.every(({ modelScores }) => modelScores.has(model));

/** The sets of two or more columns that may have rows in common. */
export const onSharedRows = <Column extends BenchmarkColumns[number]>(columns: readonly Column[]): Column[][] =>
  Object.values(Arr.groupBy(columns, ({ rows }) => String(rows))).filter(
    ([{ rows }, second]) => rows !== undefined && second !== undefined,
  );

/** Benchmarks on the same rows form one cluster. In a test over benchmarks, they are one observation. */
const clustersOf = (benchmarks: readonly BenchmarkColumns[]): number[] =>
  linkedByKeys(benchmarks.map((benchmark) => benchmark.flatMap(({ rows }) => rows ?? [])));

export const independentCount = (benchmarks: readonly BenchmarkColumns[]): number =>
  new Set(clustersOf(benchmarks)).size;

/** Each column with its share of the macro-average. */
const weighted = (benchmarks: readonly BenchmarkColumns[]): (BenchmarkColumns[number] & { weight: number })[] =>
  benchmarks.flatMap((benchmark) =>
    benchmark.map((column) => ({ ...column, weight: 1 / benchmark.length / benchmarks.length })),
  );

/**
 * The mean of independent statistics. Each half of its interval combines their halves as a root sum of squares (Zou's
 * MOVER method).
 */
const meanStatistic = (statistics: readonly Statistic[]): Statistic => {
  const value = meanOf(statistics.map((statistic) => statistic.value));
  const halfWidth = (side: 0 | 1): number => {
    const halfWidths = statistics.map((statistic) => (statistic.ci95?.[side] ?? Number.NaN) - statistic.value);
    return Math.sqrt(sumOf(halfWidths.map((length) => length * length))) / statistics.length;
  };
  return { value, ci95: statistics.every(({ ci95 }) => ci95) ? [value - halfWidth(0), value + halfWidth(1)] : null };
};

/** Student's t interval for the mean of values from 0 to 1, one for each benchmark. */
const intervalOverBenchmarks = (
  values: readonly number[],
  benchmarks: readonly BenchmarkColumns[],
): Interval | null => {
  const count = independentCount(benchmarks);
  if (count < MIN_BENCHMARKS_FOR_VARIANCE || new Set(values.map(roundForTies)).size === 1) return null;
  const variance =
    count < values.length
      ? varianceOfMean(totalsByCluster(values, clustersOf(benchmarks)))
      : sumOfSquares(values) / (count - 1) / count;
  const half = tCritical95(count - 1) * Math.sqrt(variance);
  return [Math.max(0, meanOf(values) - half), Math.min(1, meanOf(values) + half)];
};

const benchmarkScore = (model: string, benchmark: BenchmarkColumns): Statistic =>
  meanStatistic(benchmark.flatMap(({ modelScores }) => modelScores.get(model)?.scaled ?? []));

const intervalOnSharedRows = (model: string, benchmarks: readonly BenchmarkColumns[]): Interval | null =>
  intervalOfSum(
    weighted(benchmarks).flatMap(({ weight, rows, modelScores }) => {
      const { scaled, values } = modelScores.get(model) ?? {};
      return scaled ? [{ weight, rows, statistic: scaled, values }] : [];
    }),
  );

const macroAverage = (model: string, benchmarks: readonly BenchmarkColumns[]): Statistic | null => {
  if (benchmarks.length === 0 || !benchmarks.every((benchmark) => hasAllColumns(model, benchmark))) return null;
  const statistics = benchmarks.map((benchmark) => benchmarkScore(model, benchmark));
  const { value, ci95 } = meanStatistic(statistics);
  const overInstances = onSharedRows(benchmarks.flat()).length > 0 ? intervalOnSharedRows(model, benchmarks) : ci95;
  const scores = statistics.map((statistic) => statistic.value);
  const bounds = [...(overInstances ?? []), ...(intervalOverBenchmarks(scores, benchmarks) ?? [])];
  return { value, ci95: bounds.length > 0 ? [Math.min(...bounds), Math.max(...bounds)] : null };
};

const widthOf = ({ range }: MetricScale): number => (range ? range[1] - range[0] : 1);

/** The gap between two macro-averages, as one independent part for each set of rows. */
const gapsByRows = (first: string, second: string, benchmarks: readonly BenchmarkColumns[]): Gap[] =>
  Object.values(Arr.groupBy(weighted(benchmarks), ({ rows }) => String(rows))).map((columns) =>
    gapOnSharedRows(
      columns.map(({ weight, scale, gap, modelScores }) => ({
        weight: weight / widthOf(scale),
        gap: gap(first, second),
        sides: [modelScores.get(first)?.values, modelScores.get(second)?.values],
      })),
    ),
  );

/**
 * Two models count as different only if the difference would hold both on other instances and on other benchmarks like
 * these. So the larger of the two p-values is used.
 */
const pValueBetween = (first: string, second: string, benchmarks: readonly BenchmarkColumns[]): number => {
  const gaps = benchmarks.map((benchmark) =>
    summedGap(benchmark.map(({ gap, scale }) => scaledGap(gap(first, second), 1 / benchmark.length / widthOf(scale)))),
  );
  const independent = onSharedRows(benchmarks.flat()).length > 0 ? gapsByRows(first, second, benchmarks) : gaps;
  const overInstances = pValueOf(summedGap(independent));
  if (independentCount(benchmarks) < MIN_BENCHMARKS_FOR_VARIANCE) return overInstances;
  const means = gaps.map(({ mean }) => mean);
  return Math.max(overInstances, tTest(pairedGap(means, clustersOf(benchmarks))));
};

const meanWinRates = (models: readonly string[], benchmarks: readonly BenchmarkColumns[]): (Statistic | null)[] => {
  const rates = benchmarks.map((benchmark) =>
    winRates(
      models.map((model) => {
        if (!benchmark.every(({ rankedModels }) => rankedModels.includes(model))) return null;
        const signedScores = benchmark.map(({ modelScores }) => modelScores.get(model)?.signedScore ?? 0);
        return isScaled(benchmark) ? benchmarkScore(model, benchmark).value : meanOf(signedScores);
      }),
    ),
  );
  return models.map((_, index) => {
    const own = rates.flatMap((each) => each[index] ?? []);
    const rated = benchmarks.filter((_, at) => typeof rates[at]?.[index] === "number");
    return own.length > 0 ? { value: meanOf(own), ci95: intervalOverBenchmarks(own, rated) } : null;
  });
};

type Ranking = Pick<Standing, "model" | "macro_average" | "mean_win_rate" | "rank">;

/** The results are in the order of `models`. A model that lacks a benchmark gets no macro-average and no rank. */
export const rankModels = (models: readonly string[], benchmarks: readonly BenchmarkColumns[]): Ranking[] => {
  const averaged = benchmarks.filter(isScaled);
  const averages = new Map(models.map((model) => [model, macroAverage(model, averaged)]));
  const ranked = models.filter((model) => averages.get(model) && averaged[0]?.[0]?.rankedModels.includes(model));
  const ranks = ranksOf(
    ranked.length > 1 ? ranked : [],
    (model) => averages.get(model)?.value ?? 0,
    (better, worse) => pValueBetween(better, worse, averaged),
  );
  const rates = meanWinRates(models, benchmarks);
  return models.map((model, index) => ({
    model,
    macro_average: averages.get(model) ?? null,
    mean_win_rate: rates[index] ?? null,
    rank: ranks.get(model) ?? null,
  }));
};
