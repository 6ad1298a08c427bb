// HELM's reading of the letter that a reasoned reply gives as its answer.
import { LETTERS } from "../task.ts";
import { defineMetric, type InstanceMetric, type InstanceReply, type OpenMetric } from "./metric.ts";

/** The first that matches wins, at its first match. HELM's second takes its brackets literally, so "Answer: B" is not read. */
const READINGS = [
  /answer is \(?([A-J])/,
  /\[aA\]nswer:\s*\(?([A-J])/,
  /correct answer is [^A-Za-z]*([A-J])/,
  /correct answer is [^A-Z]*([A-J])/,
];

const letterIn = (reply: string): string | undefined =>
  READINGS.map((reading) => reading.exec(reply)?.[1]).find((letter) => letter !== undefined);

const score = ({ instance: { correct, options }, reply }: InstanceReply): Record<string, number> => {
  const right = options ? LETTERS[options.indexOf(correct ?? "")] : correct?.trim();
  return { chain_of_thought_correctness: Number(right !== undefined && letterIn(reply) === right) };
};

export const chainOfThought: InstanceMetric = defineMetric({
  kind: "instance",
  name: "chain_of_thought",
  group: "benchmark",
  direction: "higher",
  range: [0, 1],
  scores: {
    chain_of_thought_correctness: "The option that the reply's reasoning ends on is the right one.",
  },
  open: (): OpenMetric => ({ score }),
});
