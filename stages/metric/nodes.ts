// The metric stage's nodes: a value for each reply, from each built-in family, plug-in, jury and file of scores.
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/input-error.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import { inRole } from "../../models/participant.ts";
import { type Built, build, byLabel, type Engine } from "../../pipeline/engine.ts";
import { type AttachedValues, attachedValues } from "../attaching.ts";
import type { Called } from "../calls.ts";
import { columnsOf, depthsFor } from "../columns.ts";
import type { Prepared } from "../prepare.ts";
import type { Confusion, Replies, ValuesNode, Verdicts } from "../records.ts";
import { downloadsFor, type RunSpec } from "../run-spec.ts";
import { classification } from "./classification.ts";
import { type Encoder, encoderFor } from "./encoder.ts";
import { familiesFor } from "./families.ts";
import { type GradedFacts, gradedMetric } from "./graded.ts";
import { JURY_SCORE, juryMetric, juryMetrics } from "./jury.ts";
import { meteredMetric, type RunFigures } from "./meter.ts";
import { PLUGIN_PREFIX, pluggedMetric, rangeOf } from "./plugged.ts";
import { referenceMetric } from "./reference.ts";
import { scoredMetric } from "./scored.ts";
import { toxicity } from "./toxicity.ts";

interface Upstream extends Pick<Prepared, "data" | "rows" | "instances" | "count" | "prompts"> {
  readonly replies: Called<Built<Records<Replies>>>;
  readonly verdicts: readonly Called<Built<Records<Verdicts>>>[];
}

export interface MetricNodes {
  readonly values: readonly ValuesNode[];
  /** How many replies were right, wrong or unreadable under the first lenient metric. */
  readonly answers: (GradedFacts["answers"] & { readonly metric: string }) | undefined;
  readonly confusion: Confusion | null;
  readonly attached: readonly AttachedValues[];
}

const figuresOf = ({ benchmark: { sampling, fewShot }, model, trials }: RunSpec, instances: number): RunFigures => ({
  instances,
  trials,
  examples: fewShot?.count ?? 0,
  completions: sampling.completions,
  maxTokens: sampling.maxTokens,
  energy: model.training?.energy_mwh ?? null,
  co2: model.training?.co2_kg ?? null,
});

export const metricNodes = (
  spec: RunSpec,
  { data, rows, instances, prompts, count, replies: { node: replies }, verdicts }: Upstream,
): Effect.Effect<MetricNodes, InputError | ReadError, Engine | Encoder> =>
  Effect.gen(function* () {
    const { jury, sampling, mapping, tolerance } = spec.benchmark;
    const { completions } = sampling;
    const inputs = { instances, replies };
    const [source] = downloadsFor(spec.benchmark, data, "metric");
    const moderation = inRole(verdicts, "moderator")[0]?.node;
    const values: ValuesNode[] = [];
    const graded = new Map<string, GradedFacts>();

    for (const family of familiesFor(spec.metrics)) {
      const label = `metric ${family.name}`;
      const columns = columnsOf(family, spec.metrics, completions);
      if ("measure" in family) {
        const config = figuresOf(spec, count);
        const read = { ...inputs, prompts, ...(family === toxicity && moderation && { moderation }) };
        values.push({ node: yield* build(meteredMetric(family), { label, config, inputs: read }), ...columns });
        continue;
      }
      const depths = depthsFor(family, spec.metrics, completions);
      const labels = family === classification ? mapping.labels : null;
      const node =
        "grade" in family
          ? yield* build(gradedMetric(family), { label, config: { completions, labels, tolerance }, inputs }).pipe(
              Effect.tap(({ facts }) => graded.set(family.metrics[0], facts)),
            )
          : "open" in family
            ? yield* build(scoredMetric(family), {
                label,
                config: { completions, encoder: yield* encoderFor(family) },
                inputs: { ...inputs, prompts, ...(family.needsSource && source && { source }) },
              })
            : yield* build(referenceMetric(family), { label, config: { completions, depths }, inputs });
      values.push({ node, ...columns });
    }
    for (const plugin of spec.plugged) {
      const metric = PLUGIN_PREFIX + plugin.name;
      const node = yield* build(pluggedMetric, { label: `metric ${metric}`, config: { plugin: plugin.code }, inputs });
      values.push({ node, metrics: [metric], range: rangeOf(plugin.declared) });
    }
    if (jury) {
      const { metric, scale, quorum, dimensions } = jury;
      const node = yield* build(juryMetric, {
        label: `metric ${JURY_SCORE}`,
        config: { metric, scale, quorum, dimensions },
        inputs: byLabel(inRole(verdicts, "judge").map((judge) => judge.node)),
      });
      values.push({ node, metrics: juryMetrics(metric, dimensions), range: scale, clips: jury.checklist !== null });
    }
    const attached = yield* attachedValues(spec, { data, rows, instances, prompts }, replies);

    const [first] = graded;
    return {
      values: [...values, ...attached],
      answers: first && { metric: first[0], ...first[1].answers },
      confusion: graded.get(classification.metrics[0])?.confusion ?? null,
      attached,
    };
  });
