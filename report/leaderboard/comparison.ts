// Compares the models in one column on one metric: each model's score, and the difference between each pair of models.
import * as Effect from "effect/Effect";
import { getOrCreate } from "../../base/collections.ts";
import { Z_95 } from "../../base/statistics/distributions.ts";
import { type Gap, pairedGap, pValueOf, scaledGap } from "../../base/statistics/gap.ts";
import { ranksOf } from "../../base/statistics/ranks.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { observationsOf } from "../../manifests/audit/values.ts";
import { sampleNodeOf } from "../../manifests/cited.ts";
import { type ColumnGroup, isRanked, type LeaderboardResult } from "./columns.ts";
import type { Rank, ScoreSummary, Statistic } from "./leaderboard.ts";
import { type MetricScale, scaled, scaleOf } from "./scale.ts";
import { haveSameIds, type Values } from "./shared-rows.ts";

export interface ModelScore {
  /** The score, negated if lower is better, so that a higher value is always better. */
  readonly signedScore: number;
  readonly scaled: Statistic | null;
  readonly result: LeaderboardResult;
  /** Undefined if the store lacks them, or if nothing needs them. */
  readonly values: Values | undefined;
}

export interface MetricComparison {
  readonly group: ColumnGroup;
  readonly rows: ColumnGroup["rows"];
  readonly metric: string;
  readonly scale: MetricScale;
  /** The complete results that have the metric, by model. Baselines are included. */
  readonly modelScores: ReadonlyMap<string, ModelScore>;
  /** The models that are ranked. */
  readonly rankedModels: readonly string[];
  /** The first model's signed score minus the second's, with what a significance test needs. */
  readonly gap: (first: string, second: string) => Gap;
  /** Whether every pair of models was compared instance by instance. */
  readonly isPaired: boolean;
}

const UNTESTABLE: Omit<Gap, "mean"> = { variance: 0, df: 0, differing: Number.NEGATIVE_INFINITY };

/**
 * Estimates the gap from the two confidence intervals, for when per-instance values cannot be paired. An interval may
 * be asymmetric, so its longer half is used.
 */
const unpairedGap = (scores: readonly (ScoreSummary | undefined)[], mean: number): Gap => {
  let [variance, n] = [0, Number.POSITIVE_INFINITY];
  for (const score of scores) {
    if (!score?.ci95 || score.mean === null) return { mean, ...UNTESTABLE };
    const error = Math.max(score.mean - score.ci95[0], score.ci95[1] - score.mean) / Z_95;
    variance += error * error;
    n = Math.min(n, score.n);
  }
  return { mean, variance, df: Math.max(1, n - 1), differing: n };
};

const arePaired = (first: ModelScore, second: ModelScore): boolean =>
  haveSameIds(first.values?.observations ?? [], second.values?.observations ?? []);

/** The first signed score minus the second. The two results must be on the same instances. */
export const gapBetween = (first: ModelScore, second: ModelScore, metric: string): Gap => {
  if (!arePaired(first, second))
    return unpairedGap(
      [first, second].map(({ result }) => result.manifest.scores[metric]),
      first.signedScore - second.signedScore,
    );
  const [own = [], other = []] = [first.values?.observations, second.values?.observations];
  return pairedGap(
    own.map(({ value }, at) => value - (other[at]?.value ?? 0)),
    own.map(({ cluster }) => cluster),
  );
};

const signedValuesOf = (
  { manifest }: LeaderboardResult,
  metric: string,
  { sign }: MetricScale,
): Effect.Effect<Values, AuditError, Blobs> =>
  Effect.map(observationsOf(manifest, metric), (observations) => ({
    sample: sampleNodeOf(manifest)?.output.digest ?? "",
    observations: observations.map((each) => ({ ...each, value: sign * each.value })),
  }));

/** `sharesRows` says whether another column may have the same rows. Even a lone result's values are then needed. */
export const compareModels = (
  group: ColumnGroup,
  metric: string,
  sharesRows: boolean,
): Effect.Effect<MetricComparison, AuditError, Blobs> =>
  Effect.gen(function* () {
    const resultWithMetric =
      group.results.find(({ manifest }) => Object.hasOwn(manifest.scores, metric)) ?? group.results[0];
    const scale = scaleOf(resultWithMetric.manifest, metric);
    const needsValues = scale.sign !== 0 && (sharesRows || group.results.filter(isRanked).length > 1);
    const modelScores = new Map<string, ModelScore>();
    for (const result of group.results) {
      const { scores, status, model } = result.manifest;
      const score = scores[metric];
      if (status !== "complete" || typeof score?.mean !== "number" || score.missing > 0) continue;
      const values = needsValues && result.cited.values ? yield* signedValuesOf(result, metric, scale) : undefined;
      modelScores.set(model.name, {
        signedScore: scale.sign * score.mean,
        scaled: scaled(score, scale),
        result,
        values,
      });
    }
    const ranked = [...modelScores].filter(([, { result }]) => scale.sign !== 0 && isRanked(result));

    let isPaired = true;
    const gaps = new Map<string, Map<string, Gap>>();
    for (const [index, [first, a]] of ranked.entries()) {
      for (const [second, b] of ranked.slice(index + 1)) {
        const gap = gapBetween(a, b, metric);
        isPaired &&= arePaired(a, b);
        getOrCreate(gaps, first, () => new Map()).set(second, gap);
        getOrCreate(gaps, second, () => new Map()).set(first, scaledGap(gap, -1));
      }
    }
    const gap = (first: string, second: string): Gap => gaps.get(first)?.get(second) ?? { mean: 0, ...UNTESTABLE };
    return {
      group,
      rows: group.rows,
      metric,
      scale,
      modelScores,
      rankedModels: ranked.map(([model]) => model),
      gap,
      isPaired,
    };
  });

/** Ranks the models. The map is empty if fewer than two can be ranked. */
export const ranksIn = ({ rankedModels, modelScores, gap }: MetricComparison): Map<string, Rank> =>
  ranksOf(
    rankedModels.length > 1 ? rankedModels : [],
    (model) => modelScores.get(model)?.signedScore ?? 0,
    (better, worse) => pValueOf(gap(better, worse)),
  );
