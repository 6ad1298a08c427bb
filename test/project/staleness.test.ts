// `status` and the leaderboard's marks must give one answer to "is it stale?".
import { expect, test } from "vitest";
import { boardOf } from "../support/board.ts";
import { study } from "../support/study.ts";

const verdicts = async (project) => ({
  status: (await project.status()).reasons.length > 0,
  marked: (await boardOf(project)).cells[0].marks.includes("stale"),
});
const FRESH = { status: false, marked: false };
const STALE = { status: true, marked: true };

const PLUGIN = (from: string) =>
  `import { value } from "${from}"; export const metrics = { fixed: { score: () => value } };`;
const PACKAGE = (version: string) => JSON.stringify({ name: "scale", version, type: "module", main: "index.js" });

const withPlugin = async () => {
  const project = await study({
    rows: 2,
    benchmark: { metrics: [{ name: "exact_match" }, { name: "plugin.fixed" }] },
    files: {
      "first.ts": PLUGIN("scale"),
      "second.ts": "export const metrics = { fixed: { score: () => 0.25 } };",
      "node_modules/scale/package.json": PACKAGE("1.0.0"),
      "node_modules/scale/index.js": "export const value = 0.5;",
    },
  });
  project.write("titer.yaml", `plugins: [first.ts]\n${project.read("titer.yaml")}`);
  return project;
};
const addToRun = (line: string) => (project) =>
  project.write("titer.yaml", `${project.read("titer.yaml")}    ${line}\n`);

test.each([
  ["a plug-in's package is upgraded", (project) => project.write("node_modules/scale/package.json", PACKAGE("2.0.0"))],
  ["the project names another plug-in module", (project) => project.edit("titer.yaml", "first.ts", "second.ts")],
  ["the run gets more trials", addToRun("trials: 2")],
  ["the run gets another metric", addToRun("metrics: [rouge_l]")],
])("both say stale when %s, and neither does after a run", async (_, edit) => {
  const project = await withPlugin();
  await project.run();
  expect(await verdicts(project)).toEqual(FRESH);
  edit(project);
  expect(await verdicts(project)).toEqual(STALE);
  await project.run();
  expect(await verdicts(project)).toEqual(FRESH);
});

test("a result that was run with flags is compared under those flags", async () => {
  const project = await withPlugin();
  project.setBenchmark({ metrics: [{ name: "exact_match" }] });
  await project.run({ trials: 2, metrics: ["rouge_l", "plugin.fixed"] });
  expect((await boardOf(project)).cells).toMatchObject([{ marks: [] }]);
  project.write("first.ts", `${PLUGIN("scale")}\n// Edited.`);
  expect((await boardOf(project)).warnings.join()).toContain("plug-in first.ts");
});

test("edited data is seen in a clone that has no store, and none is left there", async () => {
  const project = await study({ rows: 2 });
  await project.run();
  project.remove(".titer");
  expect((await boardOf(project)).cells).toMatchObject([{ marks: [] }]);
  project.edit("data.csv", "case 1", "case one");
  expect((await boardOf(project)).warnings.join()).toContain("last change to its data.");
  expect(project.filesUnder(".").filter((file) => file.startsWith(".titer"))).toEqual([]);
});

test("an edited prompt is still seen when the data is gone or the model is no longer declared", async () => {
  const project = await study({ rows: 2 });
  await project.run({ entries: ["bench.yaml:model=local/other"] });
  project.edit("titer.yaml", "local/other:", "local/renamed:");
  expect((await boardOf(project)).cells[0].caveats.join()).toContain("may be stale");
  project.edit("prompt.txt", "briefly", "fast");
  project.write("data.csv", "");
  expect((await boardOf(project)).warnings.join()).toContain("last change to its prompt template.");
});
