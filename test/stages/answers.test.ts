import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readChoice } from "../../stages/metric/answers/read-choice.ts";
import { readLabel } from "../../stages/metric/answers/read-label.ts";
import { sameValue } from "../../stages/metric/answers/same-value.ts";

const DRUGS = ["Aspirin", "Heparin", "Warfarin", "Alteplase", "No treatment"];
const LIST = DRUGS.map((drug, index) => `${"ABCDE"[index]}. ${drug}`);
const EXACTLY = { absolute: 0, relative: 0 };
const unknown = (count: number) => Array(count).fill("");

describe("a choice", () => {
  const letter = (reply: string, options: string[]) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[readChoice(reply, options)];

  test.each([
    ...[
      "B",
      " b\n",
      "B.",
      "(B)",
      "[B]",
      "(B",
      "**B**",
      "*B*",
      "`B`",
      '"B"',
      "B)",
      "b)",
      "Option B",
      "B - it acts fast",
    ],
    ...["ANSWER: $B$", "answer: b", "**Answer:** B", "Answer:\n\nB", "## Answer\nB", "Answer - B", "Answer: option B"],
    ...["\\boxed{B}", "So $\\boxed{\\text{B}}$.", "The final answer is $\\boxed{B}$.", "<answer>B</answer>"],
    ...['{"answer":"B"}', '```json\n{\n  "why": "A is slow",\n  "final_answer": "B"\n}\n```'],
    ...[
      "B) Heparin",
      "B. Heparin",
      "B: Heparin",
      "**B. Heparin** acts at once.",
      "B (Heparin)",
      "B, because it is fast",
    ],
    ...["The correct option is B", "I think the answer is B.", "I would choose B.", "Option B is correct."],
    "The answer is B, not A.",
    "The answer is B and not A.",
    "Answer：B",
    "Answer: B\n\nHuman: Which bone?\nAnswer: D",
    "**B. Heparin**\n\nHere's why:\nA. Aspirin is weak.\nC. Warfarin is slow.",
    "The answer is B, and I am sure.",
    "The answer is B as it acts at once.",
    "A patient like this needs speed. The answer is (B).",
    "Answer: A. On reflection, final answer: B",
    "Answer: A\nWait, that is slow.\nAnswer: B",
    "Final Answer: The correct answer is B",
    "Answer: B\nA tempting wrong answer is C.",
    "Answer: B\nThe Child-Pugh class is C.",
    "If the answer is A, it would be slow. The answer is B.",
    "The clot is fresh.\n\nB",
    "The most appropriate drug is (B).",
    "B. Heparin\n\nExplanation:\nA. Aspirin is weak.\nC. Warfarin is slow.",
    `${LIST.join("\n")}\nAnswer: B`,
    `Which drug?\n${LIST.join("\n")}\nAnswer: B`,
    " B\n\nQuestion: Which bone?\nA. Ulna\nB. Tibia\nAnswer: D",
    "The answer is (B). Question: Which bone? Answer: D",
    "B\n\nWhich bone?\nA. Ulna\nB. Tibia\nC. Femur\nD. Talus\nAnswer: D",
  ])("%j is B", (reply) => expect([letter(reply, DRUGS), letter(reply, unknown(5))]).toEqual(["B", "B"]));

  test.each([
    ...["", "A patient with a clot needs care.", "I cannot say.", "I, for one, cannot say.", "I'm not sure."],
    ...["The answer is a drug.", "Answer: I am not sure", "Answer: A clot", "A: It depends on the clot."],
    ...[
      "vitamin B12",
      "Answer: B12",
      "Hepatitis B",
      "The answer is hepatitis B.",
      "B cells",
      "Answer: B-cell lymphoma",
    ],
    ...["E. coli", "Answer: E. Coli", "C. difficile", "The answer is C. difficile.", "e.g. a drug", "D-dimer"],
    ...["not B", "The answer is not B.", "B is incorrect.", "(B) is wrong", "B?", "Maybe the answer is B"],
    ...["A or B", "Answer: A or B", "Answer: A/B", "A, B", "The answer is (A) and (B).", "Answer: B, C and D", "A\nB"],
    ...["Z", "Answer: Z", "Answer: A. Final answer: Z", "Answer: A. Final answer: none of these"],
    ...[LIST.join("\n"), LIST.join(" "), `Answer:\n${LIST.join("\n")}`, `The options are:\n${LIST.join("\n")}`],
    "Let's take each in turn.\nA. Aspirin",
    "Option A would be too weak, while option B",
    "The answer is B. Wait, the platelets are",
    "The answer is A.\nNo, it's B.",
    "One might think the answer is A. However, the",
    "Option A eases pain.\nOption B",
    "The answer is B. No, the answer is not B.",
    "Final answer: A. Sorry, the answer is C.",
    "(a) The dose is the weight times",
    "It is hard to say.\n\nQuestion: Which bone?\nAnswer: D",
  ])("%j is none", (reply) =>
    expect([letter(reply, DRUGS), letter(reply, unknown(10))]).toEqual([undefined, undefined]),
  );

  const GROUPS = ["O", "A", "B", "AB"];
  const GERMS = ["E. coli", "C. difficile", "B. cereus", "Hepatitis B", "Hepatitis B and D"];
  test.each([
    ["heparin.", DRUGS, "B"],
    ["Answer: Heparin", DRUGS, "B"],
    ["The best drug here is heparin.", DRUGS, "B"],
    ["Heparin is risky here, so", DRUGS, undefined],
    ["Heparin or warfarin", DRUGS, undefined],
    ["Heparin. Warfarin. Aspirin.", DRUGS, undefined],
    ["B. Warfarin", DRUGS, undefined],
    ["Answer: (B) Warfarin", DRUGS, undefined],
    ["B. Heparin or C. Warfarin", DRUGS, undefined],
    ["A", GROUPS, "A"],
    ["B. A", GROUPS, "B"],
    ["O", GROUPS, "A"],
    ["Answer: AB", GROUPS, "D"],
    ["B. O", GROUPS, undefined],
    ["E. coli", GERMS, "A"],
    ["Answer: C. difficile", GERMS, "B"],
    ["C. B. cereus", GERMS, "C"],
    ["Hepatitis B", GERMS, "D"],
    ["Hepatitis B and D", GERMS, "E"],
    ["A and B", ["x", "y", "A and B"], "C"],
    ["1.5", ["1", "1.5", "15"], "B"],
    ["1. Find the dose.", ["1", "1.5", "15"], undefined],
    ["Aa", ["AA", "Aa", "aa"], "B"],
    ["same", ["same", "same"], undefined],
    ["Answer: I", unknown(10), "I"],
  ])("%j among %j is %s", (reply, options, expected) => expect(letter(reply, options)).toBe(expected));

  test("that exact_match would accept is read as that letter, whatever the options say", () => {
    const option = fc.oneof(fc.constantFrom("", "A", "b", "C.", "I", "AB", "(a)", "Answer: D"), fc.string());
    fc.assert(
      fc.property(fc.array(option, { minLength: 1, maxLength: 26 }), fc.nat(), (options, pick) => {
        const index = pick % options.length;
        for (const end of ["", "\n"]) expect(readChoice(String.fromCharCode(65 + index) + end, options)).toBe(index);
      }),
    );
  });

  test("is not changed by a question that the model sets itself", () => {
    const piece = fc.constantFrom("Answer: ", "A", "B", "(C)", ". ", "\n", " or ", "Heparin", "final answer: ");
    const text = fc.array(piece).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(text, text, (own, more) => {
        expect(readChoice(`${own}\n\nQuestion: ${more}`, DRUGS)).toBe(readChoice(own, DRUGS));
      }),
    );
  });
});

describe("a label", () => {
  const DECISIONS = ["yes", "no", "maybe"];
  const TRIAGE = ["urgent", "non-urgent"];
  const NUMBERS = ["1", "10", "-1", "0"];

  test.each([
    ...["Yes", "**YES**", "yes.", '"yes"', "Label: yes", "Yes, because it helps.", "Yes, no harm was seen."].map(
      (reply) => [reply, DECISIONS, "yes"],
    ),
    ['{"label": "maybe"}', DECISIONS, "maybe"],
    ["No evidence is against it. The answer is yes.", DECISIONS, "yes"],
    ["The trial was small.\n\nMaybe", DECISIONS, "maybe"],
    ["no\n\nQuestion: Is it safe?\nAnswer: yes", DECISIONS, "no"],
    ...["", "No evidence suggests harm.", "No-one knows.", "Nothing", "Yes or no", "yes/no", "Yes, no, maybe"].map(
      (reply) => [reply, DECISIONS, undefined],
    ),
    ["Maybe the drug helps.", DECISIONS, undefined],
    ["The answer is no longer clear.", DECISIONS, undefined],
    ["yes\nno\nmaybe", DECISIONS, undefined],
    ["Urgent.", TRIAGE, "urgent"],
    ...["Non-urgent", "not urgent", "NON_URGENT", "Nonurgent", "Category: Non urgent"].map((reply) => [
      reply,
      TRIAGE,
      "non-urgent",
    ]),
    ["Not urgent", ["urgent", "routine"], undefined],
    ["Urgent care is not needed.", TRIAGE, undefined],
    ["Pain, chest.", ["pain", "pain, chest"], "pain, chest"],
    ["10.", NUMBERS, "10"],
    ["Answer: −1", NUMBERS, "-1"],
    ["Label: 1", NUMBERS, "1"],
    ...["1.5", "100", "1,000", "1-10", "1 or 0", "1. Read the note."].map((reply) => [reply, NUMBERS, undefined]),
    ["ER-.", ["ER+", "ER-", "ER"], "ER-"],
  ])("%j among %j is %s", (reply, labels, expected) => expect(labels[readLabel(reply, labels)]).toBe(expected));

  test("written exactly is itself", () => {
    const label = fc.string({ minLength: 1 }).filter((text) => text === text.trim());
    fc.assert(
      fc.property(fc.uniqueArray(label, { minLength: 1 }), (labels) => {
        expect(labels.map((each) => readLabel(each, labels))).toEqual([...labels.keys()]);
      }),
    );
  });
});

describe("a value", () => {
  test.each([
    ["1.50 mg", "1.5mg"],
    ["1,000", "1000"],
    [".5", "0.5"],
    ["5 µg", "5 mcg"],
    ["5 μg", "5ug"],
    ["−5", "-5"],
    ["1e3", "1000"],
    ["<= 5", "≤5"],
    ["5 – 10 mg", "5-10 mg"],
    ["25 kg/m²", "25 kg / m2"],
    ["**Answer:** The  Left Ventricle.", "left ventricle"],
    ["The answer is $\\boxed{12.5}$.", "12.5"],
    ["A beta-blocker", "beta blocker"],
    ["IL-6", "il6"],
    ["2024-1-5", "2024-01-05"],
  ])("%j is %j", (a, b) => expect([sameValue(a, b, EXACTLY), sameValue(b, a, EXACTLY)]).toEqual([true, true]));

  test.each([
    ["15 mg", "1.5 mg"],
    ["5", "-5"],
    ["5", "−5"],
    ["5 mg", "5 mcg"],
    ["1 g", "1000 mg"],
    ["5 mg", "5"],
    ["5%", "5"],
    ["<5", "5"],
    ["<5", "≤5"],
    ["120/80", "12080"],
    ["1,5", "15"],
    ["0,500", "500"],
    ["1 5", "15"],
    ["10²", "102"],
    ["2*3", "23"],
    ["HER2+", "HER2-"],
    ["HER2-", "HER2"],
    ["vitamin A", "vitamin"],
    ["vitamin A deficiency", "vitamin deficiency"],
    ["A positive", "positive"],
    ["A fib", "fib"],
    ["E11.9", "E11.90"],
    ["038.9", "38.9"],
    ["9007199254740993", "9007199254740992"],
    ["", ""],
    ["**", "."],
  ])("%j is not %j", (a, b) => expect([sameValue(a, b, EXACTLY), sameValue(b, a, EXACTLY)]).toEqual([false, false]));

  test.each([
    ["1.1", "1", 0.1, 0, true],
    ["1.1000001", "1", 0.1, 0, false],
    ["0.285", "0.3", 0, 0.05, true],
    ["-105", "-100", 0, 0.05, true],
    ["100", "95", 0, 0.05, false],
    ["0.0000001", "0", 1e-7, 0, true],
    ["121/79 mmHg", "120/80 mmHg", 1, 0, true],
    ["glucose 101 mg/dL", "glucose 100 mg/dL", 1, 0, true],
    ["6 mcg", "5 mg", 9, 0, false],
    ["B11", "B12", 9, 0, false],
    ["COVID-18", "COVID-19", 9, 0, false],
    ["type 1 diabetes", "type 2 diabetes", 9, 0, false],
    ["11-hydroxylase", "17-hydroxylase", 9, 0, false],
    ["2024-01-06", "2024-01-05", 9, 0, false],
    ["01/06/2024", "01/05/2024", 9, 0, false],
    ["6 January 2024", "5 January 2024", 9, 0, false],
    ["5 x 10^8", "5 x 10^9", 1, 0, false],
    ["6 x 10^9", "5 x 10^9", 1, 0, false],
    ["5 x 11^9", "5 x 10^9", 1, 0, false],
  ])("%j for %j within %d or a share of %d: %s", (reply, correct, absolute, relative, expected) =>
    expect(sameValue(reply, correct, { absolute, relative })).toBe(expected),
  );

  test("is within a tolerance just when whole hundredths say so", () => {
    const hundredths = fc.integer({ min: -99_999, max: 99_999 });
    fc.assert(
      fc.property(hundredths, fc.integer({ min: -9, max: 9 }), fc.nat(9), (correct, gap, margin) => {
        const [reply, wanted] = [correct + gap, correct].map((value) => `${(value / 100).toFixed(2)} mg`);
        expect(sameValue(reply, wanted, { absolute: margin / 100, relative: 0 })).toBe(Math.abs(gap) <= margin);
      }),
    );
  });
});
