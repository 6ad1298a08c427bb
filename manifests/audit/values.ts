// Reads a result's per-instance values, and computes its scores from them again. The values are only numbers, so even a
// bundle without text has them.

import * as Effect from "effect/Effect";
import { checkFailed, type InputError, inputError } from "../../base/errors.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import { allSound, type Blob, type Blobs } from "../../cache/blobs.ts";
import { measuresOf } from "../../stages/classes.ts";
import { extractionScores, scoredField } from "../../stages/extraction.ts";
import { ANY_NUMBER, ATTACHED_STAGE } from "../../stages/metric/attached.ts";
import { classesStage } from "../../stages/metric/classes.ts";
import { absentFrom, columnsOf } from "../../stages/metric/columns.ts";
import { extractionStage } from "../../stages/metric/extraction.ts";
import { JURY_SCORE, juryMetrics, juryStage, PAIRWISE_METRICS } from "../../stages/metric/jury.ts";
import { PLUGIN_PREFIX, PLUGIN_STAGE } from "../../stages/metric/plugin.ts";
import { BUILT_IN_METRICS } from "../../stages/metric/registry.ts";
import { summac } from "../../stages/metric/summac.ts";
import {
  measuredIn,
  PERTURBATIONS_STAGE,
  perturbationColumns,
  stabilityScoreKind,
  TRIALS_STAGE,
  trialColumns,
} from "../../stages/perturbation.ts";
import { attachedNode, type TrialValues } from "../../stages/records.ts";
import { DERIVATIONS } from "../../stages/summarize/derivations.ts";
import type { ColumnsByNode, Scores } from "../../stages/summarize/scoreboard.ts";
import { summarize } from "../../stages/summarize/summarize.ts";
import { hasCorrected } from "../../stages/yes-no.ts";
import { nodesOf } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import { confusionMatchesAccuracy } from "./claims.ts";
import { type AuditError, visitOutput } from "./outputs.ts";

/** Maps each instance's id to its trials, and each trial holds every metric's value. It is in the instances' order. */
export type ValueTable = ReadonlyMap<string, readonly TrialValues[]>;

/**
 * An instance's value is the mean of the trials that the metric applies to, as in the score. It is null if there are
 * none, or if any trial lacks its value.
 */
export const instanceValue = (trials: readonly TrialValues[], metric: string): number | null => {
  const values = trials.map((trial) => trial[metric]);
  const numbers = values.filter((value) => typeof value === "number");
  return numbers.length > 0 && !values.includes(undefined) ? meanOf(numbers) : null;
};

export const valuesOf = (manifest: Manifest): Effect.Effect<ValueTable, AuditError, Blobs> =>
  Effect.gen(function* () {
    const table = new Map<string, TrialValues[]>();
    for (const node of nodesOf(manifest, "values")) {
      yield* visitOutput(manifest, node, "values", ({ id, trials }) => {
        table.set(
          id,
          trials.map((values, trial) => ({ ...table.get(id)?.[trial], ...values })),
        );
      });
    }
    if (table.size !== manifest.sample.instances)
      return yield* checkFailed(
        `There are values for ${table.size} instances, and the manifest says ${manifest.sample.instances}.`,
      );
    return table;
  });

/**
 * The metrics that Titer computed. The name is not enough to tell, since an attached metric may have a built-in one's
 * name.
 */
const computedIn = ({ metrics, attached, stability }: Manifest): string[] =>
  metrics.filter((name) => !stabilityScoreKind(stability, name) && !attached?.some(({ metric }) => metric === name));

/** The metrics and the range of a metric node, or `undefined` if this release does not know its stage. */
const familyAt = (manifest: Manifest, node: string, stage: string): ColumnsByNode[string] | undefined => {
  const { jury, plugins, sample, attached, classes } = manifest;
  const attachedMetric = attached?.find(({ metric }) => stage === ATTACHED_STAGE && node === attachedNode(metric));
  if (attachedMetric) return { metrics: [attachedMetric.metric], range: attachedMetric.range ?? ANY_NUMBER };
  if (stage === classesStage.name && classes) return { metrics: measuresOf(classes), range: [0, 1], classes };
  if (stage === extractionStage.name)
    return {
      metrics: extractionScores(computedIn(manifest).flatMap((name) => scoredField(name) ?? [])),
      range: [0, 1],
    };
  if (stage === juryStage.name && jury)
    return {
      metrics: jury.compares
        ? PAIRWISE_METRICS
        : juryMetrics(jury.metric ?? JURY_SCORE, jury.dimensions ?? [], hasCorrected(jury.yes_no)),
      range: jury.scale,
      clips: jury.checklist === true,
    };
  const plugin = plugins?.find(({ kind, name }) => kind === "metric" && node === `metric ${PLUGIN_PREFIX}${name}`);
  if (stage === PLUGIN_STAGE && plugin?.range) return { metrics: [PLUGIN_PREFIX + plugin.name], range: plugin.range };
  const known = [...BUILT_IN_METRICS, ...(manifest.summac ? [summac] : [])].find(
    ({ name }) => stage === `metric/${name}`,
  );
  return known && columnsOf(known, computedIn(manifest), sample.completions);
};

/** As `familyAt`, for the scores under perturbations and across trials. They take the range of a metric in `earlier`. */
const stabilityAt = (
  { stability }: Manifest,
  stage: string,
  earlier: ColumnsByNode,
): ColumnsByNode[string] | undefined => {
  const columns = stability && Object.values(earlier).find(({ metrics }) => metrics.includes(stability.metric));
  if (!columns) return undefined;
  const measured = measuredIn(columns, stability.metric);
  if (stage === TRIALS_STAGE) return trialColumns(measured);
  const labels = stability.perturbations.map(({ label }) => label);
  return stage === PERTURBATIONS_STAGE ? perturbationColumns(measured, labels) : undefined;
};

/** Maps each instance's id to its cluster. The map is empty if the benchmark has no clusters. */
export const clustersOf = (manifest: Manifest): Effect.Effect<ReadonlyMap<string, number>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const clusters = new Map<string, number>();
    for (const node of nodesOf(manifest, "clusters"))
      yield* visitOutput(manifest, node, "clusters", ({ id, cluster }) => clusters.set(id, cluster));
    return clusters;
  });

/** The outputs that the scores are computed from, by the label of their node. */
export const summaryInputsOf = (manifest: Manifest): Record<string, Blob> =>
  Object.fromEntries(
    [...nodesOf(manifest, "values"), ...nodesOf(manifest, "clusters")].map(({ node, output }) => [node, output]),
  );

export const requireValues = (manifest: Manifest): Effect.Effect<void, InputError | AuditError, Blobs> =>
  Effect.flatMap(allSound(Object.values(summaryInputsOf(manifest))), (isStored) =>
    isStored
      ? Effect.void
      : inputError(
          {},
          `this store lacks the per-instance values of ${manifest.name}.`,
          "Point TITER_STORE at the store that made it, or import its bundle.",
        ),
  );

/**
 * Rebuilds the configuration that the summarize stage needs for `summaryInputsOf`. That stage trusts its inputs, so
 * this also reads them once to validate them.
 */
export const familiesOf = (manifest: Manifest): Effect.Effect<ColumnsByNode, AuditError, Blobs> =>
  Effect.gen(function* () {
    const table = yield* valuesOf(manifest);
    yield* clustersOf(manifest);
    const families: Record<string, ColumnsByNode[string]> = {};
    for (const { node, stage } of nodesOf(manifest, "values")) {
      const family = familyAt(manifest, node, stage) ?? stabilityAt(manifest, stage, families);
      if (family === undefined)
        return yield* checkFailed(`This release doesn't know the stage ${stage}. Upgrade Titer to check it.`);
      // This release may have more metrics in the family than the release that wrote the result.
      const wasComputed = (metric: string): boolean =>
        manifest.metrics.includes(metric) ||
        [...table.values()].some((trials) => trials.some((trial) => metric in trial));
      families[node] = { ...family, metrics: family.metrics.filter(wasComputed) };
    }
    return families;
  });

/** Computes the scores from the per-instance values. Returns them with the digest of the output that holds them. */
export const rescore = (manifest: Manifest): Effect.Effect<{ scores: Scores; digest: string }, AuditError, Blobs> =>
  Effect.gen(function* () {
    const families = yield* familiesOf(manifest);
    if (!confusionMatchesAccuracy(manifest))
      return yield* checkFailed("Its confusion matrix doesn't fit its accuracy.");
    const { facts, output } = yield* summarize.run(
      { families, confusion: manifest.confusion?.counts ?? null, absent: absentFrom(families, computedIn(manifest)) },
      summaryInputsOf(manifest),
      Effect.void,
    );
    return { scores: facts, digest: output.digest };
  });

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

/** Returns an error if the result has no per-instance values that the metric can be computed from. */
export const perInstanceMetricError = ({ name, metrics }: Manifest, metric: string): InputError | undefined => {
  const runLevelMetrics = DERIVATIONS.flatMap((each) => each.metrics);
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
