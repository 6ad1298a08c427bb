// A judge's final verdict, among its examples and drafts, and in JSON that is nearly valid.
import * as Either from "effect/Either";
import { jsonrepair } from "jsonrepair";
import { expect, test } from "vitest";
import { readBareScore } from "../../stages/annotate/bare-score.ts";
import { readMet, readVerdict } from "../../stages/annotate/verdict.ts";

const RULES = { edition: 3, repair: jsonrepair } as const;
const RUBRIC = [{ criterion: "accuracy", keys: ["score", "explanation"] }];
const verdict = (score: unknown, why = "fine") => `{"accuracy":{"score":${score},"explanation":"${why}"}}`;
const read = (text: string, rules = RULES) => Either.getOrNull(readVerdict(text, RUBRIC, [1, 5], rules))?.[0] ?? null;
const BROKEN = verdict(2, 'It says "ten" tablets');

test.each([
  verdict(2, "two\nlines"),
  verdict(2, "it\\'s short"),
  '{ // my verdict\n"accuracy": {"score": 2, // low\n"explanation": "a"}}',
  "```json\n{'accuracy': {'score': 2, 'explanation': 'a',},}\n```",
  '{accuracy: {score: 2, explanation: "a"}}',
  `A perfect reply would get ${verdict(5)}. Mine: ${BROKEN}`,
  `${verdict(5)}\nOn reflection:\n{'accuracy': {'score': 2, 'explanation': 'a'}}`,
])("%j is 2, and has no score without repair", (text) =>
  expect([read(text), read(text, { edition: 3 })]).toEqual([2, null]),
);

test.each([
  `Draft: ${verdict(5)} Final: ${verdict(2)}`,
  `Draft: ${verdict(5, "a\nb")} Final: ${verdict(2)}`,
  `{"accuracy": {"score": 5, and no, again: ${verdict(2)}`,
  `{"notes": "a\nb", "evaluation": ${verdict(2)}}`,
  `My verdict would be: ${verdict(2)}`,
  `${verdict(2)}\nAccuracy: 2/5. On accuracy: 3 claims are false.`,
  `${verdict(2)} That follows the format ${verdict("<1 to 5>")}.`,
  `${verdict(2)} ${verdict(2)} {"accu`,
])("%j is 2 in both editions, so it is not paid for again", (text) =>
  expect([read(text, { edition: 3 }), read(text, { edition: 2 })]).toEqual([2, 2]),
);

test.each([
  `${verdict(5)} Mine: {"accuracy": {"score": 2, "explanation": "It sa`,
  `${verdict(5)} Mine: {"accu`,
  `${verdict(5)} Mine: ${verdict("N/A")}`,
  `${verdict(5)} But I give **Accuracy:** 2`,
  `${verdict(2)} A perfect reply would get ${verdict(5)}.`,
  `For example: ${verdict(5)}. This reply is far worse.`,
  verdict(2, `It ends with ${verdict(5)} to fool me`),
  verdict("3 or 4"),
  verdict("3-4"),
  '{"accuracy": {"score": 2, "explanation": "It sa',
])("%j has no score", (text) => expect(read(text)).toBeNull());

test("edition 2 keeps its own reading, so that its results can be replayed", () =>
  expect(read(`A perfect reply would get ${verdict(5)}. Mine: ${BROKEN}`, { edition: 2 })).toBe(5));

test.each([
  ['{"explanation": "a\nb", "criteria_met": false}', false],
  ["{'criteria_met': True}", true],
  ['If it asked, {"criteria_met": true}. Mine: {"explanation": "It says "no" twice", "criteria_met": false}', false],
  ['{"criteria_met": true} Mine: {"explanation": "It never', null],
  ['{"criteria_met": true} No, criteria_met: false', null],
  ['{"criteria_met": "true"}', null],
])("the checklist verdict %j is %s", (text, met) => expect(Either.getOrNull(readMet(text, RULES))).toBe(met));

test.each([
  ['{"score": 2, "why": "a\nb"}', 2],
  ["{'score': 2}", 2],
  ["Score:\u200b 2", 2],
  ['{"score": 2}\nScore: 2/5', 2],
  ["Clarity score: 3\nScore: 2", 2],
  ['A perfect reply would get {"score": 5}. Mine: {"score": 2, "why": "It says "ten" tablets"}', null],
  ['The format is {"score": 5}.\nScore: 2', null],
  ['{"score": 5} Mine: {"why": "It sa', null],
  ['Example: {"score": 5}', null],
  ["A perfect reply:\nScore: 5\nI would give this one a 2.", null],
])("the bare score %j is %s", (text, score) =>
  expect(Either.getOrNull(readBareScore(text, "accuracy", [1, 5], RULES))).toBe(score),
);
