// The rates in docs/reference/suites.md come from these simulations.
import { expect, test } from "vitest";
import { fisherExact } from "../../base/statistics/fisher.ts";
import { seededRandom } from "../../base/statistics/random.ts";
import { levelFor, worthRepeating } from "../../jobs/drift/evidence.ts";
import { findingsOf } from "../../jobs/drift/findings.ts";

const CHECKS = 1000;
const ROWS = 200;

/** Draws an instance, as its chance of a right answer before and after. */
type Instance = (random: () => number) => [number, number];

const steady =
  (before: number, after: number): Instance =>
  (random) => {
    const difficulty = random();
    return [Number(difficulty < before), Number(difficulty < after)];
  };
const replaced: Instance = (random) => [Number(random() < 0.79), Number(random() < 0.58)];
/** One instance in five is a coin toss. */
const partlyRandom =
  (before: number, after: number): Instance =>
  (random) =>
    random() < 0.2 ? [0.5, 0.5] : steady((before - 0.1) / 0.8, (after - 0.1) / 0.8)(random);
const whollyRandom =
  (before: number, after: number): Instance =>
  () => [before, after];

const alarmRate = (runs: Instance[], size = 50) => {
  const [random, level] = [seededRandom(1), levelFor(runs.length)];
  const ask = (chance: number) => (random() < chance ? { text: "A", value: 1 } : { text: "B", value: 0 });
  const isAlarm = (draw: Instance) => {
    const pairs = Array.from({ length: size }, () => {
      const [before, after] = draw(random);
      return { recorded: ask(before), fresh: ask(after), again: ask(after).text };
    });
    const rest = Array.from({ length: ROWS - size }, () => ask(draw(random)[0]).value);
    const repeats = worthRepeating(pairs, rest, level);
    const comparison = { sampled: size, metric: "m", pairs, rest, repeats, repeated: repeats.length, backends: [] };
    return findingsOf(comparison, level).status === "changed";
  };
  return Array.from({ length: CHECKS }, () => runs.some(isAlarm)).filter(Boolean).length / CHECKS;
};

const times = (count: number, instance: Instance) => Array.from({ length: count }, () => instance);

test.each([
  ["one in five is a toss", [partlyRandom(0.79, 0.79)]],
  ["one in five is a toss, in nine runs", times(9, partlyRandom(0.79, 0.79))],
  ["all are tosses", [whollyRandom(0.5, 0.5)]],
  ["all are tosses, in nine runs", times(9, whollyRandom(0.5, 0.5))],
])("a model that only samples raises an alarm in at most 1 check in 20: %s", (_, runs) => {
  expect(alarmRate(runs)).toBeLessThanOrEqual(0.05);
});

test.each([
  ["it loses answers", [steady(0.79, 0.58)], 50, 0.95],
  ["it loses answers, in one run of nine", [steady(0.79, 0.58), ...times(8, steady(0.79, 0.79))], 50, 0.75],
  ["another model answers", [replaced], 50, 0.99],
  ["another model answers, in one run of nine", [replaced, ...times(8, steady(0.79, 0.79))], 50, 0.99],
  ["one in five is a toss", [partlyRandom(0.79, 0.58)], 50, 0.85],
  ["all are random", [whollyRandom(0.79, 0.58)], 50, 0.55],
  ["all are random, with -m 200", [whollyRandom(0.79, 0.58)], 200, 0.95],
])("a fall from 0.79 to 0.58 is caught: %s", (_, runs, size, least) => {
  expect(alarmRate(runs, size)).toBeGreaterThanOrEqual(least);
});

test("Fisher's test gives the hypergeometric tail", () => {
  // Of the 70 ways to choose four of eight, 17 take at least three of the four 1s.
  expect(fisherExact([1, 1, 1, 0], [1, 0, 0, 0])).toBeCloseTo((2 * 17) / 70, 12);
  expect(fisherExact([0, 0], [1, 1, 1, 1, 1])).toBeCloseTo(2 / 21, 12);
});
