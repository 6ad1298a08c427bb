import { expect, test } from "vitest";
import { runsFitting, shortNames } from "../../manifests/run-names.ts";

const NAMES = [
  "qa:model=ollama/llama:8b,prompt=plain",
  "qa:max_eval_instances=5,model=ollama/llama:8b,prompt=plain",
  "qa:model=ollama/llama:8b,prompt=plainer",
];

test.each([
  [NAMES[0], [0]],
  ["qa:prompt=plain,model=ollama/llama:8b", [0]],
  ["prompt=plain,model=ollama/llama:8b", [0, 1]],
  ["qa:prompt=plain,max_eval_instances=5", [1]],
  ["plainer", [2]],
  ["other:prompt=plain,model=ollama/llama:8b", []],
  ["", []],
])("%j fits the runs %j", (typed, expected) => {
  const runs = NAMES.map((name, index) => ({ name, index }));
  expect(runsFitting(typed, runs).map(({ index }) => index)).toEqual(expected);
});

test("a manuscript may reorder a name and drop its sample size, unless that could mean another run", () => {
  const names = [
    "a:max_eval_instances=5,model=m",
    "b:max_eval_instances=5,model=m",
    "b:max_eval_instances=9,model=m",
    "c:max_eval_instances=5,model=m,style=x",
    "c:model=m,style=x",
  ];
  const short = shortNames(names);
  expect([short.get("a:model=m"), short.get("a:model=m,max_eval_instances=5")]).toEqual([names[0], names[0]]);
  expect(short.get("c:style=x,model=m")).toBe(names[4]);
  for (const name of ["b:model=m", "c:model=m", ...names]) expect(short.has(name), name).toBe(false);
});
