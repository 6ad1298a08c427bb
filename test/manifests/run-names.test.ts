import { expect, test } from "vitest";
import { runsFitting } from "../../manifests/run-names.ts";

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
