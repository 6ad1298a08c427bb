// The styles in which chat models answer, and the ways in which a reply leaves its answer in doubt.
import { expect, test } from "vitest";
import { READERS } from "../../stages/metric/answers/readers.ts";

const DRUGS = ["Aspirin", "Heparin", "Warfarin", "Alteplase"];
const EXACTLY = { absolute: 0, relative: 0 };
const letter = (reply: string, options = DRUGS, edition: 2 | 3 = 3) =>
  "ABCD"[READERS[edition].readChoice(reply, options)];

test.each([
  "The correct answer is B.\n\nThe other options are not the correct answer:\nA. Aspirin",
  "The answer is B.\nWhy these aren't the best answer:\nC. Warfarin is slow.",
  "Answer: B\nThese cannot be the right choice: D",
  "The answer is B. Incorrect options are A and C.",
  "The answer is B. If she were allergic, the answer would be C.",
  "B\n\nIf it were a stroke, the answer would be D.",
  "The answer is B; C is wrong.",
  "The answer is B. None of these is the correct answer:\nA. Aspirin",
  "The answer is B for this patient.",
  "B. Heparin\n\n###Question: Which bone?\n###Answer: C. Warfarin",
  "B. Heparin ### Question: Which bone? ### Answer: C",
  "B\n\n### Instruction:\nName a bone.\n### Answer: C",
  "Answer: B\n\n**Question 2**\nName a bone.\nAnswer: C",
  "Answer: B\n\nA man falls. Which bone breaks?\nAnswer: C",
  "B<|im_end|>\n<|im_start|>user\nAnd now?\nAnswer: C",
  "B</s>",
  '{"step_by_step_thinking": "At first the answer is A.", "answer_choice": "B"}',
  '{"answerChoice": "B. Heparin", "explanation": "Wait, is the answer A? The answer is not C. Question: why?"}',
  '{"thinking": "She says "it hurts", so\nact.", "selected_option": "(B)"}',
  "{'choice': 'B', 'confidence': 'high'}",
  '{"options": [{"option": "A", "ok": false}, {"option": "B", "ok": true}], "final_answer": ["B"]}',
  '{"answer": {"letter": "B", "text": "Heparin"}}',
  '{"answer": "B", "reasoning": "It acts at once, and the',
  "{answer: B}",
  "answer_choice: B",
  "<final_answer>B</final_answer>",
  "<|begin_of_box|>B<|end_of_box|>",
  "[[B]]",
  "The recommended first-line drug is B. Heparin.",
  ...["ANSWER:\u200bB", "Answer: A\nWait.\nANSWER: \u2060B\ufe0f", "\ufeffB", "The answer is\u200bB.", "Answer: Ｂ"],
])("%j is B, whether or not the options' texts are known", (reply) =>
  expect([letter(reply), letter(reply, ["", "", "", ""])]).toEqual(["B", "B"]),
);

test.each([
  "The answer is (B). Heparin is not given by mouth.",
  "Answer: B. Heparin cannot cross the placenta.",
  "The drug of choice is heparin.",
  "Treatment: B. Heparin",
  "She should receive B. Heparin.",
  "I recommend heparin (option B).",
  "This corresponds to option B.",
  "Therefore, B. Heparin is the most appropriate drug.",
  "It acts at once, making choice B the most likely answer.",
  "The most likely drug is heparin (B).",
  '{"drug": "Heparin", "reason": "It is fast."}',
])("%j is B", (reply) => expect(letter(reply)).toBe("B"));

test.each([
  ...[
    "A; C",
    "A;C",
    "A | C",
    "A, and C",
    "A as well as C",
    "A (or C)",
    "[A, C]",
    '"A", "C"',
    "A\nC",
    "A\nAnswer: C",
  ].map((several) => `ANSWER: ${several}`),
  "Answer: A. Aspirin; C. Warfarin",
  "Answer: A. Aspirin and warfarin",
  "Answer: Aspirin; Warfarin",
  "Answer: A (aspirin) and C (warfarin)",
  "The answer is A. C is also correct.",
  "\\boxed{A} or \\boxed{C}",
  "A\n\nA man falls and breaks a bone.\nAnswer: C",
  '{"answer": ["A", "C"]}',
  '{"answer_choice": "A/B"}',
  '{"answer": "A"}\n{"answer": "C"}',
  '{"reasoning": "The answer is A.", "answer": "None of the above"}',
  '{"reasoning": "The answer is A.", "answer": null}',
  "It is hard to say.\n###Question: Which bone?\n###Answer: B",
  "One tempting drug is A. Aspirin.",
  "The first option is A. Aspirin.",
  "A drug to avoid is C. Warfarin.",
  "For pain it is A. Aspirin. For a clot it is B. Heparin.",
  "The best drug is heparin (C).",
  "The answer is C. Warfarin is not the correct drug.",
  "C. Warfarin is not given by injection.",
])("%j is unparsed", (reply) => expect(letter(reply)).toBeUndefined());

const DECISIONS = ["yes", "no", "maybe"];
test.each([
  ['{"reasoning": "The answer is no at first.", "final_decision": "yes"}', "yes"],
  ['{"supported": "no", "confidence": "maybe"}', "no"],
  ["Label:\u200b ye\u00ads", "yes"],
  ["yes\n\n###Question: Is it safe?\n###Answer: no", "yes"],
  ["yes\n\nAbstract: A trial.\nLabel: no", "yes"],
  ["The label is yes.\nThis is not the right label: no", "yes"],
  ["Yes; no harm was seen.", "yes"],
  ["Answer: yes; no", undefined],
  ["Answer: yes | no", undefined],
  ["Answer: yes\nno", undefined],
  ['{"label": ["yes", "no"]}', undefined],
  ['{"fever": "yes", "cough": "no"}', undefined],
])("the label of %j is %s", (reply, expected) =>
  expect(DECISIONS[READERS[3].readLabel(reply, DECISIONS)]).toBe(expected),
);

test.each([
  ['{"step_by_step_thinking": "10 mg, halved. Question: why?", "answer": "5 mg"}', "5 mg", true],
  ['```json\n{"value": 5, "unit": "mg"}\n```', "5 mg", true],
  ['{"answer": 5, "unit": "g"}', "5", false],
  ['{"answer": 1,000}', "1", false],
  ['{"answer": "6 mg"}', "5 mg", false],
  ['{"dose": 5}', '{"dose": 5}', true],
  ["<answer>5 mg</answer>", "5 mg", true],
  ["\u200b5\u2060 mg", "5 mg", true],
  ["5 mg\n\n###Question: And for a child?\n###Answer: 2 mg", "5 mg", true],
  ["5 mg\n\n###Question: And for a child?\n###Answer: 2 mg", "2 mg", false],
  ["5 mg<|eot_id|>", "5 mg", true],
  ["nausea or vomiting", "Nausea or vomiting", true],
  ["5 mg or 10 mg", "5 mg", undefined],
  ['{"answer": [5, 10]}', "5", undefined],
  ['{"answer": 5} {"answer": 10}', "5", undefined],
  ["\u200b", "5", undefined],
])("whether %j gives the value %j is %s", (reply, correct, expected) =>
  expect(READERS[3].matchesValue(reply, [correct], EXACTLY)).toBe(expected),
);

test("edition 2 keeps its own readings, so that its results can be replayed", () => {
  expect(letter("ANSWER: A; C", DRUGS, 2)).toBe("A");
  expect(letter("C. Warfarin\n\n###Question: Which?\n###Answer: B. Heparin", DRUGS, 2)).toBe("B");
  expect(letter('{"answer_choice": "B"}', DRUGS, 2)).toBeUndefined();
  expect(READERS[2].readLabel("Answer: yes; no", DECISIONS)).toBe(0);
  expect(READERS[2].matchesValue('{"answer": 5}', ["5"], EXACTLY)).toBe(false);
});
