import fc from "fast-check";
import { expect, test } from "vitest";
import { replyOf } from "../../models/reply.ts";
import { measuresOf } from "../../stages/classes.ts";
import { readProbability } from "../../stages/metric/answers/read-probability.ts";
import { readSet } from "../../stages/metric/answers/read-set.ts";
import { readReply, trialValues } from "../../stages/metric/classes.ts";
import { Scoreboard } from "../../stages/summarize/scoreboard.ts";

const probabilityIn = (reply: string, given?: string, more = {}) =>
  readProbability(reply, {
    labels: ["yes", "no"],
    positive: "yes",
    given,
    tokens: undefined,
    isTruncated: false,
    ...more,
  });

test.each([
  ["yes\nProbability: 0.85", "yes", 0.85],
  ["no\n**Probability of sepsis:** 12%", "no", 0.12],
  ['{"label": "no", "probability": 0.2}', "no", 0.2],
  ['{"label": "no", "confidence": 0.7}', "no", 0.3],
  ['{"label": "no", "risk_score": 1e-3}', "no", 0.001],
  ["No. I am 90% confident.", "no", 0.1],
  ["yes (probability 0.9)", "yes", 0.9],
  ["yes, with a probability of 0.75.", "yes", 0.75],
  ["no. The probability that it is urgent is 0.25", "no", 0.25],
  ["P(no) = 0.6, P(yes) = 0.4", "no", 0.4],
  ["Probability of no: 0.6", "no", 0.4],
  ["Probability (0 to 1): 0,35", undefined, 0.35],
  ["yes (0.8)", "yes", 0.8],
  ["0.83", undefined, 0.83],
  ["Probability: 1", "yes", 1],
  ["Probability: 85", "yes", undefined],
  ["Probability: 0.6-0.8", "yes", undefined],
  ["Probability: 1/4", "yes", undefined],
  ["Probability: -0.2", "yes", undefined],
  ["Confidence: 0.9", undefined, undefined],
  ["yes. The saturation is 88% and p = 0.03 (95% confidence interval 0.2 to 0.4).", "yes", undefined],
])("the probability in %j", (reply, given, expected) => {
  expect(probabilityIn(reply, given)).toBe(expected);
});

test("log-probabilities count only for the label's own tokens, and a number that was cut off is not read", () => {
  const tokens = [
    ["Answer:", -2],
    [" No", Math.log(0.8)],
    [".", -1],
  ];
  expect(probabilityIn("Answer: No.", "no", { tokens })).toBe(0.2);
  expect(probabilityIn("yes. Probability: 0.", "yes", { isTruncated: true })).toBeUndefined();
});

test.each([
  ["A, C", [0, 2]],
  ["CA", [0, 2]],
  ['{"answers": ["A", "D"], "why": "B is wrong"}', [0, 3]],
  ["B is out. The correct answers are **A** and **C**.", [0, 2]],
  ["- A. Fever\n- C. Nausea and vomiting\n\nBoth are typical.", [0, 2]],
  ["nausea and vomiting; a rash", [1, 2]],
  ["A, C\nB is not typical.", undefined],
  ["None.", []],
  ["A or C", undefined],
  ["A, but not C", undefined],
  ["A, F", undefined],
  ["", undefined],
])("the options in %j", (reply, expected) => {
  expect(readSet(reply, ["Fever", "A rash", "Nausea and vomiting", "Cough"], "options")).toEqual(expected);
});

const LABELS = ["high", "medium", "low"];

const scoresOf = (rows, multiple: boolean) => {
  const classes = { labels: LABELS, positive: "high", multiple };
  const board = new Scoreboard({ values: { metrics: measuresOf(classes), range: [0, 1], classes } });
  for (const { correct, replies } of rows) {
    const trials = replies.map((raw) =>
      trialValues(
        classes,
        { id: "", fields: {}, correct, incorrect: [] },
        readReply({ ...classes, edition: 3 }, replyOf([raw]), raw.text),
      ),
    );
    board.add({ values: { trials } });
  }
  return board.scores;
};

test("no figure improves when a reply is replaced by one that is unreadable, refused or cut off", () => {
  const label = fc.constantFrom(...LABELS);
  const answered = fc
    .tuple(label, fc.constantFrom(0, 0.2, 0.5, 1))
    .map(([given, probability]) => ({ outcome: "answered", text: `${given}\nProbability: ${probability}` }));
  const spoiled = fc.constantFrom(
    { outcome: "answered", text: "It depends." },
    { outcome: "truncated", text: "The patient has" },
    { outcome: "refused", text: "high\nProbability: 1" },
    { outcome: "filtered", text: "low" },
  );
  const row = fc.record({ correct: label, replies: fc.tuple(answered, fc.oneof(answered, spoiled)) });
  fc.assert(
    fc.property(fc.array(row, { minLength: 2, maxLength: 8 }), spoiled, fc.boolean(), (rows, reply, multiple) => {
      const [first, ...others] = rows;
      const before = scoresOf(rows, multiple);
      const after = scoresOf([{ ...first, replies: [reply, first.replies[1]] }, ...others], multiple);
      for (const [metric, { mean }] of Object.entries(after)) {
        if (mean === null) continue;
        const gain = (metric === "brier" ? -1 : 1) * (mean - (before[metric].mean ?? 0));
        expect(gain, metric).toBeLessThan(1e-12);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
