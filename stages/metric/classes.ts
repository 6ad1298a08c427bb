// The stage behind the clinical measures. For each reply and label, it records whether the reply was right about that
// label: under `sensitivity` if the instance has the label, and under `specificity` if it doesn't.
import * as Effect from "effect/Effect";
import { strip } from "../../base/python.ts";
import * as Records from "../../cache/records.ts";
import type { Reply } from "../../models/reply.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { forLabel, GIVEN_LABEL, measuresOf, PROBABILITY } from "../classes.ts";
import type { Edition } from "../edition.ts";
import type { Values } from "../records.ts";
import { answersOf, type Classes, type Instance, type Replies, type TrialValues } from "../records.ts";
import type { Selection } from "../run-spec.ts";
import { readProbability } from "./answers/read-probability.ts";
import { readSet } from "./answers/read-set.ts";
import { READERS } from "./answers/readers.ts";
import { tokensOf } from "./built-in/likelihood.ts";
import { describeScores, type MetricDescription } from "./metric.ts";

export const CLASS_DESCRIPTIONS: readonly MetricDescription[] = describeScores(
  { group: "classification", direction: "higher", range: [0, 1] },
  {
    sensitivity: "The share of positive instances that are called positive. It needs positive_label.",
    specificity: "The share of negative instances that are called negative.",
    ppv: "The share of positive calls that are right.",
    npv: "The share of negative calls that are right.",
    f1: "The harmonic mean of sensitivity and ppv.",
    auroc: "The chance that a positive instance gets a higher probability than a negative one.",
    average_precision: "ppv at each threshold of the probability, weighted by the gain in sensitivity.",
    brier: { description: "The mean squared error of the positive label's probability.", direction: "lower" },
  },
);

/** The classes of a run that has clinical measures. Its values show each row's label, so they are made only on request. */
export const classesOf = ({ benchmark, metrics, edition }: Selection): Classes | undefined => {
  const { task, labels, multipleAnswers } = benchmark.mapping;
  if (edition < 3 || task !== "classification" || labels === null) return undefined;
  const classes = { labels, positive: benchmark.positiveLabel, multiple: multipleAnswers };
  const isWanted =
    classes.positive !== null || multipleAnswers || measuresOf(classes).some((name) => metrics.includes(name));
  return isWanted ? classes : undefined;
};

/** Counts of replies. `contradicting` are those whose probability favours another label than the one that they give. */
export type ClassFacts = Readonly<Record<"replies" | "unread" | "withProbability" | "contradicting", number>>;

type Config = Classes & { readonly edition: Edition };

interface Reading {
  /** The labels that the reply gives, or `undefined` if it can't be read. */
  readonly given: readonly string[] | undefined;
  readonly position: number | undefined;
  readonly probability: number | undefined;
}

export const readReply = ({ labels, positive, multiple, edition }: Config, reply: Reply, answer: string): Reading => {
  const position = multiple ? undefined : READERS[edition].readLabel(strip(answer), labels);
  // A refusal such as "No, I can't help with that" is not the label "no".
  if (reply.outcome !== "answered" && reply.outcome !== "truncated")
    return { given: undefined, position, probability: undefined };
  const positions = multiple ? readSet(answer, labels, "labels") : position === undefined ? undefined : [position];
  const given = positions?.map((each) => labels[each] ?? "");
  const probability =
    positive === null
      ? undefined
      : readProbability(answer, {
          labels,
          positive,
          given: multiple ? undefined : given?.[0],
          tokens: tokensOf({ reply, answer }),
          topLogprobs: reply.top_logprobs,
          isTruncated: reply.outcome === "truncated",
        });
  return { given, position, probability };
};

/** A reply that can't be read is wrong about every label, so that it can never do better than a wrong answer. */
export const trialValues = ({ labels, positive }: Classes, instance: Instance, reading: Reading): TrialValues => {
  const right = instance.right ?? [instance.correct];
  const marks = (label: string, nameOf: (measure: string) => string): [string, number | null][] => {
    const isPresent = right.includes(label);
    const mark = Number(reading.given?.includes(label) === isPresent);
    return [
      [nameOf("sensitivity"), isPresent ? mark : null],
      [nameOf("specificity"), isPresent ? null : mark],
    ];
  };
  return {
    ...Object.fromEntries([
      ...(positive === null ? [] : marks(positive, (measure) => measure)),
      ...labels.flatMap((label) => marks(label, (measure) => forLabel(measure, label))),
    ]),
    ...(reading.position !== undefined && { [GIVEN_LABEL]: reading.position }),
    ...(reading.probability !== undefined && { [PROBABILITY]: reading.probability }),
  };
};

type Inputs = { instances: Records.Records<Instance>; replies: Records.Records<Replies> };

export const classesStage: Stage<Config, Inputs, Records.Records<Values>, ClassFacts> = {
  name: "metric/classes",
  run: (config, inputs) =>
    Effect.gen(function* () {
      const facts = { replies: 0, unread: 0, withProbability: 0, contradicting: 0 };
      const count = ({ given, probability }: Reading): void => {
        facts.replies++;
        if (given === undefined) facts.unread++;
        if (probability === undefined) return;
        facts.withProbability++;
        if (given && probability > 0.5 && !given.includes(config.positive ?? "")) facts.contradicting++;
      };
      const values = Records.map(
        Records.join(inputs),
        ({ instances, replies }): Values => ({
          id: instances.id,
          trials: replies.trials.map((trial) => {
            if (trial.reply === null) return null;
            const reading = readReply(config, trial.reply, answersOf(trial)[0] ?? "");
            count(reading);
            return trialValues(config, instances, reading);
          }),
        }),
      );
      return { output: yield* Records.write(values), facts };
    }),
};
