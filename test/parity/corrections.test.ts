import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { Z_95 } from "../../base/statistics/distributions.ts";
import { icc1 } from "../../base/statistics/icc.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import { predictionPoweredMean, standardErrorOf } from "../../base/statistics/prediction-powered.ts";
import { folder, REPOSITORY } from "../support/folder.ts";
import { juryScore, ratedStudy, trueScore } from "../support/rated.ts";
import { peer, SHARED_DATA } from "./peers.ts";

const split = (labels: number[], predictions: number[], count: number) => ({
  labels: labels.slice(0, count),
  rated: predictions.slice(0, count),
  others: predictions.slice(count),
});

test("corrected scores and differences have ppi-python's estimate and standard error", async () => {
  const s = await ratedStudy(150);
  await s.report();
  const rows = await s.draw(300);
  const { scores, differences } = (await s.examined({ ratings: [s.rate("r.csv", rows.slice(0, 80))] })).corrections;
  const [one, other] = ["fine", "poor"].map((reply) => {
    const own = rows.filter((row) => row.reply === reply);
    return [trueScore, juryScore].map((score) => own.map(({ prompt }) => score(prompt, reply)));
  });
  const [first, second] = scores.map(({ corrected }) => corrected.jury_weight);
  const paired = split(
    one[0].map((label, index) => label - other[0][index]),
    one[1].map((score, index) => first * score - second * other[1][index]),
    40,
  );

  // MedHELM's published ratings, with all but the first 50 of them held back.
  const published = parse(readFileSync(join(SHARED_DATA, "results/clinician_vs_jury.csv")), { columns: true });
  const [people, jury] = ["", "llm_"].map((prefix) =>
    published.map((row) => meanOf(["accuracy", "completeness", "clarity"].map((name) => Number(row[prefix + name])))),
  );
  const real = predictionPoweredMean(
    jury.map((prediction, index) => ({
      id: `${index}`,
      cluster: index,
      prediction,
      label: index < 50 ? { value: people[index] } : undefined,
    })),
    [1, 5],
  );

  const raters = one[0].slice(0, 20).map((score, index) => [score, one[1][index], other[0][index]]);
  const cases = [
    split(one[0], one[1], 40),
    split(other[0], other[1], 40),
    { ...paired, weight: 1 },
    split(people, jury, 50),
  ];
  const dir = folder({ "io.json": JSON.stringify({ cases, raters }) });
  await peer("python", [join(REPOSITORY, "test/parity/corrections.py")], dir);
  const { intervals, icc } = JSON.parse(dir.read("io.json"));

  const ours = [...scores, ...differences].map(({ corrected }) => corrected);
  for (const [index, { value, standard_error }] of [
    ...ours,
    { ...real, standard_error: standardErrorOf(real) },
  ].entries())
    expect([value - Z_95 * standard_error, value + Z_95 * standard_error]).toEqual(
      intervals[index].map((limit) => expect.closeTo(limit, 9)),
    );
  for (const [index, { ci95 }] of ours.entries()) {
    const ratio = (ci95[1] - ci95[0]) / (intervals[index][1] - intervals[index][0]);
    expect(ratio, "the allowance for 40 ratings").toBeCloseTo(1.06, 2);
  }
  const { value, ci95 } = icc1(raters);
  expect([value, ...ci95]).toEqual([expect.closeTo(icc[0], 9), expect.closeTo(icc[1], 2), expect.closeTo(icc[2], 2)]);
});
