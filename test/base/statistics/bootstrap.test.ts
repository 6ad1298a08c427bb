import { expect, test } from "vitest";
import { bootstrapInterval } from "../../../base/statistics/bootstrap.ts";

test("a few clusters give no interval, however many items they hold", () => {
  const values = Array.from({ length: 60 }, (_, index) => index);
  const mean = (weights: Uint32Array) =>
    values.reduce((sum, value) => sum + value * weights[value], 0) / weights.reduce((sum, weight) => sum + weight);
  const inClusters = (count: number) => values.map((value) => value % count);
  expect(bootstrapInterval(mean, inClusters(2))).toBeNull();
  const [low, high] = bootstrapInterval(mean, inClusters(30));
  expect([low < 29.5, 29.5 < high]).toEqual([true, true]);
});
