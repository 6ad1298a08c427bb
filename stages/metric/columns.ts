// Which scores each metric's node holds in a run. The graph and an audit both use this, because they must agree.

import type { Columns } from "../records.ts";
import { match } from "./built-in/match.ts";
import { metricsOf } from "./kinds/reference.ts";
import { whyUnavailable } from "./listing.ts";
import type { Metric } from "./metric.ts";
import { builtInMetricOf, depthOf } from "./registry.ts";

/** The k of each `score@k` that was asked for by name, apart from the one that `completions` brings anyway. */
export const depthsFor = (metric: Metric, asked: readonly string[], completions: number): number[] =>
  metric === match
    ? [...new Set(asked.flatMap((name) => depthOf(name) ?? []))]
        .filter((depth) => completions === 1 || depth !== completions)
        .sort((a, b) => a - b)
    : [];

const ownRanges = ({ scores }: Metric): Pick<Columns, "ranges"> => {
  const ranges = Object.entries(scores).flatMap(([name, score]) =>
    typeof score === "object" && score.range ? [[name, score.range] as const] : [],
  );
  return ranges.length > 0 ? { ranges: Object.fromEntries(ranges) } : {};
};

export const columnsOf = (metric: Metric, asked: readonly string[], completions: number): Columns => {
  const { metrics, range } = metric;
  const atDepths = depthsFor(metric, asked, completions).flatMap((depth) => metrics.map((name) => `${name}@${depth}`));
  // A call is measured once, however many completions it has.
  const names = metric.kind === "call" ? metrics : [...metricsOf(metric, completions), ...atDepths];
  return { metrics: names, range, ...ownRanges(metric) };
};

/** The scores that were asked for and that no node gives. They are still reported, with no mean. */
export const absentFrom = (nodes: Readonly<Record<string, Columns>>, asked: readonly string[]): string[] =>
  asked
    .filter((name) => !builtInMetricOf(name) && whyUnavailable(name))
    .filter((name) => !Object.values(nodes).some(({ metrics }) => metrics.includes(name)))
    .sort();
