import { expect, test } from "vitest";
import { figuresOf } from "../../report/figures/figures.ts";
import { PDF_SIGNATURE, pdfFigures } from "../../report/paper/pdf-figures.ts";
import { boardWith } from "../support/figures.ts";
import { study } from "../support/study.ts";

const [M, OTHER] = ["cases:model=local/m", "cases:model=local/other"];

const twoModels = async () => {
  const project = await study({ rows: 8, behaviour: ({ model }) => (model === "m" ? "yes" : "maybe") });
  const report = await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  const exported = async () => {
    expect(await project.json("export", "-o", "out")).toMatchObject({ code: 0 });
    return JSON.parse(project.read("out/numbers.json"));
  };
  return { project, report, exported };
};

test("the numbers are those of the run and of compare, and a stale one says so wherever it is printed", async () => {
  const { project, report, exported } = await twoModels();
  const { runs, models, differences } = await exported();
  expect(runs[M].exact_match).toMatchObject({
    ...report.runs[0].scores.exact_match,
    rank: 1,
    marks: [],
    text: { titer: "0.500", titern: "8", titerrank: "1", titerrankrange: "1 to 2" },
  });
  expect(models["local/other"].macro_average).toMatchObject({ mean: 0, rank: 2 });
  for (const [first, second] of [
    [M, OTHER],
    [OTHER, M],
  ]) {
    const { difference, ci95, p_value, n, test } = await project.json("compare", first, second);
    expect(differences[first][second].exact_match).toMatchObject({ difference, ci95, p_value, n, test });
  }
  expect(project.read("out/tables/scores.tex")).not.toContain(report.runs[0].manifest.slice(7, 19));
  expect(project.read("out/tables/manifests.tex")).toContain(report.runs[0].manifest.slice(7, 19));

  project.edit("titer.yaml", "model: other", "model: newer");
  const stale = await exported();
  expect([
    stale.runs[M].exact_match.text.titer,
    stale.runs[OTHER].exact_match.text.titer,
    stale.models["local/other"].macro_average.text.titer,
    stale.differences[M][OTHER].exact_match.text.titerdiff,
  ]).toEqual(["0.500", "0.000 [stale]", "0.000 [stale]", "0.500 [stale]"]);
});

test("an incomplete result's score says so, and has no rank and no difference", async () => {
  const fails = ({ model, prompt }) => model === "other" && prompt.includes("case 1 ");
  const project = await study({ behaviour: (call) => (fails(call) ? { status: 400, body: "No." } : "yes") });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  await project.json("export", "-o", "out");
  const { runs, differences } = JSON.parse(project.read("out/numbers.json"));
  expect(runs[OTHER].exact_match).toMatchObject({ missing: 1, rank: null, text: { titer: "0.600 [incomplete]" } });
  expect(differences).toEqual({});
  expect(project.read("out/numbers.tex")).toContain("0.600\\titer@warn{incomplete}");
});

test("an export removes an earlier one's table and figure, and leaves the author's files alone", async () => {
  const { project, exported } = await twoModels();
  await exported();
  const scores = project.read("out/tables/scores.tex");
  project.write("out/tables/my-copy.tex", scores);
  project.write("out/tables/scores-gone.tex", scores.replace("scores.tex", "scores-gone.tex"));
  project.write("out/figures/cost.pdf", project.bytes("out/figures/forest.pdf"));
  project.write("out/figures/calibration.pdf", "%PDF-1.3\nThe author's own.");
  await exported();
  const files = project.filesUnder("out");
  expect(files).toEqual(expect.arrayContaining(["out/tables/my-copy.tex", "out/figures/calibration.pdf"]));
  expect(files.filter((file) => /gone|cost/.test(file))).toEqual([]);
});

test("each kind of figure is a PDF whose bytes repeat", async () => {
  const board = boardWith([{ name: "β/Модель", score: 0.8, cost: 1 }], ["A", "B", "C"]);
  const files = await pdfFigures(board);
  expect(files.length).toBeGreaterThan(4);
  expect(files).toHaveLength(figuresOf(board).length);
  for (const { content } of files) expect(content.toString("latin1", 0, PDF_SIGNATURE.length)).toBe(PDF_SIGNATURE);
  const texts = (all) => all.map(({ content }) => content.toString("latin1"));
  expect(texts(await pdfFigures(board))).toEqual(texts(files));
});
