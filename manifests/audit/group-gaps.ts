// Tests the gap between each pair of groups. It uses the groups' own intervals, which allow for clusters and trials.
import { Z_95 } from "../../base/statistics/distributions.ts";
import { fisherExact } from "../../base/statistics/fisher.ts";
import { tTest } from "../../base/statistics/gap.ts";
import type { Interval } from "../../base/statistics/moments.ts";
import { SIGNIFICANCE_LEVEL } from "../../base/statistics/paired-test.ts";
import { holmAdjusted } from "../../base/statistics/ranks.ts";
import { splitMeasure } from "../../stages/classes.ts";
import type { Group } from "../../stages/summarize/groups.ts";
import type { Score } from "../../stages/summarize/score.ts";

export interface GroupGap {
  readonly field: string;
  readonly metric: string;
  /** The values of the two groups. */
  readonly higher: string;
  readonly lower: string;
  readonly difference: number;
  readonly ci95: Interval;
  readonly test: "fisher" | "mover";
  readonly p_value: number;
  /** After Holm's correction for all the pairs of this field and metric. */
  readonly adjusted_p_value: number;
  readonly distinguishable: boolean;
}

/** A column with more values than this is an id or free text, and its pairs are too many to test. */
export const MAX_TESTED_GROUPS = 30;

/** With this many degrees of freedom, Student's t is the normal distribution to six digits. */
const NORMAL_DF = 1e7;

type Estimate = Score & { readonly value: string; readonly mean: number; readonly ci95: Interval };

const marksOf = ({ mean, n }: Estimate): number[] =>
  Array.from({ length: n }, (_, index) => Number(index < Math.round(mean * n)));

/** The smallest p-value that shuffling instances or clusters between the two groups could give. */
const smallestP = (one: Estimate, other: Estimate): number => {
  const [a, b] = [one.clusters ?? one.n, other.clusters ?? other.n];
  let p = 2;
  for (let drawn = 1; drawn <= a; drawn++) p *= drawn / (b + drawn);
  return p;
};

/** The interval is Zou and Donner's MOVER, which for two Wilson intervals is Newcombe's. */
const gapOf = (
  metric: string,
  high: Estimate,
  low: Estimate,
): Pick<GroupGap, "difference" | "ci95" | "test" | "p_value"> => {
  const difference = high.mean - low.mean;
  const below = Math.hypot(high.mean - high.ci95[0], low.ci95[1] - low.mean);
  const above = Math.hypot(high.ci95[1] - high.mean, low.mean - low.ci95[0]);
  const ci95: Interval = [difference - below, difference + above];
  // F1 has a Wilson interval too, but it is not a count of right answers over n.
  if (high.interval === "wilson" && low.interval === "wilson" && splitMeasure(metric).measure !== "f1")
    return { difference, ci95, test: "fisher", p_value: fisherExact(marksOf(high), marksOf(low)) };
  const p = tTest({ mean: difference, variance: (below / Z_95) ** 2, df: NORMAL_DF, differing: 0 });
  return { difference, ci95, test: "mover", p_value: Math.min(1, Math.max(p, smallestP(high, low))) };
};

/** `groups` are those of one field. A group with no interval is left out. The widest gap comes first. */
export const gapsBetween = (groups: readonly Group[], metric: string): GroupGap[] => {
  if (groups.length > MAX_TESTED_GROUPS) return [];
  const estimates = groups
    .flatMap(({ value, scores: { [metric]: score } }): Estimate[] =>
      score?.ci95 && score.mean !== null ? [{ ...score, value, mean: score.mean, ci95: score.ci95 }] : [],
    )
    .sort((a, b) => b.mean - a.mean);
  const field = groups[0]?.field ?? "";
  const gaps = estimates.flatMap((high, index) =>
    estimates
      .slice(index + 1)
      .map((low) => ({ field, metric, higher: high.value, lower: low.value, ...gapOf(metric, high, low) })),
  );
  const adjusted = holmAdjusted(gaps.map(({ p_value }) => p_value));
  return gaps
    .map((gap, index) => {
      const adjusted_p_value = adjusted[index] ?? 1;
      return { ...gap, adjusted_p_value, distinguishable: adjusted_p_value < SIGNIFICANCE_LEVEL };
    })
    .sort((a, b) => b.difference - a.difference);
};
