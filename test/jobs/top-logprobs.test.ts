import { expect, test } from "vitest";
import { readProbability } from "../../stages/metric/answers/read-probability.ts";
import { study } from "../support/study.ts";

const logs = (chances: Record<string, number>) => Object.entries(chances).map(([token, p]) => [token, Math.log(p)]);

test.each([
  [["yes", "no"], [{ yes: 0.4, " Yes": 0.2, The: 0.2, no: 0.2 }], 0.75],
  [["yes", "no", "maybe"], [{ no: 0.5, may: 0.4, yes: 0.1 }], 0.1],
  [
    ["class a", "class b"],
    [
      { class: 0.9, The: 0.1 },
      { " b": 0.7, " a": 0.3 },
    ],
    0.3,
  ],
  [["yes", "no"], [{ no: 0.78, The: 0.2 }], 0.025],
])("among %j, the tokens %j give the first label %d", (labels, positions, expected) => {
  const topLogprobs = positions.map(logs);
  const tokens = topLogprobs.map(([first]) => first);
  const given = tokens.map(([token]) => token).join("");
  expect(readProbability(given, { labels, positive: labels[0], given, tokens, topLogprobs })).toBeCloseTo(expected, 10);
});

test("top_logprobs are scored from recorded replies, and leave a run without a positive label as it was", async () => {
  const answering = (withTop: boolean) => () => {
    const top = logs({ yes: 0.4, Yes: 0.4, no: 0.2 }).map(([token, logprob]) => ({ token, logprob }));
    const content = [{ ...top[0], ...(withTop && { top_logprobs: top }) }];
    return { body: { choices: [{ message: { content: "yes" }, finish_reason: "stop", logprobs: { content } }] } };
  };
  const benchmark = { task: "classification", labels: ["yes", "no"], metrics: undefined };
  const projects = [];
  for (const withTop of [true, false])
    projects.push(await study({ rows: 2, benchmark, model: { revision: "r1" }, behaviour: answering(withTop) }));
  const [project, plain] = projects;
  expect((await project.run()).manifest).toBe((await plain.run()).manifest);
  expect(await project.json("verify", "cases")).toMatchObject({ ok: true });

  project.setBenchmark({ positive_label: "yes" });
  const { calls, scores } = await project.run();
  expect(calls.made).toBe(0);
  expect(scores.brier.mean).toBeCloseTo((0.2 ** 2 + 0.8 ** 2) / 2, 10);
  expect(await project.json("verify", "cases")).toMatchObject({ ok: true });
});
