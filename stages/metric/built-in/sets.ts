// Scores for a question with several right options or labels: all or nothing, and with partial credit.
import type { Instance } from "../../records.ts";
import { readSet } from "../answers/read-set.ts";
import { defineMetric, type GradedMetric, type InstanceMetric } from "../metric.ts";

/** The F1 of the reply's choices against the right ones, or `undefined` if the reply can't be read. */
const overlapOf = (reply: string, { options, right = [], incorrect }: Instance): number | undefined => {
  const choices = options ?? [...right, ...incorrect];
  const given = readSet(reply, choices, options ? "options" : "labels")?.map((position) => choices[position] ?? "");
  if (given === undefined) return undefined;
  const size = given.length + right.length;
  return size === 0 ? 1 : (2 * given.filter((choice) => right.includes(choice)).length) / size;
};

export const setMatch: GradedMetric = defineMetric({
  kind: "graded",
  name: "set_match",
  group: "match",
  direction: "higher",
  range: [0, 1],
  scores: { set_match: "The reply gives every right option or label, and no other. It needs multiple_answers." },
  grade: (reply, instance) => {
    const overlap = overlapOf(reply, instance);
    return overlap === undefined ? undefined : { right: overlap === 1 };
  },
});

export const setF1: InstanceMetric = defineMetric({
  kind: "instance",
  name: "set_f1",
  group: "match",
  direction: "higher",
  range: [0, 1],
  scores: { set_f1: "The F1 of the reply's options or labels against the right ones. It needs multiple_answers." },
  open: () => ({ score: ({ reply, instance }) => ({ set_f1: overlapOf(reply, instance) ?? 0 }) }),
});
