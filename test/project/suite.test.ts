import { rmSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { readSuite } from "../../project/suite.ts";
import { cases, csv, type StudyOptions, study } from "../support/study.ts";

const M = "cases:model=local/m";
const OTHER = "cases:model=local/other";
const group = (models = ["local/m"], more = {}) => ({ benchmarks: ["bench.yaml"], models, ...more });

const project = async (options: StudyOptions = {}) => {
  const s = await study(options);
  const declare = (runs: object[], more = {}, models = { "local/m": "m", "local/other": "other" } as object) => {
    const entries = Object.entries(models).map(([name, model]) => [
      name,
      { api: "openai-chat", base_url: s.server.url, model },
    ]);
    s.write("titer.yaml", stringify({ models: Object.fromEntries(entries), runs, ...more }));
  };
  const suite = (name = "default") =>
    execute(inProject(s.here(), undefined, (loaded) => Effect.map(readSuite(loaded, name), (found) => ({ ...found }))));
  const held = async (name?: string) => (await suite(name)).lines.map((line) => line.name);
  return { ...s, declare, suite, held };
};

test("a run leaves as soon as titer.yaml stops listing it, and comes back if the edit is undone", async () => {
  const s = await project();
  s.declare([group(["local/m", "local/other"])]);
  await s.run();
  s.declare([group(["local/new", "local/other"])], {}, { "local/new": "m", "local/other": "other" });
  expect(await s.suite()).toMatchObject({ lines: [{ name: OTHER }], missing: ["cases:model=local/new"] });
  s.declare([group(["local/m"], { max_eval_instances: 3 }), group(["local/other"], { max_eval_instances: 6 })]);
  expect(await s.held()).toEqual([OTHER]);
  s.declare([{ benchmarks: ["bench.yaml:num_output_tokens=7"], models: ["local/m"] }]);
  expect(await s.held()).toEqual([]);
  s.declare([group(["local/m", "local/other"])]);
  expect(await s.held()).toEqual([M, OTHER]);
});

test("a run from the command line stays and is named, until titer.yaml has listed it", async () => {
  const s = await project();
  const entries = ["bench.yaml:model=local/other"];
  await s.run({ entries });
  expect(await s.suite()).toMatchObject({ unlisted: [OTHER], notes: [expect.stringContaining(OTHER)] });
  s.declare([group(["local/other"])]);
  await s.run();
  s.declare([group()]);
  expect(await s.held()).toEqual([]);
  await s.run({ entries });
  expect(await s.held()).toEqual([OTHER]);
});

test("a pilot of a listed run stays beside it, and leaves with it", async () => {
  const s = await project();
  await s.run({ maxEvalInstances: 2 });
  await s.run();
  expect(await s.held()).toEqual(["cases:max_eval_instances=2,model=local/m", M]);
  s.declare([group(["local/other"])]);
  expect(await s.held()).toEqual([]);
});

test.each([
  ["a pilot", { maxEvalInstances: 2 }, {}],
  ["a full run", {}, { maxEvalInstances: 2 }],
])("%s from before an edit marks no average once the current results exist", async (_, before, after) => {
  const s = await project();
  s.declare([group(["local/m", "local/other"])]);
  await s.run(before);
  s.write("prompt.txt", "Answer. {question}");
  await s.run(after);
  await s.titer(["export", "-o", "out", "--format", "markdown"]);
  const standings = s.read("out/leaderboard.md").match(/^\| 1 .*$/gm);
  expect(standings).toEqual([expect.not.stringContaining("†"), expect.not.stringContaining("†")]);
});

test("a typo, or a file that is not here, drops no run", async () => {
  const s = await project();
  await s.run();
  for (const runs of [
    group(["local/mm"]),
    group(undefined, { benchmarks: ["bnech.yaml"] }),
    group(undefined, { benchmarks: ["bench.yaml:shot=2"] }),
    group(undefined, { benchmarks: ["bench.yaml:shots=1,2"] }),
  ]) {
    s.declare([runs], { declared_only: true });
    const { lines, notes } = await s.suite();
    expect(lines).toMatchObject([{ name: M }]);
    expect(notes[0]).toContain("titer.yaml:");
  }
  s.declare([group()], { declared_only: true });
  for (const name of ["data.csv", ".titer", "bench.yaml"]) {
    rmSync(s.path(name), { recursive: true });
    expect(await s.suite()).toMatchObject({ lines: [{ name: M }], missing: [], notes: [] });
  }
});

test("in a log that doesn't say what was listed, a renamed model leaves and any other run stays", async () => {
  const s = await project();
  s.declare([group(["local/m", "local/other"])]);
  await s.run();
  const older = s.logLines().map(({ listed: _, declared: __, ...line }) => `${JSON.stringify(line)}\n`);
  s.write("results/default/log.jsonl", older.join(""));
  s.declare([group(["local/new"])], {}, { "local/new": "m" });
  expect(await s.suite()).toMatchObject({ lines: [{ name: OTHER }], unlisted: [OTHER] });
});

test("with declared_only, other runs are made, say how to add them, and stay out", async () => {
  const s = await project();
  s.declare([group(["local/m", "local/other"])], { declared_only: true });
  const { warnings } = await s.report({ maxEvalInstances: 2 });
  expect(warnings).toEqual([expect.stringContaining('models: ["local/m"], max_eval_instances: 2 }')]);
  await s.run({ entries: ["bench.yaml:model=local/m"], trials: 2 });
  expect(await s.suite()).toMatchObject({ lines: [{ name: M }], missing: [OTHER] });
  const { stderr } = await s.titer(["export", "-o", "out", "--format", "csv"]);
  expect(stderr).toContain(`lists "${OTHER}", with no result`);
  expect(stderr).toContain("last change to its trials");
});

test("a run has one result when its data grows past the sample size, and shrinks again", async () => {
  const s = await project({ rows: 4 });
  s.declare([group(undefined, { max_eval_instances: 5 })]);
  for (const [rows, name] of [
    [4, M],
    [8, "cases:max_eval_instances=5,model=local/m"],
    [4, M],
  ] as const) {
    s.write("data.csv", csv(cases(rows)));
    await s.run();
    expect(await s.held()).toEqual([name]);
  }
});

test("another suite follows titer.yaml only when its runs are run into it", async () => {
  const s = await project();
  await s.run({ suite: "pilot" });
  s.declare([group(["local/other"])], { declared_only: true });
  expect(await s.held("pilot")).toEqual([M]);
  await s.run({ suite: "pilot" });
  expect(await s.held("pilot")).toEqual([OTHER]);
});

test("a run whose manifest is gone can be withdrawn, and comes back with no call", async () => {
  const s = await project();
  s.declare([group(["local/m", "local/other"])]);
  const { manifest } = await s.run();
  rmSync(s.path(`results/default/${manifest.slice(7)}.json`));
  expect((await s.titer(["export", "-o", "out", "--format", "csv"])).stderr).toContain(`titer withdraw "${M}"`);
  expect(await s.titer(["withdraw", "local/m", "cases"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(OTHER),
  });
  expect(await s.held()).toEqual([M, OTHER]);
  expect(await s.json("withdraw", "local/m")).toMatchObject({ code: 0, runs: [{ name: M, manifest }] });
  expect((await s.titer(["export", "-o", "out", "--format", "csv"])).code).toBe(0);
  expect((await s.status()).reasons).toEqual(["it was withdrawn from suite default"]);
  expect(await s.run()).toMatchObject({ manifest, calls: { made: 0 } });
  expect(await s.held()).toEqual([M, OTHER]);
});

test("an entry that leaves out its declared settings says so, and --only runs it as declared", async () => {
  const s = await project();
  const benchmarks = ["bench.yaml", "bench.yaml:num_output_tokens=7", "absent.yaml"];
  s.declare([group(["local/m", "local/other"], { benchmarks, max_eval_instances: 2, trials: 2 })]);
  const name = "cases:max_eval_instances=2,model=local/m";
  const { stderr } = await s.titer(["status", "cases:model=local/m"]);
  expect(stderr).toContain("a sample size of 2 and 2 trials");
  expect(stderr).toContain(`--only "${name}"`);
  expect((await s.report({ only: [name] })).runs).toMatchObject([{ name, calls: { made: 4 } }]);
  await expect(s.report({ only: ["nothing"] })).rejects.toThrow(name);
});

test("a plain run after --disable-cache says that newer replies exist", async () => {
  const s = await project({ behaviour: ({ repeat }) => (repeat === 0 ? "yes" : "maybe") });
  await s.run();
  const { salt } = s.manifest(await s.run({ disableCache: true })).model;
  const warning = expect.stringMatching(`^Newer replies exist .*exact_match 0.000.*--salt ${salt}`);
  expect((await s.report()).warnings).toEqual([warning]);
  expect((await s.report()).warnings).toEqual([warning]);
  s.write("prompt.txt", "Answer. {question}");
  await s.run();
  expect((await s.report()).warnings).toEqual([]);
});
