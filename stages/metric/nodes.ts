// The metric stage's nodes: a value for each reply, from each built-in metric, plug-in, jury and file of scores.

import * as Effect from "effect/Effect";
import { isPrivate } from "../../base/access.ts";
import type { InputError } from "../../base/errors.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import { inRole } from "../../models/participant.ts";
import { type Built, build, byLabel, type Engine } from "../../pipeline/engine.ts";
import type { Called } from "../calls.ts";
import { CLASSES_NODE, isPooled, measuresOf, PROBABILITY_MEASURES } from "../classes.ts";
import { extractionScores, fieldsToScore } from "../extraction.ts";
import type { Prepared } from "../graph.ts";
import type { Classes, Confusion, Replies, Values, ValuesNode, Verdicts } from "../records.ts";
import { downloadsFor, type RunSpec } from "../run-spec.ts";
import { hasCorrected } from "../yes-no.ts";
import { type AttachedValues, attachedValues } from "./attached-nodes.ts";
import { classification } from "./built-in/classification.ts";
import { type ClassFacts, classesOf, classesStage } from "./classes.ts";
import { absentFrom, columnsOf, depthsFor } from "./columns.ts";
import { type Encoder, encoderFor } from "./encoder.ts";
import { extractionStage } from "./extraction.ts";
import { JURY_SCORE, juryMetrics, juryStage, PAIRWISE_METRICS } from "./jury.ts";
import { callStage } from "./kinds/call.ts";
import { type GradedFacts, gradedStage } from "./kinds/graded.ts";
import { instanceStage } from "./kinds/instance.ts";
import { referenceStage } from "./kinds/reference.ts";
import type { Metric, RunConstants } from "./metric.ts";
import { PLUGIN_PREFIX, pluginStage, rangeOf } from "./plugin.ts";
import { builtInMetricsFor } from "./registry.ts";
import { summacMetric } from "./summac.ts";

interface Upstream extends Pick<Prepared, "data" | "rows" | "instances" | "count" | "prompts"> {
  readonly replies: Called<Built<Records<Replies>>>;
  readonly verdicts: readonly Called<Built<Records<Verdicts>>>[];
}

interface ClassValues extends ValuesNode {
  readonly node: Built<Records<Values>, ClassFacts>;
  readonly classes: Classes;
}

export interface MetricNodes {
  readonly values: readonly ValuesNode[];
  /** How many replies were right, wrong or unreadable under the first graded metric. */
  readonly answers: (GradedFacts["answers"] & { readonly metric: string }) | undefined;
  readonly confusion: Confusion | null;
  readonly classified: ClassValues | undefined;
  readonly attached: readonly AttachedValues[];
  /** The scores that were asked for and that no node gives. */
  readonly absent: readonly string[];
}

type Building<A> = Effect.Effect<A, InputError | ReadError, Engine | Encoder>;

const constantsOf = (
  { benchmark: { sampling, fewShot, scenario }, model, trials, edition }: RunSpec,
  instances: number,
): RunConstants => ({
  instances,
  trials,
  examples: fewShot?.count ?? scenario?.examples ?? 0,
  completions: sampling.completions,
  maxTokens: sampling.maxTokens,
  energy: model.training?.energy_mwh ?? null,
  co2: model.training?.co2_kg ?? null,
  edition,
});

/** The metrics of a run that Titer's own code computes or starts, in the order of their nodes. */
export const metricsIn = ({ metrics, summac }: RunSpec): Metric[] => [
  ...builtInMetricsFor(metrics),
  ...(summac ? [summacMetric(summac)] : []),
];

export const builtInNode = (
  metric: Metric,
  spec: RunSpec,
  { data, instances, count, prompts, replies: { node: replies }, verdicts }: Upstream,
): Building<Built<Records<Values>, GradedFacts | null>> => {
  const { sampling, mapping, tolerance } = spec.benchmark;
  const { completions } = sampling;
  const label = `metric ${metric.name}`;
  switch (metric.kind) {
    case "reference": {
      const config = { completions, depths: depthsFor(metric, spec.metrics, completions) };
      return build(referenceStage(metric), { label, config, inputs: { instances, replies } });
    }
    case "graded": {
      const config = {
        completions,
        labels: metric.needsLabels ? mapping.labels : null,
        tolerance,
        edition: spec.edition,
      };
      return build(gradedStage(metric), { label, config, inputs: { instances, replies } });
    }
    case "instance": {
      const [source] = metric.needsSource ? downloadsFor(spec.benchmark, data, "metric") : [];
      const inputs = { instances, replies, prompts, ...(source && { source }) };
      return Effect.flatMap(encoderFor(metric), (encoder) =>
        build(instanceStage(metric), { label, config: { completions, encoder }, inputs }),
      );
    }
    case "call": {
      const [moderator] = metric.needsModerator ? inRole(verdicts, "moderator") : [];
      const inputs = { instances, replies, prompts, ...(moderator && { moderation: moderator.node }) };
      return build(callStage(metric), { label, config: constantsOf(spec, count), inputs });
    }
  }
};

const classNodes = (spec: RunSpec, { instances, replies }: Upstream): Building<ClassValues[]> => {
  const classes = classesOf(spec);
  if (classes === undefined) return Effect.succeed([]);
  const config = { ...classes, edition: spec.edition };
  const inputs = { instances, replies: replies.node };
  return Effect.map(build(classesStage, { label: CLASSES_NODE, config, inputs }), (node) => {
    // A reply may mention a probability by chance, so these measures come unasked only if that is the rule.
    const { replies, unread, withProbability } = node.facts;
    const hasProbabilities =
      2 * withProbability > replies - unread || PROBABILITY_MEASURES.some((name) => spec.metrics.includes(name));
    const metrics = measuresOf(classes).filter((name) => hasProbabilities || !PROBABILITY_MEASURES.includes(name));
    return [{ node, metrics, range: [0, 1], classes }];
  });
};

const extractionNodes = (
  { benchmark: { access, sampling, fieldRules }, metrics }: RunSpec,
  { rows: { facts }, instances, replies }: Upstream,
): Building<ValuesNode[]> => {
  if (facts.answerFields === undefined) return Effect.succeed([]);
  const choice = { rows: facts.rows, isPrivate: isPrivate(access), schema: sampling.schema, asked: metrics };
  const fields = fieldsToScore(facts.answerFields, choice);
  return build(extractionStage, {
    label: "metric extraction",
    config: { fields, rules: fieldRules },
    inputs: { instances, replies: replies.node },
  }).pipe(Effect.map((node) => [{ node, metrics: extractionScores(fields), range: [0, 1] }]));
};

const pluginNodes = ({ plugged }: RunSpec, { instances, replies }: Upstream): Building<ValuesNode[]> =>
  Effect.forEach(plugged, ({ name, code, declared }) =>
    build(pluginStage, {
      label: `metric ${PLUGIN_PREFIX}${name}`,
      config: { plugin: code },
      inputs: { instances, replies: replies.node },
    }).pipe(Effect.map((node) => ({ node, metrics: [PLUGIN_PREFIX + name], range: rangeOf(declared) }))),
  );

const juryNodes = ({ benchmark: { jury } }: RunSpec, { verdicts }: Upstream): Building<ValuesNode[]> => {
  if (!jury) return Effect.succeed([]);
  const { metric, scale, quorum, dimensions, checklist, yesNo, compares } = jury;
  const corrects = hasCorrected(yesNo);
  const metrics = compares ? PAIRWISE_METRICS : juryMetrics(metric, dimensions, corrects);
  return build(juryStage, {
    label: `metric ${JURY_SCORE}`,
    config: { metric, scale, quorum, dimensions, corrects, ...(compares && { isPairwise: true }) },
    inputs: byLabel(inRole(verdicts, "judge").map((judge) => judge.node)),
  }).pipe(Effect.map((node) => [{ node, metrics, range: scale, clips: checklist !== null }]));
};

/**
 * A main metric such as PPV has no value for each instance. Perturbations and repeated trials then follow whether the
 * reply's labels are right, so that is scored even if the benchmark doesn't list it.
 */
const withStabilityMetric = (spec: RunSpec): RunSpec => {
  const {
    metrics: [main],
    perturbations,
  } = spec.benchmark;
  const classes = spec.trials > 1 || perturbations.length > 0 ? classesOf(spec) : undefined;
  return classes && isPooled(main) && measuresOf(classes).includes(main)
    ? { ...spec, metrics: [...spec.metrics, classes.multiple ? "set_match" : "accuracy"] }
    : spec;
};

export const metricNodes = (spec: RunSpec, upstream: Upstream): Building<MetricNodes> =>
  Effect.gen(function* () {
    const { completions } = spec.benchmark.sampling;
    // With several labels for an instance there is no confusion matrix, and F1 comes with the clinical measures.
    const wanted = metricsIn(withStabilityMetric(spec)).filter(
      (metric) => metric !== classification || !spec.benchmark.mapping.multipleAnswers,
    );
    const builtIn = yield* Effect.forEach(wanted, (metric) =>
      Effect.map(builtInNode(metric, spec, upstream), (node) => ({
        node,
        ...columnsOf(metric, spec.metrics, completions),
      })),
    );
    const classified = yield* classNodes(spec, upstream);
    const extracted = yield* extractionNodes(spec, upstream);
    const plugins = yield* pluginNodes(spec, upstream);
    const jury = yield* juryNodes(spec, upstream);
    const attached = yield* attachedValues(spec, upstream, upstream.replies.node);

    const values = [...builtIn, ...classified, ...extracted, ...plugins, ...jury, ...attached];
    const graded = builtIn.flatMap(({ node: { facts }, metrics: [metric = ""] }) =>
      facts ? [{ metric, ...facts }] : [],
    );
    const [first] = graded;
    return {
      values,
      answers: first && { metric: first.metric, ...first.answers },
      confusion: graded.find(({ confusion }) => confusion)?.confusion ?? null,
      classified: classified[0],
      attached,
      absent: absentFrom(Object.fromEntries(values.map((each) => [each.node.label, each])), spec.metrics),
    };
  });
