import fc from "fast-check";
import { expect, test } from "vitest";
import { mergedClusters } from "../../../base/statistics/clusters.ts";
import { betaCdfOf, binomialTail, bisect, bisectRising } from "../../../base/statistics/distributions.ts";
import { icc3k, standardisedIcc } from "../../../base/statistics/icc.ts";
import { mcNemar } from "../../../base/statistics/mcnemar.ts";
import { pairedDifference } from "../../../base/statistics/paired.ts";
import { seededRandom } from "../../../base/statistics/random.ts";
import { scoreOf } from "../../../stages/summarize/score.ts";

const pairsOf = (differences: number[], clusterSize = 1) =>
  differences.map((difference, index) => ({
    first: 3 + difference,
    second: 3,
    cluster: Math.floor(index / clusterSize),
  }));

const leavesOutZero = ({ ci95 }) => ci95 !== null && (ci95[0] > 0 || ci95[1] < 0);

test("a seed fixes the numbers, and they are spread evenly", () => {
  const draw = (seed: number) => Array.from({ length: 4000 }, seededRandom(seed));
  expect(draw(1)).toEqual(draw(1));
  expect(draw(1)[0]).not.toBe(draw(2)[0]);
  for (const quarter of [0, 1, 2, 3])
    expect(Math.abs(draw(1).filter((value) => Math.floor(4 * value) === quarter).length - 1000)).toBeLessThan(100);
});

test("McNemar's interval and p-value never disagree", () => {
  const counts = fc.oneof(fc.nat(9), fc.nat(60));
  fc.assert(
    fc.property(counts, counts, counts, (wins, losses, ties) => {
      fc.pre(wins + losses + ties > 0);
      const n = wins + losses + ties;
      const found = mcNemar(wins, losses, n);
      expect(leavesOutZero(found)).toBe(found.p < 0.05);
      expect(found.ci95[0]).toBeLessThanOrEqual((wins - losses) / n);
      expect(found.ci95[1]).toBeGreaterThanOrEqual((wins - losses) / n);
    }),
    {
      numRuns: 25,
      examples: [
        [5, 0, 9],
        [6, 0, 9],
        [0, 6, 0],
        [3, 3, 0],
        [0, 0, 1],
      ],
    },
  );
});

test("the fast search gives the last digit that bisection gives, from good guesses and from bad ones", () => {
  const shape = fc.integer({ min: 1, max: 500 });
  fc.assert(
    fc.property(shape, shape, fc.integer({ min: -100, max: 100 }), (a, b, offset) => {
      const cdf = betaCdfOf(a, b);
      const exact = bisect(0, 1, (x) => cdf(x) - 0.025 >= 0, 40);
      const guess = exact + (offset / 90) ** 5;
      expect(bisectRising([0, 1], (x) => cdf(x) - 0.025, [guess, guess + 1e-4], 40)).toBe(exact);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("two results that agree everywhere still have an interval, and the test needs six pairs that differ", () => {
  const { ci95, p, detectable } = mcNemar(0, 0, 100);
  expect(p).toBe(1);
  expect(ci95[1]).toBeCloseTo(1 - 0.025 ** (1 / 100), 9);
  expect(binomialTail(6, 100, detectable)).toBeCloseTo(0.8, 5);
  expect(mcNemar(5, 0, 5).detectable).toBeNull();
});

test("the permutation test's interval and p-value never disagree, and swapping the sides mirrors them", () => {
  const differences = fc.array(fc.constantFrom(-1 / 3, 0, 0, 0.1, 0.2, 1 / 3, 1), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  });
  fc.assert(
    fc.property(differences, fc.integer({ min: 1, max: 3 }), (values, size) => {
      const pairs = pairsOf(values, size);
      const found = pairedDifference(pairs);
      expect(leavesOutZero(found)).toBe(found.p < 0.05);
      expect(found.ci95 === null).toBe(found.clusters < 6);
      const swapped = pairedDifference(
        pairs.map(({ first, second, cluster }) => ({ first: second, second: first, cluster })),
      );
      expect(swapped.p).toBe(found.p);
      expect(swapped.ci95?.[0]).toBe(found.ci95 ? 0 - found.ci95[1] : undefined);
    }),
    { numRuns: 40 },
  );
});

test("rounding error is no difference", () => {
  const pairs = Array.from({ length: 20 }, (_, cluster) => ({ first: 0.1 + 0.2, second: 0.3, cluster }));
  expect(pairedDifference(pairs)).toMatchObject({ p: 1, ci95: [0, 0], detectable: null });
});

test("copies within a cluster add no evidence", () => {
  const differences = [1, 2, -1, 0.5, 1, -0.5, 2, 1];
  const copied = differences.flatMap((value) => [value, value, value, value]);
  const { p, ci95 } = pairedDifference(pairsOf(differences));
  expect(pairedDifference(pairsOf(copied, 4))).toMatchObject({ p, ci95, clusters: 8 });
  expect(pairedDifference(pairsOf(copied)).p).toBeLessThan(p / 10);

  const clusters = copied.map((_, index) => Math.floor(index / 4));
  const plain = scoreOf(differences, 0, [-9, 9]).ci95.map((limit) => expect.closeTo(limit, 12));
  expect(scoreOf(copied, 0, [-9, 9], clusters)).toMatchObject({ n: 32, clusters: 8, ci95: plain });
});

test("clusters never narrow an interval, and change nothing where no two instances share one", () => {
  const rows = fc.array(fc.tuple(fc.nat(1), fc.nat(5)), { minLength: 2, maxLength: 30 });
  fc.assert(
    fc.property(rows, fc.constantFrom([0, 1], [-9, 9]), (drawn, range) => {
      const values = drawn.map(([value]) => value);
      const plain = scoreOf(values, 0, range);
      expect(scoreOf(values, 0, range, [...values.keys()])).toEqual(plain);
      const { mean, ci95, clusters } = scoreOf(
        values,
        0,
        range,
        drawn.map(([, cluster]) => cluster),
      );
      expect(mean).toBe(plain.mean);
      if (clusters === 1) expect(ci95).toBeNull();
      else expect(ci95[1] - ci95[0]).toBeGreaterThanOrEqual(plain.ci95[1] - plain.ci95[0]);
    }),
  );
});

test("items that are linked on either side form one cluster", () => {
  const [a, b, c, d] = mergedClusters([
    [0, 0],
    [0, 1],
    [1, 1],
    [2, 2],
  ]);
  expect([b, c]).toEqual([a, a]);
  expect(d).not.toBe(a);
});

test("scores that don't vary have no ICC, and raters who never disagree have no interval", () => {
  expect(
    icc3k([
      [4.1, 4.3],
      [4.1, 4.3],
      [4.1, 4.3],
    ]),
  ).toBeNull();
  expect(
    icc3k([
      [1, 2],
      [2, 3],
      [4, 5],
    ]),
  ).toEqual({ value: 1, ci95: null });
  expect(standardisedIcc([0.1, 0.1, 0.1], [1, 2, 3])).toBeNull();
});

test("a clustered interval covers the true share about 95% of the time, where a plain one falls far short", () => {
  const random = seededRandom(3);
  const covered = { plain: 0, clustered: 0 };
  for (let study = 0; study < 2000; study++) {
    // Each of 30 patients has 1 to 10 rows and a chance of their own, which is 0.75 on average.
    const rows = Array.from({ length: 30 }, (_, patient) => {
      const chance = 1 - random() ** 3;
      return Array.from({ length: 1 + Math.floor(10 * random()) }, () => [Number(random() < chance), patient]);
    }).flat();
    const covers = (clusters?: number[]) => {
      const [low, high] = scoreOf(
        rows.map(([value]) => value),
        0,
        [0, 1],
        clusters,
      ).ci95;
      return Number(low < 0.75 && high > 0.75);
    };
    covered.plain += covers();
    covered.clustered += covers(rows.map(([, patient]) => patient));
  }
  expect(covered.plain / 2000).toBeCloseTo(0.69, 2);
  expect(covered.clustered / 2000).toBeCloseTo(0.94, 2);
});
