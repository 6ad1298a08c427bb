import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { plainProgress } from "../../cli/progress.ts";
import { runInProcess } from "../support/in-process.ts";
import { study } from "../support/study.ts";

/** Gives the lines that a log gets for events of the form [second, label, state]. */
const logOf = (events) => {
  const stderr = new PassThrough();
  let now = 0;
  const { onNode } = plainProgress({ stderr } as never, () => now);
  for (const [second, label, state] of events) {
    now = second * 1000;
    onNode({ key: label, stage: "request", benchmark: "cases:prompt=b", label, state, done: second, items: 60 });
  }
  return stderr.read()?.toString().trimEnd().split("\n") ?? [];
};

test("a log follows a slow stage to its end", () => {
  const running = [0, 5, 11, 15, 22].map((second) => [second, "model m", "running"]);
  expect(logOf([...running, [23, "model m", "computed"]])).toEqual([
    "request    cases:prompt=b, model m: 11 of 60",
    "request    cases:prompt=b, model m: 22 of 60",
    "request    cases:prompt=b, model m: computed",
  ]);
});

test("a log of quick stages gets a line every ten seconds, and none in a short run", () => {
  const quick = (seconds) => seconds.map((second) => [second, `model ${second}`, "computed"]);
  expect(logOf(quick([1, 2, 9]))).toEqual([]);
  expect(logOf(quick([1, 9, 11, 12, 22]))).toEqual([
    "request    cases:prompt=b, model 11: computed",
    "request    cases:prompt=b, model 22: computed",
  ]);
});

test("a run leaves out only the match scores that repeat another, and --json has them all", async () => {
  const s = await study({ behaviour: () => "Yes." });
  const titer = async (...args) => (await runInProcess(args, s.root, {})).stdout;
  const matches = (text) => [...text.matchAll(/^ +(\w*exact_match) /gm)].map(([, name]) => name);
  const printed = await titer("run", "bench.yaml:model=local/m");
  expect(matches(printed)).toEqual(["exact_match", "quasi_exact_match"]);
  expect(printed).toContain("--json gives every score.");
  const { runs } = JSON.parse(await titer("run", "bench.yaml:model=local/m", "--json"));
  expect(Object.keys(runs[0].scores).filter((name) => name.endsWith("exact_match"))).toHaveLength(4);
});
