// For the parts of the graph that follow the main metric alone: drift, perturbations and repeated trials.
import { isPooled } from "../classes.ts";
import type { ValuesNode } from "../records.ts";
import type { RunSpec } from "../run-spec.ts";
import { hasCorrected } from "../yes-no.ts";
import { juryMetrics } from "./jury.ts";
import { PLUGIN_PREFIX } from "./plugin.ts";
import { builtInMetricOf } from "./registry.ts";

/** Leaves out every other metric, and each participant that only they need, so that no call is made for them. */
export const withOnly = (spec: RunSpec, metric: string | undefined): RunSpec => {
  const { benchmark, participants, plugged } = spec;
  const { jury } = benchmark;
  const builtIn = metric === undefined ? undefined : builtInMetricOf(metric);
  const isAttached = benchmark.attached.some((each) => each.metric === metric);
  const isNeeded = {
    model: true,
    simulated: true,
    tool: true,
    judge:
      jury !== undefined &&
      juryMetrics(jury.metric, jury.dimensions, hasCorrected(jury.yesNo)).some((name) => name === metric),
    moderator: builtIn?.kind === "call" && builtIn.needsModerator,
  };
  return {
    ...spec,
    benchmark: { ...benchmark, jury: isNeeded.judge ? jury : undefined, attached: [] },
    participants: participants.filter(({ role }) => isNeeded[role]),
    metrics: metric !== undefined && (builtIn || spec.metrics.includes(metric)) && !isAttached ? [metric] : [],
    plugged: plugged.filter(({ name }) => PLUGIN_PREFIX + name === metric),
  };
};

/**
 * Finds the values that stand for the main metric in each instance. A figure of a whole run, such as F1, has none, so
 * the first score that it is derived from is used. For a clinical measure such as PPV, that is whether the reply's
 * labels are right.
 */
export const mainValuesIn = (
  values: readonly ValuesNode[],
  main: string,
): (ValuesNode & { readonly metric: string }) | undefined => {
  const labelsRight = values.some(({ classes, metrics }) => classes && metrics.includes(main))
    ? ["accuracy", "set_match"]
    : [];
  return [main, ...(builtInMetricOf(main)?.metrics ?? []), ...labelsRight].flatMap((metric) =>
    values
      .filter(({ metrics, classes }) => metrics.includes(metric) && !(classes && isPooled(metric)))
      .map((found) => ({ ...found, metric })),
  )[0];
};
