// Whether a reply with step-by-step reasoning gives the right letter. The letter is found as HELM finds it.
import { LETTERS } from "../../task.ts";
import { defineMetric, type InstanceMetric, type InstanceReply, type OpenMetric } from "../metric.ts";

/**
 * The first pattern that matches is used, at its first match. In HELM the second pattern takes its brackets literally,
 * so "Answer: B" is not recognised.
 */
const ANSWER_PATTERNS = [
  /answer is \(?([A-J])/,
  /\[aA\]nswer:\s*\(?([A-J])/,
  /correct answer is [^A-Za-z]*([A-J])/,
  /correct answer is [^A-Z]*([A-J])/,
];

const letterIn = (reply: string): string | undefined =>
  ANSWER_PATTERNS.map((pattern) => pattern.exec(reply)?.[1]).find((letter) => letter !== undefined);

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
