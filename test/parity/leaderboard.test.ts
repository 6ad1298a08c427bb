import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { pairedGap, pValueOf, scaledGap, summedGap, tTest } from "../../base/statistics/gap.ts";
import { seededRandom } from "../../base/statistics/random.ts";
import { holmRejects } from "../../base/statistics/ranks.ts";
import { rankModels } from "../../report/leaderboard/standings.ts";
import { boardOf, unitOf } from "../support/board.ts";
import { folder, REPOSITORY, start } from "../support/folder.ts";
import { agreeable } from "../support/stand-in.ts";
import { jury, study } from "../support/study.ts";
import { installed, peer, SHARED_DATA } from "./peers.ts";

const paper = parse<Record<string, string>>(readFileSync(join(SHARED_DATA, "results/medhelm_leaderboard.csv")), {
  columns: true,
  bom: true,
});
const headings = Object.keys(paper[0]).slice(2);
const isJudged = (heading: string) => heading.endsWith("Jury Score");

/** The paper gives no values per instance. Each score stands for 40 equal ones, so only the benchmarks vary. */
const placings = rankModels(
  paper.map(({ Model }) => Model),
  headings.map((heading) =>
    unitOf(
      Object.fromEntries(paper.map((row) => [row.Model, Array(40).fill(Number(row[heading]))])),
      isJudged(heading) ? [1, 5] : [0, 1],
    ),
  ),
);

test("the paper's scores give its win rates", () => {
  expect([paper.length, headings.length]).toEqual([9, 37]);
  // Its figures have three decimals, which makes ties that its own scores didn't have.
  const thousandths = (rate: number) => Math.round(1000 * rate);
  for (const [index, row] of paper.entries())
    expect(
      Math.abs(thousandths(placings[index].mean_win_rate.value) - thousandths(+row["Mean win rate"])),
    ).toBeLessThan(3);
});

test("tests, corrections, macro-averages and ranges of ranks are SciPy's and statsmodels'", async () => {
  const random = seededRandom(7);
  const draws = (count: number, draw: () => number) => Array.from({ length: count }, draw);
  const cases = [12, 40, 300].flatMap((n): [unknown[], unknown][] => {
    const [first, second] = [draws(n, () => random() - 0.4), draws(2 * n, () => 3 * random() - 1.5)];
    const clusters = draws(n, () => Math.floor((random() * n) / 3));
    const signs = draws(n, () => Math.round(2 * random() - 0.8));
    const pValues = draws(10, () => (random() ** 2 * 2) / n);
    const close = (p: number) => expect.closeTo(p, 9);
    return [
      [["clustered", first, clusters], close(tTest(pairedGap(first, clusters)))],
      [["exact", signs], close(pValueOf(pairedGap(signs)))],
      [["welch", first, second], close(tTest(summedGap([pairedGap(first), scaledGap(pairedGap(second), -1)])))],
      [["holm", pValues], holmRejects(pValues)],
    ];
  });
  const rescaled = paper.map((row) => headings.map((name) => (isJudged(name) ? (+row[name] - 1) / 4 : +row[name])));
  const expected = placings.map(({ macro_average: { value, ci95 }, rank }) => ({
    mean: expect.closeTo(value, 9),
    ci95: ci95.map((bound) => expect.closeTo(bound, 9)),
    range: rank.range,
  }));
  cases.push([["over_benchmarks", rescaled], expected]);

  const dir = folder({ "io.json": JSON.stringify(cases.map(([call]) => call)) });
  await peer("python", [join(REPOSITORY, "test/parity/leaderboard.py"), "io.json"], dir);
  expect(JSON.parse(dir.read("io.json"))).toEqual(cases.map(([, own]) => own));
});

test("MedHELM's own schema lays out a run imported from HELM", async () => {
  const dir = folder();
  await dir.json("import", join(SHARED_DATA, "results/helm_runs/medication_qa_gpt-4o"));
  const lib = join(installed("python"), "lib");
  const schemaPath = join(lib, readdirSync(lib)[0], "site-packages/helm/benchmark/static/schema_medhelm.yaml");
  const { tables, cells } = await boardOf(dir, { schemaPath });
  expect(cells).toMatchObject([{ marks: ["imported"] }]);
  expect(tables.find(({ id }) => id === "patient_communication/accuracy")).toMatchObject({
    title: "Patient Communication and Education: Accuracy",
    columns: [{ metric: "medication_qa_accuracy", title: expect.stringMatching(/^MedicationQA/) }],
    standings: [{ macro_average: { value: (cells[0].scores.medication_qa_accuracy.mean - 1) / 4 } }],
  });
});

test("Every Eval Ever's validator accepts the records and their samples, with no warning", async () => {
  const judged = { prompt_file: "prompt.txt", dataset_file: "other.csv", metrics: [jury(["a", "b"])] };
  const project = await study({
    behaviour: (call) => (call.model === "m" ? "yes\u2028\u0085no" : agreeable(call)),
    benchmark: { name: "cases: é/100%", access: "public" },
    files: {
      "judged.yaml": stringify({ name: "data", ...judged }),
      "other.csv": "question,correct_answer\nWhy?,Because.\n",
    },
  });
  project.edit("titer.yaml", "local/other:", "llama+8b:");
  await project.report({
    entries: ["bench.yaml:model=local/m", "bench.yaml:model=baseline/lead", "judged.yaml:model=llama+8b"],
    metrics: ["num_prompt_characters"],
  });
  const { files } = await project.json("export", "--format", "eee", "-o", "out");
  expect(files).toHaveLength(5);
  const validate = () =>
    start(join(installed("eee"), "bin/python"), ["-m", "every_eval_ever", "validate", ...files], project.path("out"));
  const { code, stdout, stderr } = await validate();
  expect([code, stdout], stderr).toEqual([0, expect.stringContaining("5 passed")]);
  project.edit(`out/${files[0]}`, '"evaluation_run"', '"guess"');
  expect((await validate()).code).toBe(1);
});
