// A result's values of one metric, as statistics take them.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { DERIVATIONS } from "../../stages/summarize/derivations.ts";
import type { Manifest } from "../manifest.ts";
import type { AuditError } from "./outputs.ts";
import { clustersOf, instanceValue, valuesOf } from "./values.ts";

/** One instance's value of one metric, in the form that the statistical tests take. */
export interface Observation {
  readonly id: string;
  readonly value: number;
  /** Instances in the same cluster are not independent. Without `cluster_by`, each instance is its own cluster. */
  readonly cluster: number;
}

/** Returns an observation for each instance that has a value, in the instances' order. */
export const observationsOf = (manifest: Manifest, metric: string): Effect.Effect<Observation[], AuditError, Blobs> =>
  Effect.zipWith(valuesOf(manifest), clustersOf(manifest), (table, clusters) =>
    [...table].flatMap(([id, trials], index) => {
      const value = instanceValue(trials, metric);
      return value === null ? [] : [{ id, value, cluster: clusters.get(id) ?? index }];
    }),
  );

/** Returns an error if the result has no per-instance values of the metric. */
export const unfitMetric = ({ name, metrics, confusion }: Manifest, metric: string): InputError | undefined => {
  const runLevelMetrics = [
    ...DERIVATIONS.flatMap((each) => each.metrics),
    ...(confusion ? ["macro_f1", "micro_f1"] : []),
  ];
  const perInstanceMetrics = metrics.filter((each) => !runLevelMetrics.includes(each));
  if (perInstanceMetrics.includes(metric)) return undefined;
  return metrics.includes(metric)
    ? inputError(
        {},
        `${metric} is a figure of a whole run, with no value per instance.`,
        `Give --metric, one of: ${perInstanceMetrics.join(", ")}.`,
      )
    : inputError({}, `${name} has no metric ${quoted(metric)}.`, suggestion(metric, perInstanceMetrics));
};
