import * as Either from "effect/Either";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fillJudgeTemplate, rubricOf } from "../../stages/annotate/rubric.ts";
import { readVerdict } from "../../stages/annotate/verdict.ts";
import { verdict } from "../support/stand-in.ts";
import { JUDGE_PROMPT } from "../support/study.ts";

const rubric = Either.getOrThrow(rubricOf(JUDGE_PROMPT));
const read = (text: string) => Either.merge(readVerdict(text, rubric, [1, 5], { edition: 3 }));

test.each([
  ["a fraction", verdict(4.5, 1), [4.5, 1]],
  ["a number in quotes", verdict("4"), [4, 4]],
  ["a score out of the top of the scale", verdict("4/5", " 3.5 / 5 "), [4, 3.5]],
  ["a fence", `\`\`\`json\n${verdict(4)}\n\`\`\``, [4, 4]],
  ["reasoning with braces before it", `The set {a, b} and {"x": "}"} is odd, so: ${verdict(2)} Done {ok}.`, [2, 2]],
  ["the rubric repeated before it", `${JUDGE_PROMPT} My verdict: ${verdict(3)}`, [3, 3]],
  ["an extra key", verdict(4).replace("{", '{"overall": {"score": 1}, "note": "fine",'), [4, 4]],
  ["a wrapper", `{"evaluation": ${verdict(5)}}`, [5, 5]],
  ["braces in an explanation", verdict(4).replace('"a"', '"says \\"{\\" twice }}"'), [4, 4]],
  ["its last brace missing", verdict(4).slice(0, -1), [4, 4]],
])("a verdict with %s is read", (_, text, scores) => expect(read(text)).toEqual(scores));

test.each([
  [verdict(9), "a score above the scale of 1 to 5"],
  [verdict(4, 0), "a score below the scale of 1 to 5"],
  [`Draft: ${verdict(4)} Final: ${verdict(9)}`, "a score above the scale of 1 to 5"],
  ...[null, true, "", "good", "4/10", "3-4", [4]].map((score) => [verdict(score), "a score that is not a number"]),
  [verdict(undefined), 'no "score" for "accuracy"'],
  ['{"accuracy": {"score": 4, "explanation": ""}}', 'no "score" for "clarity"'],
  ['{"accuracy": {"score": 4}, "clarity": {"score": 4}}', 'no "explanation" for "accuracy"'],
  ["I would give it a 4.", "no JSON object with the rubric's criteria"],
  ['{"'.repeat(5000), "no JSON object with the rubric's criteria"],
])("%.70s is invalid", (text, fault) => expect(read(text)).toBe(fault));

test("whatever a judge says, the result is a fault or scores on the scale", () => {
  fc.assert(
    fc.property(
      fc.string(),
      fc.oneof(fc.jsonValue(), fc.integer({ min: -2, max: 8 })),
      fc.string(),
      (before, score, after) => {
        const result = read(before + verdict(score, 3) + after);
        expect(typeof result === "string" || result.every((value) => value >= 1 && value <= 5)).toBe(true);
      },
    ),
    { numRuns: 500 },
  );
});

test("only a judge template's slots change, in one pass", () => {
  const filled = fillJudgeTemplate("{{a}} $50 {QUESTION}|{RESPONSE}", {
    QUESTION: "$&",
    RESPONSE: "{GOLD_RESPONSE}",
    GOLD_RESPONSE: "gold",
  });
  expect(filled).toBe("{{a}} $50 $&|{GOLD_RESPONSE}");
});
