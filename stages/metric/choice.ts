// Multiple choice, read leniently.
import type { Instance } from "../records.ts";
import { LETTERS } from "../task.ts";
import { defineMetric, type Grade, type GradedMetric } from "./metric.ts";
import { readChoice } from "./read-choice.ts";
import { readLabel } from "./read-label.ts";

/** Where only the right letter is known, the others are taken to run at least this far. */
const USUAL_MOST_OPTIONS = 10;

const gradeOf = (pick: number | undefined, choices: readonly string[], correct: string): Grade | undefined =>
  pick === undefined ? undefined : { right: choices[pick] === correct };

/** A MedHELM benchmark has its options in the prompt's text, and its answers are letters or words. */
const undeclared = (reply: string, { correct, incorrect }: Instance): Grade | undefined => {
  const answers = [...new Set([correct ?? "", ...incorrect].map((answer) => answer.trim()))];
  const positions = answers.map((answer) => LETTERS.indexOf(answer.toUpperCase()));
  if (positions.includes(-1)) return gradeOf(readLabel(reply, answers), answers, answers[0] ?? "");
  const count = Math.max(answers.length > 1 ? 0 : USUAL_MOST_OPTIONS, ...positions.map((position) => position + 1));
  return gradeOf(readChoice(reply, Array<string>(count).fill("")), LETTERS, answers[0]?.toUpperCase() ?? "");
};

export const choice: GradedMetric = defineMetric({
  kind: "graded",
  name: "choice",
  group: "match",
  direction: "higher",
  range: [0, 1],
  scores: {
    choice_match: "The reply names the right option, read leniently.",
  },
  grade: (reply, instance) =>
    instance.options
      ? gradeOf(readChoice(reply, instance.options), instance.options, instance.correct ?? "")
      : undeclared(reply, instance),
});
