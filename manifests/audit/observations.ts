// A result's values of one metric, as statistics take them.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { DERIVATIONS } from "../../stages/summarize/derivations.ts";
import type { Manifest } from "../manifest.ts";
import type { AuditError } from "./outputs.ts";
import { clustersOf, valuesOf } from "./values.ts";

export interface Observation {
  readonly id: string;
  /** The mean of its trials, as in the score. */
  readonly value: number;
  /** Instances with one number are not independent. Without `cluster_by`, each has its own. */
  readonly cluster: number;
}

/** One for each instance that has a value, in the instances' order. */
export const observationsOf = (manifest: Manifest, metric: string): Effect.Effect<Observation[], AuditError, Blobs> =>
  Effect.zipWith(valuesOf(manifest), clustersOf(manifest), (table, clusters) =>
    [...table].flatMap(([id, trials], index) => {
      const values = trials.map((trial) => trial[metric]);
      const cluster = clusters.get(id) ?? index;
      return values.every((value) => typeof value === "number") ? [{ id, value: meanOf(values), cluster }] : [];
    }),
  );

/** Why a metric can't be taken instance by instance in a result, if it can't. */
export const unfitMetric = ({ name, metrics, confusion }: Manifest, metric: string): InputError | undefined => {
  const ofWholeRun = [...DERIVATIONS.flatMap((each) => each.metrics), ...(confusion ? ["macro_f1", "micro_f1"] : [])];
  const fitting = metrics.filter((each) => !ofWholeRun.includes(each));
  if (fitting.includes(metric)) return undefined;
  return metrics.includes(metric)
    ? inputError(
        {},
        `${metric} is a figure of a whole run, with no value per instance.`,
        `Give --metric, one of: ${fitting.join(", ")}.`,
      )
    : inputError({}, `${name} has no metric ${quoted(metric)}.`, suggestion(metric, fitting));
};
