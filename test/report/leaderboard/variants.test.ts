import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { bundle } from "../../../jobs/export/bundle.ts";
import { exportSuite } from "../../../jobs/export/export.ts";
import { importFrom } from "../../../jobs/import/import.ts";
import { verify } from "../../../jobs/results/verify.ts";
import { tableFiles } from "../../../report/paper/files.ts";
import { boardOf } from "../../support/board.ts";
import { folder } from "../../support/folder.ts";
import { filesOf, writeForgery } from "../../support/forged-bundle.ts";
import { jobIn } from "../../support/jobs.ts";
import { cases, csv, study } from "../../support/study.ts";

const MODELS = ["local/m", "local/other"];
const entries = (...benchmarks: string[]) =>
  benchmarks.flatMap((entry) => MODELS.map((model) => `${entry}${entry.includes(":") ? "," : ":"}model=${model}`));

/** local/m is right unless the prompt says "badly". Every other reply is "Yes", which only a lenient metric accepts. */
const behaviour = ({ model, prompt }) =>
  model === "m" && !prompt.includes("badly") ? ["yes", "no"][Number(/case (\d+)/.exec(prompt)[1]) % 2] : "Yes";

const textOf = (board, path: string) => tableFiles(board).find((file) => file.path === path).text;

test.each([
  ["values of an argument", ["bench.yaml:style=well", "bench.yaml:style=badly"], ["style=well", "style=badly"]],
  ["separate files", ["well.yaml", "badly.yaml"], ["well", "badly"]],
])("prompts that are %s are ranked, alone and paired with models", async (_, benchmarks, [well, badly]) => {
  const definition = (name: string) =>
    stringify({
      name,
      prompt: `Answer ${name}. {question}`,
      dataset_file: "data.csv",
      metrics: [{ name: "exact_match" }],
    });
  const project = await study({
    rows: 12,
    behaviour,
    benchmark: { arguments: { style: { values: ["well", "badly"] } }, prompt_file: "$" + "{style}.txt" },
    files: Object.fromEntries(
      ["well", "badly"].flatMap((name) => [
        [`${name}.yaml`, definition(name)],
        [`${name}.txt`, `Answer ${name}. {question}`],
      ]),
    ),
  });
  await project.report({ entries: entries(...benchmarks) });
  const board = await boardOf(project);
  expect(board.variant_tables).toMatchObject([
    {
      variants: [
        { variant: well, model: null, score: { value: 0.5 }, rank: { range: [1, 1] }, p_value: null },
        { variant: badly, score: { value: 0 }, rank: { range: [2, 2] }, p_value: 2 ** -11 },
      ],
      pairs: [
        { variant: well, model: "local/m", score: { value: 1 }, rank: { range: [1, 1] } },
        ...Array(3).fill({ rank: { rank: 2, range: [2, 4] }, p_value: expect.closeTo(2 ** -11, 12) }),
      ],
    },
  ]);
  expect(board.tables[0].notes.join()).toContain("Not taken as independent evidence");
  expect(textOf(board, "leaderboard.md")).toContain(`| 1 | ${well} | local/m | 1.000 (`);
  expect(textOf(board, "leaderboard.tex")).toContain(`{}1 & ${well} & local/m & 1.000 (`);
  expect(parse(textOf(board, "variants.csv"), { columns: true })).toHaveLength(6);
});

test("models with different token limits share a column, also when imported from HELM", async () => {
  const project = await study({ rows: 2, behaviour, benchmark: { access: "public" } });
  await project.report({
    entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other,num_output_tokens=4000"],
  });
  await jobIn(project, (found) => exportSuite(found, { format: "helm", output: "helm" }));
  const stranger = folder();
  await jobIn(stranger, (found) => importFrom(found, project.path("helm"), undefined));
  for (const dir of [project, stranger]) {
    const { columns, tables } = await boardOf(dir);
    expect(columns).toHaveLength(1);
    expect(tables[0].standings.map(({ rank }) => rank.rank)).toEqual([1, 2]);
    expect(tables[0].notes.join()).toContain("num_output_tokens is 4000 for local/other");
  }

  await project.run({ entries: ["bench.yaml:model=local/m,num_output_tokens=9"] });
  const { columns, tables } = await boardOf(project);
  expect(columns.map(({ title }) => title)).toEqual(["cases", "cases (num_output_tokens=9)"]);
  expect(tables[0].standings.map(({ rank }) => rank.rank)).toEqual([1, 2]);
});

test("splits are not averaged, even if the other one is larger", async () => {
  const rows = [
    ["test", 0, "no"],
    ["validation", 2, "yes"],
    ["validation", 4, "yes"],
  ];
  const data = csv([
    ["split", "question", "correct_answer"],
    ...rows.map(([split, number, answer]) => [split, `Is case ${number} urgent?`, answer]),
  ]);
  const project = await study({ behaviour, benchmark: { split_field: "split" }, files: { "data.csv": data } });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/m,split=validation"] });
  const [{ standings, notes }] = (await boardOf(project)).tables;
  expect(standings).toMatchObject([{ macro_average: { value: 0 } }]);
  expect(notes).toContain("Not counted, as splits are not averaged: cases (split=validation).");
});

test("HealthBench's subsets are not averaged with the whole, nor with each other", async () => {
  const project = await study({ behaviour, files: { "hard.csv": csv(cases(2)), "consensus.csv": csv(cases(4)) } });
  project.edit("titer.yaml", "- bench.yaml", "- other.yaml");
  project.write("other.yaml", project.read("bench.yaml"));
  const values = ["hard", "consensus"];
  // biome-ignore lint/suspicious/noTemplateCurlyInString: This is a benchmark file's placeholder.
  project.setBenchmark({ name: "health_bench", arguments: { subset: { values } }, dataset_file: "${subset}.csv" });
  await project.report({ entries: values.map((subset) => `bench.yaml:model=local/m,subset=${subset}`) });
  const reason = "Not counted, as subsets that share rows are not averaged";
  expect((await boardOf(project)).tables[0].notes).toContain(`${reason}: health_bench (subset=hard).`);

  project.setBenchmark({ name: "health_bench" });
  await project.report({ entries: ["bench.yaml:model=local/m"], maxEvalInstances: 3 });
  expect((await boardOf(project)).tables[0].notes).toContain(
    `${reason}: health_bench (subset=consensus) and health_bench (subset=hard).`,
  );
});

test("current results decide the ranking, and stale ones that are not counted mark no average", async () => {
  const project = await study({ behaviour });
  await project.report({ entries: entries("bench.yaml") });
  project.edit("prompt.txt", "briefly", "badly");
  await project.report({ entries: entries("bench.yaml"), maxEvalInstances: 2 });
  const board = await boardOf(project);
  expect(board.cells.filter(({ marks }) => marks.includes("stale"))).toHaveLength(2);
  expect(parse(textOf(board, "leaderboard.csv"), { columns: true })).toMatchObject(
    Array(2).fill({ macro_average: "0", rank: "1", marks: "" }),
  );
  expect(textOf(board, "leaderboard.md")).toContain("| local/m | 0.000");
});

test("a project chooses a benchmark's metric and its models' names, and a bundle can't hide either", async () => {
  const project = await study({ behaviour });
  await project.report({ entries: entries("bench.yaml") });
  const declared = project.read("titer.yaml");
  const choose = (leaderboard: object) => project.write("titer.yaml", declared + stringify({ leaderboard }));

  for (const [leaderboard, message] of [
    [{ metrics: { cases: "exact_mach" } }, /titer.yaml:\d+.*Did you mean "exact_match"/s],
    [{ display_names: { "local/m": "Big", "local/other": "big " } }, /would name both local\/m and local\/other/],
    [{ display_names: { "local/m": "local/other", "local/other": "local/m" } }, /would name both/],
  ] as const) {
    choose(leaderboard);
    await expect(boardOf(project)).rejects.toThrow(message);
  }

  choose({
    metrics: { cases: "quasi_exact_match" },
    display_names: { "local/m": "Big", "local/other": "Small", x: "X" },
  });
  const board = await boardOf(project);
  expect(board.warnings).toContainEqual(expect.stringContaining('names the model "x"'));
  expect(board.tables[0].standings.map(({ macro_average }) => macro_average.value)).toEqual([1, 0.5]);
  expect(textOf(board, "leaderboard.md")).toMatch(
    /\| Big \| 1\.000.*match for cases.*Big is local\/m; Small is local\/other/s,
  );

  await jobIn(project, (found) => bundle(found, { output: "bag" }));
  expect(await jobIn(project, (found) => verify(found, "bag", false))).toMatchObject({
    ok: true,
    notes: expect.arrayContaining(['The leaderboard shows local/m under the name "Big".']),
  });
  const stranger = folder();
  const swap = (text: string) => text.replace(/Big|Small/g, (name) => (name === "Big" ? "Small" : "Big"));
  writeForgery(stranger, filesOf(project, "bag"), { "tables/leaderboard.md": swap });
  expect(await jobIn(stranger, (found) => verify(found, "bag", false))).toMatchObject({ ok: false });
});
