import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { readBareScore } from "../../stages/annotate/bare-score.ts";
import { declared } from "../support/declared.ts";
import { verdict } from "../support/stand-in.ts";
import { jury } from "../support/study.ts";

const FILES = { "data.csv": "q\none\ntwo\n", "likert.txt": "Rate {dimension} of {RESPONSE} to {QUESTION}" };
const keys = (more = {}) => ({
  task: "open_ended",
  input: "q",
  metrics: [jury(["a", "b"], { prompt_file: "likert.txt", dimensions: ["accuracy", "tone"], ...more })],
});
const rating = ({ model, prompt }) => {
  if (model === "m") return "A {dimension} reply";
  return prompt.startsWith("Rate accuracy") ? (model === "judge-a" ? "5" : "**4**") : "Score: 2/5";
};

test("each dimension is asked on its own and reported beside the mean, and a new one costs only its own calls", async () => {
  const project = await declared(keys(), FILES, rating);
  expect((await project.status()).calls.needed).toBe(2 + 8);
  const result = await project.run();
  expect(result.scores).toMatchObject({
    jury_score: { mean: 3.25 },
    "jury_score.accuracy": { mean: 4.5 },
    "jury_score.tone": { mean: 2 },
  });
  expect(project.server.take().map(({ prompt }) => prompt)).toContain(
    "Rate tone of A {dimension} reply to Question: one",
  );
  expect(await project.json("verify", result.manifest)).toMatchObject({
    status: "verified",
    results: [{ not_proved: [] }],
  });

  project.setBenchmark(keys({ dimensions: ["safety", "accuracy", "tone"] }));
  expect(await project.run()).toMatchObject({ calls: { made: 4 }, scores: { "jury_score.accuracy": { mean: 4.5 } } });
});

test("a judge that can't rate one dimension has no verdict, and is asked again about that one alone", async () => {
  const project = await declared(keys(), FILES, (call) =>
    call.model === "judge-b" && call.prompt.startsWith("Rate tone") && call.repeat < 3 ? "9" : rating(call),
  );
  expect(await project.run()).toMatchObject({
    status: "incomplete",
    scores: { "jury_score.accuracy": { mean: null, missing: 2 } },
  });
  expect(await project.run({ retryFailed: true })).toMatchObject({ status: "complete", calls: { made: 2 } });
});

test("with a task, a rubric's criteria are reported too", async () => {
  const project = await declared({ ...keys(), metrics: [jury(["a"])] }, FILES, ({ model }) =>
    model === "m" ? "yes" : verdict(5, 2),
  );
  expect((await project.run()).scores).toMatchObject({
    "jury_score.accuracy": { mean: 5 },
    "jury_score.clarity": { mean: 2 },
  });
});

test.each([
  [{ dimensions: undefined }, "no dimension is named"],
  [{ dimensions: ["tone", "tone"] }, "listed twice"],
  [{ dimensions: { tone: "Kind" } }, "{definition} slot"],
  [{ prompt_file: "judge.txt" }, "the rubric in judge.txt has accuracy and clarity"],
])("%j is refused", async (more, message) => {
  await expect((await declared(keys(more), FILES)).run()).rejects.toThrow(message);
});

test.each([
  ["4", 4],
  [" 4.5\n", 4.5],
  ["4/5", 4],
  ["4 out of 5", 4],
  ["3.\n\nIt misses 2 of the drugs.", 3],
  ["It misses 2 of the drugs.\n\n**Accuracy:** 3", 3],
  ['```json\n{"score": "4", "why": "1 slip"}\n```', 4],
  ['{"accuracy": {"score": 2}}', 2],
  ["Errors: 2", null],
  ["It has 2 errors.", null],
  ["1. It is wrong.\n2. It is long.", null],
  ["3\n4", null],
  ["3 or 4", null],
  ["4/10", null],
  ["0", null],
  ["", null],
])("a judge's %j is %s", (text, score) => {
  expect(Either.getOrNull(readBareScore(text, "accuracy", [1, 5], { edition: 3 }))).toBe(score);
});
