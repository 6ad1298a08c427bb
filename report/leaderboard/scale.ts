// A metric's range and direction, and how its scores are rescaled to run from 0 to 1.

import type { Manifest } from "../../manifests/manifest.ts";
import { dependsOnPositive, measuresOf, splitMeasure } from "../../stages/classes.ts";
import { FIELD_MATCH, isExtractionScore } from "../../stages/extraction.ts";
import { JURY_SCORE } from "../../stages/metric/jury.ts";
import { METRICS } from "../../stages/metric/listing.ts";
import type { MetricDescription } from "../../stages/metric/metric.ts";
import { PLUGIN_PREFIX } from "../../stages/metric/plugin.ts";
import { depthOf } from "../../stages/metric/registry.ts";
import { stabilityScoreKind } from "../../stages/perturbation.ts";
import type { Interval, ScoreSummary, Statistic } from "./leaderboard.ts";

export interface MetricScale {
  readonly range: Interval | null;
  /** 1 where higher is better, −1 where lower is, and 0 where neither is. */
  readonly sign: number;
}

const SIGNS: Readonly<Record<MetricDescription["direction"], number>> = { higher: 1, lower: -1, neither: 0 };

/** The name under which a metric is listed, or `undefined` if a user's own metric has a clinical measure's name. */
const listedName = (metric: string, { classes, task }: Manifest): string | undefined => {
  if (isExtractionScore(metric)) return task === "extraction" ? FIELD_MATCH : undefined;
  if (classes && measuresOf(classes).includes(metric)) return splitMeasure(metric).measure;
  if (dependsOnPositive(metric)) return undefined;
  return depthOf(metric) ? "exact_match" : metric;
};

export const scaleOf = (manifest: Manifest, metric: string): MetricScale => {
  const { jury, plugins, attached, stability } = manifest;
  const kind = stabilityScoreKind(stability, metric);
  if (kind === "flips") return { range: [0, 1], sign: -1 };
  if (kind && stability) return { ...scaleOf(manifest, stability.metric), ...(kind === "change" && { range: null }) };
  const judged = jury?.metric ?? JURY_SCORE;
  const isCorrected = jury?.yes_no && metric === `${judged}_corrected`;
  if (jury && (metric === judged || metric.startsWith(`${judged}.`) || isCorrected))
    return { range: jury.scale, sign: 1 };
  const listed = listedName(metric, manifest);
  const known = METRICS.find(({ name }) => name === listed);
  const [low, high] =
    attached?.find((each) => each.metric === metric)?.range ??
    plugins?.find(({ kind, name }) => kind === "metric" && PLUGIN_PREFIX + name === metric)?.range ??
    known?.range ??
    [];
  const isBounded = typeof low === "number" && typeof high === "number" && low < high && high - low < 1e300;
  return { range: isBounded ? [low, high] : null, sign: SIGNS[known?.direction ?? "higher"] };
};

export const scaled = ({ mean, ci95 }: ScoreSummary, { range, sign }: MetricScale): Statistic | null => {
  if (mean === null || range === null || sign === 0) return null;
  const [low, high] = range;
  const map = (score: number): number => (sign > 0 ? score - low : high - score) / (high - low);
  const bounds = ci95?.map(map);
  return { value: map(mean), ci95: bounds ? [Math.min(...bounds), Math.max(...bounds)] : null };
};

/** The rescaling formula, such as "(s − 1) / 4". Null if the score needs no rescaling or cannot be rescaled. */
export const rescalingOf = ({ range, sign }: MetricScale): string | null => {
  if (range === null || sign === 0) return null;
  const [low, high] = range;
  const fromLow = low === 0 ? "s" : `s ${low > 0 ? "−" : "+"} ${Math.abs(low)}`;
  const top = sign > 0 ? fromLow : `${high} − s`;
  if (high - low === 1) return top === "s" ? null : top;
  return `${top === "s" ? top : `(${top})`} / ${high - low}`;
};
