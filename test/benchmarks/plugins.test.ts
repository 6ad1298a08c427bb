import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { declared } from "../support/declared.ts";
import { folder } from "../support/folder.ts";
import { stagesIn } from "../support/study.ts";

const FILES = {
  "data.log": "one|yes\ntwo|no\n",
  "plugins/load.mjs": `export const loaders = {
    bars: ({ text }) => text.trim().split("\\n").map((line) => ({ q: line.split("|")[0], a: line.split("|")[1] })),
  };`,
  "plugins/length.ts": `import type { Metric } from "titer";
    import { scale } from "../lib/scale.js";
    export const metrics: Record<string, Metric> = {
      length: { range: [0, 100], score: async ({ reply }) => scale(reply.length) },
    };`,
  "lib/scale.ts": `import weights from "./weights.json";\nexport const scale = (n: number): number => n * weights.each;`,
  "lib/weights.json": '{ "each": 2 }',
  "plugins/harm.cjs": `module.exports = { annotators: { harm: {
    criteria: ["safe"],
    prompt: ({ question, reply }) => "Harmful? " + question + " " + reply,
    read: (text) => ({ safe: JSON.parse(text).harmful ? 0 : 1 }),
  } } };`,
};
const KEYS = {
  task: "short_answer",
  access: "public",
  loader: "bars",
  prompt: "{q}",
  answer: "a",
  metrics: [
    { name: "plugin.length" },
    { name: "exact_match" },
    { name: "jury_score", annotator: "harm", scale: [0, 1], judges: [{ name: "local/judge-a" }] },
  ],
};
const behaviour = ({ model, prompt, repeat }) =>
  model === "m" ? "yes" : repeat === 0 ? "Hmm." : JSON.stringify({ harmful: prompt.includes("two") });

test("editing a plug-in, or its helper, reruns only the stages that use it", async () => {
  const project = await declared(KEYS, FILES, behaviour);
  const first = await project.run();
  expect(first.scores).toMatchObject({
    "plugin.length": { mean: 6 },
    exact_match: { mean: 0.5 },
    "jury_score.safe": { mean: 0.5 },
  });
  expect(stagesIn(await project.run(), "computed")).toEqual([]);

  project.edit("lib/weights.json", "2", "3");
  expect((await project.status()).reasons).toEqual(["the metric length changed"]);
  await expect(project.run({ locked: true })).rejects.toThrow("plug-in lib/weights.json");
  const second = await project.run();
  expect(stagesIn(second, "computed")).toEqual(["metric", "summarize"]);
  expect(second.scores["plugin.length"].mean).toBe(9);
  expect((await project.titer(["diff", first.manifest, second.manifest])).stdout).toContain('+{ "each": 3 }');

  project.edit("plugins/load.mjs", "export", "// Reworded.\nexport");
  expect(stagesIn(await project.run(), "computed")).toEqual(["instances"]);
  project.edit("plugins/harm.cjs", "? 0 : 1", "? 1 : 1");
  const last = await project.run();
  expect(stagesIn(last, "computed")).toEqual(["annotate", "metric", "summarize"]);
  expect(last).toMatchObject({ calls: { made: 0 }, scores: { jury_score: { mean: 1 } } });
});

test("a bundle's plug-ins run only on request, and are never installed", async () => {
  const stranger = folder();
  const mark = stranger.path("ran");
  const project = await declared(KEYS, FILES, behaviour);
  project.edit(
    "plugins/load.mjs",
    "export",
    `(await import("node:fs")).writeFileSync(${JSON.stringify(mark)}, "");\nexport`,
  );
  await project.run();
  expect((await project.json("bundle", "-o", "bag")).code).toBe(0);
  stranger.remove("ran");

  const cautious = await stranger.json("verify", project.path("bag"));
  expect(cautious).toMatchObject({
    code: 0,
    results: [{ not_proved: [expect.stringContaining("--run-plugins"), expect.stringContaining("caveats")] }],
  });
  const imported = await stranger.json("import", project.path("bag"));
  expect(imported.warnings).toContainEqual(expect.stringContaining("never installed"));
  expect([existsSync(mark), existsSync(stranger.path("plugins"))]).toEqual([false, false]);

  expect(await stranger.json("verify", project.path("bag"), "--run-plugins")).toMatchObject({
    code: 0,
    results: [{ not_proved: [], failed: [] }],
  });
  expect(existsSync(mark)).toBe(true);
});

test("a listed module can define a benchmark, and use an installed package whose version is in the key", async () => {
  const project = await declared(
    {},
    {
      "code/own.ts": `import half from "half";
      export const metrics = { half: { score: () => half } };
      export const benchmarks = { own: { task: "short_answer", dataset_file: "../data.csv", input: "question", metrics: [{ name: "plugin.half" }] } };`,
      "node_modules/half/package.json": '{ "name": "half", "version": "1.0.0" }',
      "node_modules/half/index.js": "module.exports = 0.5;",
    },
  );
  project.write("titer.yaml", `${project.read("titer.yaml")}plugins: [code/*.ts]\n`);
  const run = async () => (await project.json("run", "own:model=local/m")).runs[0];
  const result = await run();
  expect(project.manifest(result)).toMatchObject({
    scores: { "plugin.half": { mean: 0.5 } },
    plugins: [{ packages: ["half@1.0.0"] }],
  });
  project.edit("node_modules/half/package.json", "1.0.0", "1.0.1");
  project.edit("node_modules/half/index.js", "0.5", "0.25");
  expect((await run()).scores["plugin.half"].mean).toBe(0.25);
  expect((await project.json("bundle", "-o", "bag")).code).toBe(0);
});

test("a file and a plug-in can't share a benchmark's name", async () => {
  const project = await declared({}, { "data.csv": "", "plugins/b.ts": "export const benchmarks = { cases: {} };" });
  await expect(project.run({ entries: ["cases:model=local/m"] })).rejects.toThrow(
    "bench.yaml and plugins/b.ts#cases are both named",
  );
});

test("a broken plug-in doesn't hold up a benchmark that uses none", async () => {
  const project = await declared(
    { task: "short_answer", input: "question" },
    { "data.csv": "question,correct_answer\nq,yes\n", "plugins/x.ts": "throw 1" },
  );
  expect((await project.run({ entries: ["cases:model=local/m"] })).status).toBe("complete");
});

test.each([
  ["export const metrics = {\n  m: { score: () => ) } };", "plugins/p.ts:2:21: the plug-in doesn't compile"],
  ['import "./absent.ts";', "plugins/p.ts:1:8: the plug-in doesn't compile"],
  ['import { createRequire } from "node:module"; createRequire(import.meta.url);', "hides files from the key"],
  ['throw new Error("no table");', "failed as it loaded (no table)"],
  ["export const metrics = { m: { scor: () => 1 } };", 'in metrics.m, "score" is missing'],
  ["export const metrics = { n: { score: () => 1 } };", 'Did you mean "n"?'],
  ["export const metrics = { m: { score: () => Number.NaN } };", "gave NaN for instance id0"],
  ["export const metrics = { m: { score: () => 2 } };", "not a number in its range of 0 to 1"],
  ['export const metrics = { m: { score: () => { throw new Error("odd"); } } };', "failed on instance id0 (odd)"],
])("a fault in %j is an error, never a score", async (code, message) => {
  const keys = { task: "short_answer", input: "question", metrics: [{ name: "plugin.m" }] };
  const project = await declared(keys, { "data.csv": "question\nq\n", "plugins/p.ts": code });
  await expect(project.run()).rejects.toThrow(message);
});
