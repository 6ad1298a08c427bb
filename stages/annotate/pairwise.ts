// What a judge is asked when it compares two replies. Each row holds both, and the judge sees them in both orders.
import * as Either from "effect/Either";
import { strip } from "../../base/python.ts";
import { type Instance, LOSS, TIE, WIN } from "../records.ts";
import { finalObject, type VerdictRules } from "./final-object.ts";
import type { JudgeQuestion } from "./questions.ts";
import { fillJudgeTemplate } from "./rubric.ts";

export const REPLY_SLOTS = ["RESPONSE_A", "RESPONSE_B"] as const;
export const PAIRWISE_SLOTS = ["QUESTION", ...REPLY_SLOTS, "GOLD_RESPONSE"] as const;

/** The columns of a row that holds a pair. They are named so that they are unlikely to hide a column of the data. */
export const PAIR_COLUMNS = {
  instance: "pair_instance",
  cluster: "pair_cluster",
  question: "pair_question",
  first: "pair_first",
  second: "pair_second",
} as const;

/** A verdict has one score for each order, and each says how the first result's reply did. */
export const ORDERS = ["first_as_a", "first_as_b"] as const;

const repliesIn = ({ fields }: Instance): [string, string] => [
  fields[PAIR_COLUMNS.first] ?? "",
  fields[PAIR_COLUMNS.second] ?? "",
];

/** Equal replies tie, and an empty one loses to any other. It is `undefined` if a judge must decide. */
export const scoresWithoutJudge = (instance: Instance): number[] | undefined => {
  const [first, second] = repliesIn(instance).map((reply) => strip(reply));
  const score = first === second ? TIE : first === "" ? LOSS : second === "" ? WIN : undefined;
  return score === undefined ? undefined : ORDERS.map(() => score);
};

const WINNER = "winner";

const SCORE_OF_A: ReadonlyMap<string, number> = new Map([
  ["a", WIN],
  ["b", LOSS],
  ["tie", TIE],
]);

/** The score of the reply that was shown as A. Anything but a clear choice is invalid, and is never taken for a tie. */
const readWinner = (text: string, rules: VerdictRules): Either.Either<number, string> =>
  Either.flatMap(finalObject(text, [WINNER], rules), (verdict) => {
    const winner = verdict?.[WINNER];
    const score = typeof winner === "string" ? SCORE_OF_A.get(winner.trim().toLowerCase()) : undefined;
    return Either.fromNullable(score, () => `no "A", "B" or "tie" for "${WINNER}"`);
  });

/** One question for each of `ORDERS`. */
export const pairwiseQuestions = (instance: Instance, template: string): JudgeQuestion[] => {
  const [first, second] = repliesIn(instance);
  const slots = { QUESTION: instance.fields[PAIR_COLUMNS.question] ?? "", GOLD_RESPONSE: instance.correct ?? "" };
  const question = (a: string, b: string, scoreOfFirst: (scoreOfA: number) => number): JudgeQuestion => ({
    prompt: fillJudgeTemplate(template, { ...slots, RESPONSE_A: a, RESPONSE_B: b }, instance.fields),
    read: (text, rules) => Either.map(readWinner(text, rules), (score) => [scoreOfFirst(score)]),
  });
  return [question(first, second, (score) => score), question(second, first, (score) => WIN - score)];
};
