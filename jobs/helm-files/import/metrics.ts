// Decides which of a HELM run's metrics Titer computes again, and which it attaches with the values that HELM recorded.

import * as Arr from "effect/Array";
import { HELM_ID } from "../../../base/formats/columns.ts";
import type { JsonObject } from "../../../base/json.ts";
import { ATTACHED_NAME } from "../../../benchmarks/attached.ts";
import type { MetricEntry } from "../../../benchmarks/schema/benchmark-file.ts";
import { metricsOf } from "../../../stages/metric/kinds/reference.ts";
import { PLUGIN_PREFIX } from "../../../stages/metric/plugin.ts";
import { builtInMetricOf } from "../../../stages/metric/registry.ts";
import type { RecordedJury } from "./jury.ts";
import type { RunPart } from "./parts.ts";
import type { HelmRun } from "./read-folder.ts";
import type { ImportedRows } from "./rows.ts";

export const SCORES_FILE = "scores.jsonl";

/**
 * The prompts that HELM sent to the judges are kept in the rows. This template serves only to give each recorded
 * verdict its own request key.
 */
const PLACEHOLDER_PROMPT = "{QUESTION}\n{RESPONSE}\n{GOLD_RESPONSE}";

/** These are attached, because computing them again would need the encoder's weights. */
const NEEDS_ENCODER = /^BERTScore-/;

const FROM_LOGPROBS = /^(logprob|max_prob|perplexity|bits_per_byte|logprob_per_byte)$|^(platt|ece|selective|acc_at)_/;

/** Titer writes these in its own exports, and derives them again from the trials. */
const FROM_TRIALS = /^trial_disagreement$|\.worst_of_k$/;

const isComputable = (metric: string, { hasReferences, hasInput }: ImportedRows): boolean => {
  const family = builtInMetricOf(metric);
  if (!family?.metrics.includes(metric) || !hasReferences || NEEDS_ENCODER.test(metric)) return false;
  return family.kind === "instance"
    ? hasInput && !family.fields?.length && !family.needsSource
    : family.kind === "reference";
};

/** A judge's name gets a prefix, because its label could be the same as the model's name. */
export const judgeName = (label: string): string => `helm/${label}`;

const juryEntry = (jury: RecordedJury, recorded: readonly string[]): MetricEntry => ({
  name: "jury_score",
  reported_as: jury.metric,
  prompt: PLACEHOLDER_PROMPT,
  criteria: jury.criteria,
  ...(recorded.some((name) => jury.criteria.some((criterion) => name === `${jury.metric}.${criterion}`)) && {
    dimensions: jury.criteria,
  }),
  judges: Arr.map(jury.judges, (label) => ({ name: judgeName(label) })),
  scale: jury.scale,
  quorum: jury.quorum,
});

export const nameOf = ({ name, reported_as }: MetricEntry): string => reported_as ?? name;

/** A plug-in metric's prefix is changed, because that prefix would imply that the plug-in's code ran here. */
const attachedName = (metric: string): string =>
  metric.startsWith(PLUGIN_PREFIX) ? metric.replace(".", "_") : metric.replace(/[^\w.@=+-]+/g, "_");

export interface ImportedMetrics {
  /** The jury's metric comes first, then the computed metrics, and then the attached ones. */
  readonly entries: readonly MetricEntry[];
  /** The lines of the file that holds the attached values. */
  readonly scores: readonly JsonObject[];
  /** HELM's statistics for the whole run that cannot be imported, because they have no per-instance values. */
  readonly leftOut: readonly (readonly [string, number])[];
}

export const importedMetrics = (
  { spec }: HelmRun,
  { byInstance, helmMeans }: RunPart,
  rows: ImportedRows,
  jury: RecordedJury | undefined,
  completions: number,
): ImportedMetrics => {
  const recorded = [...new Set(byInstance.flat().flatMap(({ stats }) => [...stats.keys()]))];
  const requested = spec.metric_specs.flatMap(({ args }) => (Array.isArray(args?.names) ? args.names.map(String) : []));
  const computed = [...new Set([...requested, ...helmMeans.keys(), ...recorded])].filter((name) =>
    isComputable(name, rows),
  );
  const reported = new Set(
    computed.flatMap((name) => builtInMetricOf(name) ?? []).flatMap((family) => metricsOf(family, completions)),
  );
  const isDerived = (name: string): boolean =>
    reported.has(name) || FROM_TRIALS.test(name) || name === jury?.metric || name.startsWith(`${jury?.metric}.`);
  // If a server gave no log-probabilities, HELM records 0. The metrics that it derives from those mean nothing.
  const hasLogprobs = byInstance.flat().some(({ stats }) => stats.get("logprob"));
  const isWanted = (name: string): boolean => !isDerived(name) && (hasLogprobs || !FROM_LOGPROBS.test(name));
  const attached = recorded.filter((name) => isWanted(name) && ATTACHED_NAME.test(attachedName(name)));

  const source = `HELM's run of ${spec.adapter_spec.model}`;
  const attachedEntry = (metric: string): MetricEntry => {
    const range = builtInMetricOf(metric)?.range;
    const fits = (value: number | undefined): boolean =>
      value === undefined || (range !== undefined && value >= range[0] && value <= range[1]);
    const isInRange = range?.every(Number.isFinite) && byInstance.flat().every(({ stats }) => fits(stats.get(metric)));
    return {
      name: attachedName(metric),
      attached: { file: SCORES_FILE, source, ...(range && isInRange && { range }) },
    };
  };
  return {
    entries: [
      ...(jury ? [juryEntry(jury, recorded)] : []),
      ...computed.map((name) => ({ name })),
      ...attached.map(attachedEntry),
    ],
    scores: byInstance.flatMap((trials) =>
      trials.map(({ state, reply, stats }, trial) => ({
        ...Object.fromEntries(attached.map((name) => [attachedName(name), stats.get(name) ?? ""])),
        model: spec.adapter_spec.model,
        [HELM_ID]: state.instance.id,
        trial,
        reply: reply?.text ?? "",
      })),
    ),
    leftOut: [...helmMeans].filter(([name]) => isWanted(name) && !attached.includes(name) && name !== "num_instances"),
  };
};
