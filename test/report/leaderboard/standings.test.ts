import fc from "fast-check";
import { expect, test } from "vitest";
import { pairedGap, pValueOf } from "../../../base/statistics/gap.ts";
import { seededRandom } from "../../../base/statistics/random.ts";
import { holmRejects, winRates } from "../../../base/statistics/ranks.ts";
import { calibrationBins } from "../../../report/leaderboard/cells.ts";
import { rescalingOf, scaled } from "../../../report/leaderboard/scale.ts";
import { rankModels } from "../../../report/leaderboard/standings.ts";
import { unitOf } from "../../support/board.ts";

const marks = (right: number, of: number) => Array.from({ length: of }, (_, index) => Number(index < right));

test("a tie is half a win, even when rounding splits it, and a value alone has no rate", () => {
  expect(winRates([0.9, 0.1 + 0.2, 0.3, null])).toEqual([1, 0.25, 0.25, null]);
  expect(winRates([0.5, null])).toEqual([null, null]);
});

test("standings don't depend on the models' order, equal models tie, and a rank lies in its range", () => {
  const values = fc.array(fc.constantFrom(0, 0.5, 1), { minLength: 12, maxLength: 12 });
  const benchmarks = fc.array(fc.tuple(values, values), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(benchmarks, (pairs) => {
      const units = pairs.map(([own, other]) => unitOf({ a: own, twin: own, b: other }));
      const [a, twin, b] = rankModels(["a", "twin", "b"], units);
      expect(rankModels(["b", "twin", "a"], units)).toEqual([b, twin, a]);
      expect({ ...twin, model: "a" }).toEqual(a);
      expect(2 * a.mean_win_rate.value + b.mean_win_rate.value).toBeCloseTo(1.5, 12);
      for (const { rank } of [a, b]) expect(rank.range[0] <= rank.rank && rank.rank <= rank.range[1]).toBe(true);
      const twins = pairs.map(([own]) => unitOf({ a: own, twin: own }));
      expect(rankModels(["a", "twin"], twins)).toMatchObject(
        Array(2).fill({ mean_win_rate: { value: 0.5 }, rank: { rank: 1, range: [1, 2] } }),
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a model that skips the hard benchmark gets no macro-average and no rank", () => {
  const easy = unitOf({ a: marks(8, 10), b: marks(7, 10), skips: marks(9, 10) });
  const hard = unitOf({ a: marks(2, 10), b: marks(1, 10) });
  expect(rankModels(["a", "b", "skips"], [easy, hard])).toMatchObject([
    { macro_average: { value: 0.5 }, rank: { rank: 1 } },
    { rank: { rank: 2 } },
    { macro_average: null, rank: null, mean_win_rate: { value: 1 } },
  ]);
});

test("a benchmark counts once, however many columns it has", () => {
  const column = (right: number) => unitOf({ a: marks(right, 10) });
  const [{ macro_average }] = rankModels(["a"], [[...column(10), ...column(10), ...column(10)], column(0)]);
  expect(macro_average.value).toBe(0.5);
});

test("models are not told apart if the winner depends on which benchmarks were chosen", () => {
  const ranges = (leads: number[]) =>
    rankModels(
      ["a", "b"],
      leads.map((lead) => unitOf({ a: marks(200 + lead, 400), b: marks(200, 400) })),
    ).map(({ rank }) => rank.range);
  expect(ranges([120, -60, 100, -80, 40])).toEqual(Array(2).fill([1, 2]));
  expect(ranges([30, 20, 25, 20, 25])).toEqual([
    [1, 1],
    [2, 2],
  ]);
  expect(ranges([1, 1, 1, 1, 1])).toEqual(Array(2).fill([1, 2]));
});

test.each([1, 3, 8])("over %i benchmarks, six equal models are rarely told apart", (count) => {
  const random = seededRandom(count);
  const models = [..."abcdef"];
  const replies = () => Array.from({ length: 30 }, (_, index) => Number(random() < 0.3 + index / 60));
  const isFalse = () => {
    const units = Array.from({ length: count }, () =>
      unitOf(Object.fromEntries(models.map((name) => [name, replies()]))),
    );
    return rankModels(models, units).some(({ rank }) => rank.range[0] > 1);
  };
  expect(Array.from({ length: 100 }, isFalse).filter(Boolean).length).toBeLessThanOrEqual(7);
});

test("instances of one patient, and a few equal differences, are weak evidence", () => {
  const differences = marks(20, 40).map((mark) => (mark ? 0.5 : 0));
  expect(pValueOf(pairedGap(differences))).toBeLessThan(1e-5);
  expect(
    pValueOf(
      pairedGap(
        differences,
        differences.map((_, index) => Math.floor(index / 10)),
      ),
    ),
  ).toBe(0.5);
  expect(pValueOf(pairedGap([2, 2, 2]))).toBe(0.25);
});

test("Holm's method stops at the first p-value that it keeps", () => {
  expect(holmRejects([0.04, 0.01, 0.03])).toEqual([false, true, false]);
  expect(holmRejects([0.04, 0.01, 0.02])).toEqual([true, true, true]);
});

test.each([
  [[1, 5], 1, 4, 0.75, "(s − 1) / 4"],
  [[0, 10], 1, 4, 0.4, "s / 10"],
  [[-1, 1], 1, 0.5, 0.75, "(s + 1) / 2"],
  [[0, 1], -1, 0.25, 0.75, "1 − s"],
  [[0, 1], 1, 0.25, 0.25, null],
] as const)("a score in %j, with the sign %i, is put from 0 to 1", (range, sign, mean, value, formula) => {
  const figure = scaled({ mean, ci95: range, n: 2, missing: 0 }, { range, sign });
  expect([figure, rescalingOf({ range, sign })]).toEqual([{ value, ci95: [0, 1] }, formula]);
});

test("calibration's bins are of near-equal size, and never split equal confidences", () => {
  const spread = Array.from({ length: 20 }, (_, index) => index / 20);
  expect(calibrationBins(spread, marks(10, 20)).map(({ n, accuracy }) => [n, accuracy])).toEqual([
    ...Array(5).fill([2, 1]),
    ...Array(5).fill([2, 0]),
  ]);
  expect(calibrationBins([0.5, 0.5, 0.5, 1], [1, 0, 0, 1])).toEqual([
    { confidence: 0.5, accuracy: 1 / 3, n: 3 },
    { confidence: 1, accuracy: 1, n: 1 },
  ]);
});

test("copies of a column on the same rows add no evidence, as variants, as benchmarks or without values", () => {
  const column = () => unitOf({ a: marks(24, 40), b: marks(20, 40) }, [0, 1], 0);
  const unpaired = () =>
    column().map((own) => ({
      ...own,
      modelScores: new Map([...own.modelScores].map(([model, score]) => [model, { ...score, values: undefined }])),
    }));
  const [{ macro_average }] = rankModels(["a", "b"], [column()]);
  const copies = (make) => Array.from({ length: 6 }, make);
  for (const benchmarks of [[copies(column).flat()], copies(column), copies(unpaired)])
    expect(rankModels(["a", "b"], benchmarks)[0]).toMatchObject({
      macro_average: { ci95: macro_average.ci95.map((bound) => expect.closeTo(bound, 12)) },
      rank: { range: [1, 2] },
    });
});
