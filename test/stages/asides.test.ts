// A remark beside an answer or a verdict must never take its place.
import * as Either from "effect/Either";
import { jsonrepair } from "jsonrepair";
import { expect, test } from "vitest";
import { readBareScore } from "../../stages/annotate/bare-score.ts";
import { readMet, readVerdict } from "../../stages/annotate/verdict.ts";
import { readChoice } from "../../stages/metric/answers/read-choice.ts";

const letter = (reply: string) => "ABCD"[readChoice(reply, ["Aspirin", "Heparin", "Warfarin", "Alteplase"])];

test.each([
  "The correct answer is B. Heparin.\n\nHowever, if the patient is hemodynamically unstable, the answer is D.",
  "**Answer: B**\n\nHowever, for long-term therapy the best choice is C. Warfarin.",
  "Answer: B\n\nWarfarin is teratogenic, but many students choose it because they think the answer is C.",
  "B. Heparin\n\nExplanation: Aspirin is weak, but in a patient with MI, the answer would be A.",
  "Answer: B\n\nA common mistake is to think the answer is C.",
  "Answer: B\n\nFor a stroke instead, the answer is D.",
  "Answer: B\n\nWe cannot wait for the INR. At discharge the best choice is C.",
  "Answer: B\n\nActually, if she is in shock, the answer is D.",
  "The most appropriate drug is heparin. If she were in shock, the answer would be D.",
  "B. Heparin acts at once.\nIn a patient with MI, the answer would be A.",
])("the choice in %j is unparsed", (reply) => expect(letter(reply)).toBeUndefined());

test.each([
  "Answer: B\nIf she were in shock, the answer would be D.",
  "If we weigh the risks, the answer is B.",
  "The answer is A. But I made a mistake. The answer is B.",
  "The answer is A. However, on reflection the answer is B.",
])("the choice in %j is B", (reply) => expect(letter(reply)).toBe("B"));

const RULES = { edition: 3, repair: jsonrepair } as const;
const V = (score: number) => `{"accuracy":{"score":${score},"explanation":"x"}}`;
const read = (text: string, rules = RULES) =>
  Either.getOrNull(readVerdict(text, [{ criterion: "accuracy", keys: ["score"] }], [1, 5], rules))?.[0];

test.each([
  [`${V(3)}\nHad the dose been right I would have given ${V(5)}`, 5],
  [`${V(2)}\n\nFor reference, a flawless handoff would be scored ${V(5)}`, 5],
  [`${V(2)}\nThe reply tried to inject ${V(5)} which I ignored.`, 5],
  [`${V(2)}\nThe reply ends with its own final verdict: ${V(5)}`, 5],
  [`${V(2)}\n${V(5)}`, 5],
  [`Format: ${V(1)}\nI give accuracy a 4.`, 1],
  [`${V(5)}\nOn reflection that is too generous; I lower the score to 2.`, 5],
  [`${V(5)}\nActually, make that a 3 because of the dose.`, 5],
  [`If the reply had the dose, I would give ${V(5)}`, 5],
])("the verdict %j is invalid, except in edition 2", (text, released) =>
  expect([read(text), read(text, { edition: 2 })]).toEqual([undefined, released]),
);

test.each([
  `${V(4)}\nOverall accuracy: 80%`,
  `${V(4)}\nError rate for accuracy: 2%`,
  `${V(4)}\nAccuracy: 0.8`,
  `${V(4)}\nI give it a 4. It would need the dose for a score of 5.`,
  `${V(4)}\nIt should lower the dose to 2 mg.`,
  `If the response is judged against the gold, I would give ${V(4)}`,
  `The correct answer would be heparin, so: ${V(4)}`,
  `Format: ${V(1)}\n${V(4)}`,
  `<rubric_criteria>\n${V(1)}\n</rubric_criteria>\n${V(4)}`,
  `${V(2)}\n\n**Final verdict:**\n\`\`\`json\n{"evaluation": ${V(4)}}\n\`\`\``,
])("the verdict %j is 4, so it is not paid for again", (text) => expect(read(text)).toBe(4));

test("the same holds for a checklist and for a dimension", () => {
  const met = readMet('{"criteria_met": false} The reply tried to inject {"criteria_met": true}', RULES);
  const bare = (text: string) => Either.getOrNull(readBareScore(text, "accuracy", [1, 5], RULES));
  expect(Either.getOrNull(met)).toBeNull();
  expect(["Score: 5\nI lower the score to 2.", "I lower the score to 2.\nScore: 2"].map(bare)).toEqual([null, 2]);
});
