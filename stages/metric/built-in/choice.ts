// Whether a reply names the right option of a multiple-choice question. The reply is read leniently.
import type { Instance } from "../../records.ts";
import { LETTERS } from "../../task.ts";
import { READERS, type Readers } from "../answers/readers.ts";
import { defineMetric, type Grade, type GradedMetric } from "../metric.ts";

/** If only the right letter is known, the question is assumed to have at least this many options. */
const ASSUMED_OPTION_COUNT = 10;

const gradeOf = (pick: number | undefined, choices: readonly string[], correct: string): Grade | undefined =>
  pick === undefined ? undefined : { right: choices[pick] === correct };

/**
 * Grades an instance that declares no options. A MedHELM benchmark has them in the prompt's text, and its answers are
 * letters or words.
 */
const gradeWithoutOptions = (
  reply: string,
  { correct, incorrect }: Instance,
  { readChoice, readLabel }: Readers,
): Grade | undefined => {
  const answers = [...new Set([correct ?? "", ...incorrect].map((answer) => answer.trim()))];
  const positions = answers.map((answer) => LETTERS.indexOf(answer.toUpperCase()));
  if (positions.includes(-1)) return gradeOf(readLabel(reply, answers), answers, answers[0] ?? "");
  const count = Math.max(answers.length > 1 ? 0 : ASSUMED_OPTION_COUNT, ...positions.map((position) => position + 1));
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
  grade: (reply, instance, { edition }) =>
    instance.options
      ? gradeOf(READERS[edition].readChoice(reply, instance.options), instance.options, instance.correct ?? "")
      : gradeWithoutOptions(reply, instance, READERS[edition]),
});
