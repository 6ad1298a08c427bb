import { join } from "node:path";
import { expect, test } from "vitest";
import { icc3k } from "../../base/statistics/icc.ts";
import { mcNemar } from "../../base/statistics/mcnemar.ts";
import { pairedDifference } from "../../base/statistics/paired.ts";
import { seededRandom } from "../../base/statistics/random.ts";
import { scoreOf } from "../../stages/summarize/score.ts";
import { folder, REPOSITORY } from "../support/folder.ts";
import { peer, SHARED_DATA } from "./peers.ts";

const random = seededRandom(7);

/** Values that are alike within clusters of 1 to `most` each. */
const sampleOf = (count: number, most: number) => {
  const rows = Array.from({ length: count }, (_, cluster) => {
    const level = 2 * random() - 0.8;
    return Array.from({ length: 1 + Math.floor(random() * most) }, () => ({ cluster, value: level + random() - 0.5 }));
  }).flat();
  return [rows.map(({ value }) => value), rows.map(({ cluster }) => cluster)];
};

const within = (tolerance: number, found: unknown[], expected: unknown[]) => {
  const gaps = found.flat().map((value: number, index) => Math.abs(value - (expected.flat()[index] as number)));
  expect(Math.max(...gaps), JSON.stringify({ found, expected })).toBeLessThan(tolerance);
};

test("tests, intervals and ICCs are those of SciPy, statsmodels and pingouin, and the paper's ICC is 0.47", async () => {
  const tables = [
    [1, 0, 100],
    [0, 0, 30],
    [1, 7, 21],
    [6, 0, 40],
    [130, 95, 1000],
    [2600, 2400, 30_000],
  ];
  const binary = tables.map(([wins, losses, n]) => mcNemar(wins, losses, n));
  const paired = [sampleOf(8, 1), sampleOf(12, 5), sampleOf(60, 1), sampleOf(40, 4)];
  const permuted = paired.map(([values, clusters]) =>
    pairedDifference(values.map((first, index) => ({ first, second: 0, cluster: clusters[index] }))),
  );
  const clustered = [sampleOf(12, 9), sampleOf(200, 6)].flatMap(([values, clusters]) => [
    { values, clusters, range: [-9, 9] },
    { values: values.map((value) => Number(value > 0)), clusters, range: [0, 1] },
  ]);
  const panels = [
    [6, 2],
    [40, 3],
    [500, 5],
  ].map(([items, judges]) =>
    sampleOf(items, 1)[0].map((merit) => Array.from({ length: judges }, (_, judge) => merit + judge + 2 * random())),
  );
  const ratings = join(SHARED_DATA, "results/clinician_vs_jury.csv");
  const dir = folder({
    "io.json": JSON.stringify({
      binary: tables.map((table, index) => [...table, binary[index].detectable]),
      permuted: paired.map((sample, index) => [...sample, permuted[index].ci95, permuted[index].detectable]),
      clustered: clustered.map(({ values, clusters }) => [values, clusters]),
      icc: panels.map((rows) => [rows]),
      paper: [[ratings]],
    }),
  });
  await peer("python", [join(REPOSITORY, "test/parity/inference.py"), "io.json"], dir);
  const theirs = JSON.parse(dir.read("io.json"));

  for (const [index, { p, ci95 }] of binary.entries()) {
    within(1e-9, [p], [theirs.binary[index].p]);
    within(1e-4, ci95, theirs.binary[index].ci95);
    within(1e-4, [0.8], [theirs.binary[index].power]);
  }
  for (const [index, { p, clusters }] of permuted.entries()) {
    const { inside, outside, power, ...other } = theirs.permuted[index];
    // Both list every permutation of a few clusters, and draw their own of many.
    if (clusters <= 13) {
      within(1e-12, [p], [other.p]);
      expect(Math.min(...inside)).toBeGreaterThanOrEqual(0.05);
      expect(Math.max(...outside)).toBeLessThan(0.05);
    } else within(0.015, [p, ...inside], [other.p, 0.05, 0.05]);
    within(0.005, [0.8], [power]);
  }
  for (const [index, { values, clusters, range }] of clustered.entries())
    within(1e-9, scoreOf(values, 0, range, clusters).ci95, theirs.clustered[index]);
  for (const [index, { value, ci95 }] of panels.map(icc3k).entries()) within(1e-9, [value, ci95], theirs.icc[index]);

  const report = await dir.json("jury", "--ratings", ratings, "--benchmark", "aci_bench", "--benchmark", "medi_qa");
  const { items, icc } = report.ratings.overall;
  expect([items, icc.value.toFixed(2)]).toEqual([56, "0.47"]);
  within(1e-9, [icc.value, icc.ci95], theirs.paper[0]);
});
