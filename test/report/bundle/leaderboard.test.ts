import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundle } from "../../../jobs/export/bundle.ts";
import { exportSuite } from "../../../jobs/export/export.ts";
import { importFrom } from "../../../jobs/import/import.ts";
import { verify } from "../../../jobs/results/verify.ts";
import { faultsInFigure } from "../../../report/bundle/check/figures.ts";
import { comparePages } from "../../../report/bundle/check/page.ts";
import { boardOf } from "../../support/board.ts";
import { folder, REPOSITORY, sha256 } from "../../support/folder.ts";
import { type Edits, expectEditsToFail, filesOf, writeForgery } from "../../support/forged-bundle.ts";
import { failures } from "../../support/forgery.ts";
import { jobIn } from "../../support/jobs.ts";
import { jury, study } from "../../support/study.ts";

const bundledPair = async () => {
  const project = await study({ benchmark: { access: "public" }, model: { price: { input: 2, output: 8 } } });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=baseline/lead"] });
  return { ...project, bundle: await jobIn(project, (found) => bundle(found, { output: "bag" })) };
};

test("a changed name, number or script fails by name", async () => {
  const project = await bundledPair();
  const stranger = folder();
  const verdict = (edits: Edits) => {
    writeForgery(stranger, filesOf(project, "bag"), edits);
    return jobIn(stranger, (found) => verify(found, "bag", false));
  };
  expect(await verdict({})).toMatchObject({ status: "verified" });
  const manuscript = [
    "numbers.tex",
    "numbers.json",
    "methods.md",
    "tripod-llm.md",
    "references.bib",
    "figures/forest.pdf",
  ];
  const withDigitChanged = (text: string) => text.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 1) % 10));
  const complaints = failures(await verdict(Object.fromEntries(manuscript.map((path) => [path, withDigitChanged]))));
  for (const path of manuscript) expect(complaints).toContain(`data/${path}`);
  for (const [path, from, to, complaint = path] of [
    ["tables/leaderboard.tex", "0.500", "0.900"],
    ["tables/leaderboard.md", "local/m", "baseline/lead"],
    ["tables/scores.csv", "0.5", "0.9"],
    ["figures/forest.svg", "0.500", "0.900"],
    ["report/index.html", '"mean":0.5', '"mean":0.9'],
    ["report/index.html", "<script>", "<script>document.title=1;", "could show any score"],
    ["README.md", "## Check", "local/m scored 0.99.\n\n## Check"],
    ["ro-crate-metadata.json", "2 evaluations", "The best of 2 evaluations"],
    ["leaderboard.json", '"value": 0.5', '"value": 0.9', "not the one that its results give"],
  ])
    expect(failures(await verdict({ [path]: (text) => text.replace(from, to) }))).toContain(complaint);
});

test("a file outside the bag's lists fails, and so does one that was added to them", async () => {
  const project = await bundledPair();
  const failure = async () => failures(await jobIn(project, (found) => verify(found, "bag", false)));
  for (const path of ["__MACOSX/scores.html", "data/__MACOSX/scores.csv", "index.html"]) {
    project.write(`bag/${path}`, "0.99");
    expect(await failure()).toBe(`Not listed in the checksums: ${path}.`);
    project.remove(`bag/${path}`);
  }
  project.write("bag/index.html", "0.99");
  project.write(
    "bag/tagmanifest-sha256.txt",
    `${project.read("bag/tagmanifest-sha256.txt")}${sha256("0.99")}  index.html\n`,
  );
  expect(await failure()).toContain("index.html");
});

test("no seeded edit of a bundle passes", async () => expectEditsToFail(await bundledPair(), "bag", 10));

test("a released figure and page are compared by value, without the code that draws them", () => {
  const read = (path) => readFileSync(join(REPOSITORY, "test/fixtures/leaderboard-1/bundle/data", path), "utf8");
  const page = read("report/index.html");
  const { board } = JSON.parse(/id="overview">([^<]*)/.exec(page)[1]);
  for (const name of ["forest", "heat-map", "cost"]) {
    const svg = read(`figures/${name}.svg`);
    const faultsIn = (text) => faultsInFigure(`figures/${name}.svg`, text, board);
    expect(faultsIn(svg)).toEqual([]);
    for (const [from, to] of [
      ["</svg>", "<script>1</script>\n</svg>"],
      ["</svg>", '<text x="5" y="20">local/small: 0.990</text>\n</svg>'],
      ["<g>", '<g onclick="1">'],
      [">local/large<", "><tspan>local/small</tspan><"],
      [">local/large<", ">…<"],
      [/<g><title>local\/small.*?<\/g>\n/s, ""],
      ["Manifest", "Best: local/small. Manifest"],
      [/.*/s, '<svg xmlns="http://www.w3.org/2000/svg"></svg>\n'],
    ] as const)
      expect(faultsIn(svg.replace(from, to)), `${name}: ${to}`).not.toEqual([]);
    expect(faultsIn(svg.replace(">local/large<", ">local/small<"))).toEqual(["local/small"]);
    expect(faultsIn(svg.replace("0.625", "0.925"))).toEqual([expect.stringContaining("0.925")]);
  }
  expect(
    faultsInFigure("figures/heat-map.svg", read("figures/heat-map.svg").replace(">0.63<", ">0.93<"), board),
  ).toEqual(["0.93"]);

  const later = page.replace("<script>", "<script>;").replace('"part":', '"rows":[],"part":');
  expect(comparePages(page, later)).toBe("same values");
  expect(comparePages(page.replace('"mean":0.625', '"mean":0.9'), later)).toBe("different");
  expect(comparePages(page.replace('"mean":0.625', '"mean":0.9,"mean":0.625'), later)).toBe("different");
  expect(comparePages(page.replace('"marks":[],', ""), later)).toBe("different");
  expect(comparePages(later, page)).toBe("unknown code");
});

test("an import is marked, keeps its prices, and bundles to the same bytes", async () => {
  const project = await bundledPair();
  expect(project.read("bag/data/leaderboard.json")).toBe(
    project.read(`results/default/leaderboards/${(await boardOf(project)).manifest.slice(7)}.json`),
  );
  const stranger = folder();
  await jobIn(stranger, (found) => importFrom(found, project.path("bag"), undefined));
  expect((await boardOf(stranger)).cells).toMatchObject([
    { marks: ["imported"] },
    { marks: ["imported"], cost: { model: expect.closeTo(0.000168, 9) } },
  ]);
  expect((await jobIn(stranger, (found) => bundle(found, { output: "again" }))).id).toBe(project.bundle.id);
  stranger.edit("benchmarks/cases/prompt.txt", "briefly", "fast");
  expect((await boardOf(stranger)).cells[0].marks).toEqual(["stale", "imported"]);
});

test("the first bundle with a leaderboard still verifies, standings and all, and imports", async () => {
  const [dir, path] = [folder(), join(REPOSITORY, "test/fixtures/leaderboard-1/bundle")];
  expect(await jobIn(dir, (found) => verify(found, path, false))).toMatchObject({
    ok: true,
    proved: expect.arrayContaining([expect.stringContaining("The standings of leaderboard")]),
    not_proved: [expect.stringMatching(/as an earlier release drew them: data\/figures\/cost.svg.* are right\.$/)],
  });
  await jobIn(dir, (found) => importFrom(found, path, undefined));
  expect((await boardOf(dir)).tables[0].standings).toMatchObject([{ model: "local/large" }, { model: "local/small" }]);
});

test("judged runs from HELM share a column, though each has files of its own", async () => {
  const project = await study({ rows: 2, benchmark: { access: "public", metrics: [jury(["a"])] } });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=baseline/lead"] });
  await jobIn(project, (found) => exportSuite(found, { format: "helm", output: "helm" }));
  const dir = folder();
  await jobIn(dir, (found) => importFrom(found, project.path("helm"), undefined));
  expect(await boardOf(dir)).toMatchObject({
    columns: [{ differs_by: [] }],
    cells: Array(2).fill({ marks: ["imported"] }),
  });
});
