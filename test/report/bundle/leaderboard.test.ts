import { cpSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { bundle } from "../../../jobs/export/bundle.ts";
import { exportSuite } from "../../../jobs/export/export.ts";
import { importFrom } from "../../../jobs/import/import.ts";
import { verify } from "../../../jobs/results/verify.ts";
import { Release } from "../../../pipeline/release.ts";
import { boardOf } from "../../support/board.ts";
import { folder, REPOSITORY } from "../../support/folder.ts";
import { failures, repairChecksums } from "../../support/forgery.ts";
import { jobIn } from "../../support/jobs.ts";
import { jury, study } from "../../support/study.ts";

const LATER = { version: "9.0.0", code: `sha256:${"9".repeat(64)}` };

const bundledPair = async () => {
  const project = await study({ benchmark: { access: "public" }, model: { price: { input: 2, output: 8 } } });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=baseline/lead"] });
  return { ...project, bundle: await jobIn(project, (found) => bundle(found, { output: "bag" })) };
};

test("a changed number in the leaderboard fails, and under a later release is never proved", async () => {
  const project = await bundledPair();
  const stranger = folder();
  const verdicts = async (path: string, from: string, to: string) => {
    stranger.remove("bag");
    cpSync(project.path("bag"), stranger.path("bag"), { recursive: true });
    stranger.edit(`bag/data/${path}`, from, to);
    repairChecksums(stranger, "bag");
    const now = await jobIn(stranger, (found) => verify(found, "bag", false));
    const later = await jobIn(stranger, (found) => Effect.provideService(verify(found, "bag", false), Release, LATER));
    return [failures(now), later.status, [...later.differs, ...later.not_proved].join()];
  };
  const naming = (words: string) => expect.stringContaining(words);

  expect(await verdicts("leaderboard.json", "0.5", "0.5")).toEqual(["", "verified", ""]);
  for (const [path, from, to, later] of [
    ["tables/leaderboard.tex", "0.500", "0.900", "differs"],
    ["tables/scores.csv", "0.5", "0.9", "differs"],
    ["figures/forest.svg", "0.500", "0.900", "partial"],
    ["report/index.html", '"mean":0.5', '"mean":0.9', "partial"],
  ])
    expect(await verdicts(path, from, to)).toEqual([naming(path), later, naming(path)]);
  expect(await verdicts("leaderboard.json", '"value": 0.5', '"value": 0.9')).toEqual([
    naming("not the one that its results give"),
    "differs",
    naming("Another release made the leaderboard"),
  ]);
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
