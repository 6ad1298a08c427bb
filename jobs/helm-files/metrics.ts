// Which of a HELM run's metrics are computed again, and which are attached as HELM recorded them.
import * as Arr from "effect/Array";
import type { JsonObject } from "../../base/json.ts";
import { ATTACHED_NAME } from "../../benchmarks/attached.ts";
import type { MetricEntry } from "../../benchmarks/schema/metric-entry.ts";
import { familyOf } from "../../stages/metric/families.ts";
import { PLUGIN_PREFIX } from "../../stages/metric/plugged.ts";
import { metricsOf } from "../../stages/metric/reference.ts";
import type { Part } from "./parts.ts";
import type { HelmRun } from "./read-folder.ts";
import type { RecordedJury } from "./recorded-jury.ts";
import { HELM_ID, type Rows } from "./rows.ts";

export const SCORES_FILE = "scores.jsonl";

/** The judges' own prompts are in the rows. This one only tells one recorded verdict from another. */
const STAND_IN_PROMPT = "{QUESTION}\n{RESPONSE}\n{GOLD_RESPONSE}";

const NEEDS_A_RUNTIME = /^BERTScore-/;

const FROM_LOGPROBS = /^(logprob|max_prob|perplexity|bits_per_byte|logprob_per_byte)$|^(platt|ece|selective|acc_at)_/;

const isComputable = (metric: string, { hasReferences, hasInput }: Rows): boolean => {
  const family = familyOf(metric);
  if (!family?.metrics.includes(metric) || !hasReferences || NEEDS_A_RUNTIME.test(metric)) return false;
  return "open" in family ? hasInput && !family.fields?.length && !family.needsSource : "score" in family;
};

/** The judges are in a namespace of their own, since a label could be the model's name. */
export const judgeName = (label: string): string => `helm/${label}`;

const juryEntry = (jury: RecordedJury, recorded: readonly string[]): MetricEntry => ({
  name: "jury_score",
  reported_as: jury.metric,
  prompt: STAND_IN_PROMPT,
  criteria: jury.criteria,
  ...(recorded.some((name) => name.startsWith(`${jury.metric}.`)) && { dimensions: jury.criteria }),
  judges: Arr.map(jury.judges, (label) => ({ name: judgeName(label) })),
  scale: jury.scale,
  quorum: jury.quorum,
});

export const nameOf = ({ name, reported_as }: MetricEntry): string => reported_as ?? name;

/** A plug-in's name would claim that its code ran here. */
const attachedName = (metric: string): string =>
  metric.startsWith(PLUGIN_PREFIX) ? metric.replace(".", "_") : metric.replace(/[^\w.@=+-]+/g, "_");

export interface Metrics {
  /** The jury's, then those that are computed, then those that are attached. */
  readonly entries: readonly MetricEntry[];
  readonly scores: readonly JsonObject[];
  /** HELM's figures for the whole run that have no value per instance. */
  readonly leftOut: readonly (readonly [string, number])[];
}

export const metricsFor = (
  { spec }: HelmRun,
  { cases, published }: Part,
  rows: Rows,
  jury: RecordedJury | undefined,
  completions: number,
): Metrics => {
  const recorded = [...new Set(cases.flat().flatMap(({ stats }) => [...stats.keys()]))];
  const asked = spec.metric_specs.flatMap(({ args }) => (Array.isArray(args?.names) ? args.names.map(String) : []));
  const computed = [...new Set([...asked, ...published.keys(), ...recorded])].filter((name) =>
    isComputable(name, rows),
  );
  const reported = new Set(
    computed.flatMap((name) => familyOf(name) ?? []).flatMap((family) => metricsOf(family, completions)),
  );
  const isDerived = (name: string): boolean =>
    reported.has(name) || name === jury?.metric || name.startsWith(`${jury?.metric}.`);
  // HELM writes 0 where a server gave no log-probabilities, and goes on to compute from it.
  const hasLogprobs = cases.flat().some(({ stats }) => stats.get("logprob"));
  const isWanted = (name: string): boolean => !isDerived(name) && (hasLogprobs || !FROM_LOGPROBS.test(name));
  const attached = recorded.filter((name) => isWanted(name) && ATTACHED_NAME.test(attachedName(name)));

  const source = `HELM's run of ${spec.adapter_spec.model}`;
  const attachedEntry = (metric: string): MetricEntry => {
    const range = familyOf(metric)?.range;
    const fits = (value: number | undefined): boolean =>
      value === undefined || (range !== undefined && value >= range[0] && value <= range[1]);
    const isInRange = range?.every(Number.isFinite) && cases.flat().every(({ stats }) => fits(stats.get(metric)));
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
    scores: cases.flatMap((trials) =>
      trials.map(({ state, reply, stats }, trial) => ({
        ...Object.fromEntries(attached.map((name) => [attachedName(name), stats.get(name) ?? ""])),
        model: spec.adapter_spec.model,
        [HELM_ID]: state.instance.id,
        trial,
        reply: reply?.text ?? "",
      })),
    ),
    leftOut: [...published].filter(([name]) => isWanted(name) && !attached.includes(name) && name !== "num_instances"),
  };
};
