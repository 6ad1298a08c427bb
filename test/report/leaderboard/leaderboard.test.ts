import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { verify } from "../../../jobs/results/verify.ts";
import { fsck } from "../../../jobs/store/fsck.ts";
import { gc } from "../../../jobs/store/gc.ts";
import { boardOf } from "../../support/board.ts";
import { blobPath, forgeManifest } from "../../support/forgery.ts";
import { jobIn } from "../../support/jobs.ts";
import { type Behaviour, verdict } from "../../support/stand-in.ts";
import { jury, study } from "../../support/study.ts";

/** local/m is always right, and local/other always says yes. Judges give 5 to "no" and 3 to "yes". */
const behaviour: Behaviour = ({ model, prompt }) => {
  if (model.startsWith("judge")) return verdict(prompt.includes("Reply: no") ? 5 : 3);
  return model === "m" && Number(/case (\d+)/.exec(prompt)?.[1]) % 2 === 1 ? "no" : "yes";
};

const entries = (benchmarks: string[], models = ["local/m", "local/other"]) =>
  benchmarks.flatMap((benchmark) => models.map((model) => `${benchmark}:model=${model}`));

const another = (fields: object) =>
  stringify({ prompt_file: "prompt.txt", dataset_file: "data.csv", metrics: [{ name: "exact_match" }], ...fields });

const standingsOf = (table) => Object.fromEntries(table.standings.map((standing) => [standing.model, standing]));

test("a leaderboard averages, ranks and prices a suite, and cites its runs in a manifest of its own", async () => {
  const project = await study({
    rows: 16,
    behaviour,
    model: { price: { input: 1000, output: 10_000 } },
    benchmark: { category: "Triage" },
    files: { "judged.yaml": another({ name: "judged", metrics: [jury(["a"])] }) },
  });
  const { runs } = await project.report({
    entries: entries(["bench.yaml", "judged.yaml"], ["local/m", "local/other", "baseline/lead"]),
  });
  const board = await boardOf(project);

  expect(board.tables.map(({ title }) => title)).toEqual(["Overall", "Triage", "Other benchmarks"]);
  expect(board.columns.map(({ id, rescaling }) => [id, rescaling])).toEqual([
    ["cases", null],
    ["judged", "(s − 1) / 4"],
  ]);
  expect(board.tables[0].notes.join()).toContain("rescaled as (s − 1) / 4 for judged");
  expect(board.tables[0].standings).toMatchObject([
    { model: "local/m", macro_average: { value: 0.875 }, mean_win_rate: { value: 1 }, rank: { range: [1, 1] } },
    { model: "local/other", macro_average: { value: 0.5 }, mean_win_rate: { value: 0 }, rank: { range: [2, 2] } },
    { model: "baseline/lead", macro_average: { value: 0.25 }, mean_win_rate: null, rank: null, cost: 0 },
  ]);
  expect(standingsOf(board.tables[0])["local/m"].cost).toBeCloseTo(0.64, 12);
  expect(board.cells.find(({ run }) => run === "judged:model=local/m")).toMatchObject({
    scaled: { value: 0.75 },
    cost: { model: 0.32, jury: 0.32 },
    jury: { judges: [{ mean: 4, failure_rate: 0 }] },
    marks: [],
  });

  const saved = JSON.parse(project.read(`results/default/leaderboards/${board.manifest.slice(7)}.json`));
  expect(saved.results.map(({ manifest }) => manifest).sort()).toEqual(runs.map(({ manifest }) => manifest).sort());
  expect(await boardOf(project)).toEqual(board);
});

test("it is cached, explained and verified by its id, and fsck and gc leave it alone", async () => {
  const project = await study({ behaviour });
  await project.report({ entries: entries(["bench.yaml"]) });
  const { manifest } = await boardOf(project);
  const path = `results/default/leaderboards/${manifest.slice(7)}.json`;
  const { output } = JSON.parse(project.read(path));
  const made = statSync(project.path(blobPath(output))).ino;
  project.remove("results/default/leaderboards");
  expect([(await boardOf(project)).manifest, statSync(project.path(blobPath(output))).ino]).toEqual([manifest, made]);

  const id = manifest.slice(7, 15);
  expect((await project.titer(["explain", id])).stdout).toMatch(
    /1 \(1 to 2\) +local\/m +1\.000.*cases:model=local\/other/s,
  );
  expect((await project.titer(["explain", id, "--json"])).stdout).toBe(project.read(path));
  const verifying = (target: string) => jobIn(project, (found) => verify(found, target, false));
  expect(await verifying(id)).toMatchObject({ status: "verified", results: [{}, {}] });
  const flatter = (forged) => Object.assign(forged.tables[0].standings[0].rank, { range: [1, 1] });
  expect(await verifying(forgeManifest(project, path, flatter))).toMatchObject({ status: "failed" });

  await jobIn(project, (found) => gc(found, false));
  expect(await jobIn(project, (found) => fsck(found))).toMatchObject({ ok: true });
  expect((await boardOf(project)).manifest).toBe(manifest);

  project.remove(".titer");
  const alone = await boardOf(project);
  expect(alone.tables[0].notes.join()).toContain("Compared without pairing");
  expect(alone.tables[0].standings.map(({ macro_average }) => macro_average.value)).toEqual([1, 0.5]);
  expect(project.filesUnder(".").filter((file) => file.startsWith(".titer"))).toEqual([]);
});

test.each([
  ["prompt", (project) => project.edit("prompt.txt", "briefly", "fast"), "prompt template"],
  ["data", (project) => project.edit("data.csv", "case 1 urgent?,no", "case 1 urgent?,yes"), "data"],
  ["jury", (project) => project.edit("titer.yaml", "[local/judge-a]", "[local/judge-b]"), "judge local/judge-a"],
  [
    "definition",
    (project) => project.edit("bench.yaml", "name: cases", "name: cases\nmax_tokens: 9"),
    "benchmark file",
  ],
])(
  "a result from before a change of %s is stale, and shares no column with a later one",
  async (facet, edit, input) => {
    const project = await study({
      rows: 2,
      behaviour,
      benchmark: { metrics: [{ name: "jury_score", prompt_file: "judge.txt" }] },
    });
    project.write("titer.yaml", `${project.read("titer.yaml")}judges: [local/judge-a]\n`);
    await project.run();
    edit(project);
    await project.run({ entries: ["bench.yaml:model=local/other"] });
    const { columns, cells, tables, ...board } = await boardOf(project);
    expect(columns.map(({ differs_by }) => differs_by)).toEqual([[facet], [facet]]);
    expect(Object.fromEntries(cells.map(({ model, marks }) => [model, marks]))).toEqual({
      "local/m": ["stale"],
      "local/other": [],
    });
    expect(board.warnings).toEqual([expect.stringContaining("model=local/other"), expect.stringContaining(input)]);
    expect(tables[0].standings).toMatchObject(Array(2).fill({ rank: null, mean_win_rate: null }));
  },
);

test("a smoke test never replaces a full run, and an incomplete result is not ranked", async () => {
  const project = await study({
    behaviour: (call) =>
      call.model === "judge-a" && call.prompt.includes("case 5") ? { status: 400 } : behaviour(call),
  });
  const three = entries(["bench.yaml"], ["local/m", "local/other", "local/judge-a"]);
  await project.report({ entries: three, maxEvalInstances: 2, sample: "stable" });
  await project.report({ entries: three });
  const { columns, cells, tables } = await boardOf(project);
  expect(columns.map(({ title }) => title).sort()).toEqual(["cases (n = 2)", "cases (n = 6)"]);
  expect(cells.filter(({ marks }) => marks.length > 0)).toMatchObject([{ marks: ["incomplete"], rank: null }]);
  expect(tables[0].standings).toMatchObject([
    { model: "local/m" },
    { macro_average: { value: 0.5 } },
    { model: "local/judge-a", macro_average: null, partial: true },
  ]);
  expect(tables[0].notes.join()).toMatch(/Not counted.*n = 2.*judge-a has no complete result on cases \(n = 6\)/);
});

test("staleness follows an entry's jury file, a catalog benchmark's model, and deployments elsewhere", async () => {
  const project = await study({
    rows: 2,
    behaviour,
    benchmark: { metrics: [{ name: "jury_score", prompt_file: "judge.txt" }] },
    files: { "jury.yaml": "judges: [{ model: local/judge-a }]\n" },
  });
  const deployment = {
    name: "far/m",
    model_name: "far/m",
    client_spec: { class_name: "helm.clients.openai_client.OpenAIClient", args: { base_url: project.server.url } },
  };
  project.write("elsewhere/model_deployments.yaml", stringify({ model_deployments: [deployment] }));
  project.write("elsewhere/credentials.conf", 'farApiKey: "unused"\n');
  project.edit("titer.yaml", "- bench.yaml", "- bench.yaml:jury_config_path=jury.yaml");
  project.write("titer.yaml", `${project.read("titer.yaml")}judges: [local/judge-b]\n`);
  await project.run();
  await project.report({
    entries: entries(["simple_mcqa"], ["local/other", "far/m"]),
    maxEvalInstances: 1,
    localPath: "elsewhere",
  });
  const states = async (localPath?: string) =>
    Object.fromEntries(
      (await boardOf(project, { localPath })).cells.map(({ model, marks, caveats }) => [
        model,
        marks[0] ?? (caveats.join().includes("may be stale") ? "unknown" : "fresh"),
      ]),
    );
  expect(await states()).toEqual({ "local/m": "fresh", "local/other": "fresh", "far/m": "unknown" });
  project.edit("jury.yaml", "judge-a", "judge-c");
  project.edit("titer.yaml", "model: other", "model: newer");
  expect(await states("elsewhere")).toEqual({ "local/m": "stale", "local/other": "stale", "far/m": "fresh" });
});

test("a HELM schema lays out tables, and a benchmark that it doesn't name keeps its category", async () => {
  const group = (name: string, main_name: string) => ({
    name,
    display_name: name.toUpperCase(),
    metric_groups: ["accuracy", "general"],
    environment: { main_name },
  });
  const schema = {
    metric_groups: [
      { name: "accuracy", display_name: "Accuracy", metrics: [{ name: "$" + "{main_name}" }] },
      { name: "general", hide_win_rates: true, metrics: [{ name: "exact_match" }, { name: "num_instances" }] },
    ],
    run_groups: [
      { name: "all", display_name: "All", subgroups: ["care", "all"] },
      { name: "care", subgroups: ["cases", "absent"], subgroup_metric_groups_hidden: ["general"] },
      group("cases", "quasi_exact_match"),
      group("absent", "exact_match"),
    ],
  };
  const project = await study({
    behaviour,
    files: { "own.yaml": another({ name: "own", category: "Ours" }), "schema.yaml": stringify(schema) },
  });
  await project.report({ entries: entries(["bench.yaml", "own.yaml"]) });
  const { tables } = await boardOf(project, { schemaPath: "schema.yaml" });
  expect(tables.map(({ id }) => id)).toEqual([
    "overall",
    "all/accuracy",
    "all/general",
    "care/accuracy",
    "category/ours",
  ]);
  expect(tables[1]).toMatchObject({
    title: "All: Accuracy",
    columns: [{ column: "cases", metric: "quasi_exact_match", title: "CASES" }],
    standings: [{ mean_win_rate: { value: 1 } }, { macro_average: { value: 0.5 } }],
    notes: expect.arrayContaining(["In the schema, but not here: ABSENT (no results)."]),
  });
  expect(tables[2].standings).toMatchObject(Array(2).fill({ mean_win_rate: null, rank: null }));

  project.edit("schema.yaml", "- cases", "- casez");
  await expect(boardOf(project, { schemaPath: "schema.yaml" })).rejects.toThrow(
    /schema.yaml:\d+.*Did you mean "cases"/s,
  );
});

test("a result with confidences has calibration bins, and one with no price has no cost", async () => {
  const message = { role: "assistant", content: "yes" };
  const logprobs = { content: [{ token: "yes", logprob: Math.log(0.75) }] };
  const project = await study({
    behaviour: () => ({ body: { choices: [{ index: 0, finish_reason: "stop", message, logprobs }] } }),
    model: { extra_body: { logprobs: true } },
  });
  await project.run({ metrics: ["ece_1_bin"] });
  expect((await boardOf(project)).cells).toMatchObject([
    { calibration: [{ confidence: expect.closeTo(0.75), accuracy: 0.5, n: 6 }], cost: { model: null } },
  ]);
});
