// The stage that computes a graded metric for each reply. It counts wrong answers apart from those that can't be read.
import * as Effect from "effect/Effect";
import { strip } from "../../../base/python.ts";
import * as Records from "../../../cache/records.ts";
import type { Stage } from "../../../pipeline/stage.ts";
import { answersOf, type Confusion, type Instance, type Replies, type Trial, type Values } from "../../records.ts";
import type { Grade, GradedMetric, GradingSettings } from "../metric.ts";
import { bestOf } from "./reference.ts";

const CUT_SHORT = ["truncated", "filtered", "refused", "too_long"] as const;
type AnswerKind = "right" | "wrong" | "unparsed" | (typeof CUT_SHORT)[number];

export type GradedFacts = {
  readonly answers: Readonly<Record<AnswerKind, number>>;
  readonly confusion: Confusion | null;
};

type Config = GradingSettings & { completions: number };
type Inputs = { instances: Records.Records<Instance>; replies: Records.Records<Replies> };

/** A reply that was truncated or blocked might have ended differently, so it is never counted as wrong. */
const kindOf = (grade: Grade | undefined, { reply }: Trial): AnswerKind => {
  if (grade?.right) return "right";
  const cutShort = CUT_SHORT.find((outcome) => outcome === reply?.outcome);
  return cutShort ?? (grade ? "wrong" : "unparsed");
};

export const gradedStage = (metric: GradedMetric): Stage<Config, Inputs, Records.Records<Values>, GradedFacts> => ({
  name: `metric/${metric.name}`,
  run: ({ completions, ...settings }, inputs) =>
    Effect.gen(function* () {
      const [name] = metric.metrics;
      const { labels } = settings;
      const answers = { right: 0, wrong: 0, unparsed: 0, truncated: 0, filtered: 0, refused: 0, too_long: 0 };
      const confusion = labels?.map(() => Array<number>(labels.length + 1).fill(0)) ?? null;

      const valuesOf = (instance: Instance, { id, trials }: Replies): Values => {
        // As in the scores, an instance counts only if every trial has a reply.
        const row = trials.every(({ reply }) => reply)
          ? confusion?.[labels?.indexOf(instance.correct ?? "") ?? -1]
          : undefined;
        const marks = trials.map((trial) => {
          const grades = answersOf(trial).map((answer) => metric.grade(strip(answer), instance, settings));
          if (grades.length === 0 || instance.correct === null) return null;
          answers[kindOf(grades[0], trial)]++;
          const column = grades[0]?.label ?? labels?.length ?? 0;
          if (row) row[column] = (row[column] ?? 0) + 1;
          return bestOf(
            grades.map((grade) => ({ [name]: Number(grade?.right ?? false) })),
            completions,
          );
        });
        return { id, trials: marks };
      };

      const values = Records.map(Records.join(inputs), ({ instances, replies }) => valuesOf(instances, replies));
      return { output: yield* Records.write(values), facts: { answers, confusion } };
    }),
});
