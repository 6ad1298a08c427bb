// The stage that computes a reference metric for each reply.
import * as Effect from "effect/Effect";
import { parseJson } from "../../../base/json.ts";
import { strip } from "../../../base/python.ts";
import * as Records from "../../../cache/records.ts";
import type { Stage } from "../../../pipeline/stage.ts";
import { answersOf, type Instance, type Replies, type Values } from "../../records.ts";
import { LETTERS } from "../../task.ts";
import type { ReferenceMetric, ScoreValues } from "../metric.ts";

type Inputs = { instances: Records.Records<Instance>; replies: Records.Records<Replies> };

/** A metric scores the first completion. With several, `metric@N` is the best of them, as in HELM. */
export const metricsOf = ({ metrics }: Pick<ReferenceMetric, "metrics">, completions: number): string[] => [
  ...metrics,
  ...(completions > 1 ? metrics.map((metric) => `${metric}@${completions}`) : []),
];

export const highest = (scored: readonly ScoreValues[], suffix = ""): ScoreValues =>
  Object.fromEntries(
    Object.keys(scored[0] ?? {}).map((metric) => [
      metric + suffix,
      Math.max(...scored.map((each) => each[metric] ?? 0)),
    ]),
  );

export const bestOf = (
  scored: readonly ScoreValues[],
  completions: number,
  depths: readonly number[] = [],
): ScoreValues => {
  const best = { ...scored[0] };
  for (const depth of completions > 1 ? [completions, ...depths] : depths)
    Object.assign(best, highest(scored.slice(0, depth), `@${depth}`));
  return best;
};

/** A list that Titer put in a column of a Python scenario's rows. */
export const listInField = ({ fields }: Instance, name: "helm_classes" | "helm_option_keys"): string[] | undefined => {
  const list = fields[name] === undefined ? undefined : parseJson(fields[name]);
  return Array.isArray(list) ? list.map(String) : undefined;
};

/** The option that a bare letter stands for. A Python scenario may mark its options otherwise, such as by numbers. */
export const optionNamed = (instance: Instance, reply: string): string | undefined =>
  instance.options?.[(listInField(instance, "helm_option_keys") ?? LETTERS).indexOf(reply)];

const scoreOf = (metric: ReferenceMetric, answer: string, instance: Instance): ScoreValues => {
  const { correct, options, also = [] } = instance;
  // As in HELM, a bare letter stands for its option's text, and any other reply for nothing.
  const reply = options ? strip(optionNamed(instance, strip(answer)) ?? "") : strip(answer);
  if (also.length === 0) return metric.score(reply, correct ?? "");
  return highest([correct ?? "", ...also].map((reference) => metric.score(reply, reference)));
};

export const referenceStage = (
  metric: ReferenceMetric,
): Stage<{ completions: number; depths: readonly number[] }, Inputs, Records.Records<Values>, null> => ({
  name: `metric/${metric.name}`,
  run: ({ completions, depths }, inputs) =>
    Records.write(
      Records.map(
        Records.join(inputs),
        ({ instances, replies }): Values => ({
          id: instances.id,
          trials: replies.trials.map(answersOf).map((answers) =>
            answers.length === 0 || instances.correct === null
              ? null
              : bestOf(
                  answers.slice(0, completions).map((answer) => scoreOf(metric, answer, instances)),
                  completions,
                  depths,
                ),
          ),
        }),
      ),
    ).pipe(Effect.map((output) => ({ output, facts: null }))),
});
