// The coverage that docs/reference/reports.md gives for an average over columns on the same rows.
import { expect, test } from "vitest";
import { seededRandom } from "../../base/statistics/random.ts";
import { rankModels } from "../../report/leaderboard/standings.ts";
import { unitOf } from "../support/board.ts";

const [STUDIES, ROWS, VARIANTS, ACCURACY] = [1000, 100, 4, 0.7];

/** Two equal models. Each variant repeats a model's answer to a row with the chance `repeats`, or else answers anew. */
const simulate = (repeats: number) => {
  const random = seededRandom(15);
  const answer = () => Number(random() < ACCURACY);
  const counts = { shared: { covered: 0, parted: 0 }, independent: { covered: 0, parted: 0 } };
  for (let study = 0; study < STUDIES; study++) {
    const usual = [0, 1].map(() => Array.from({ length: ROWS }, answer));
    const columns = Array.from({ length: VARIANTS }, () => {
      const [a, b] = usual.map((own) => own.map((value) => (random() < repeats ? value : answer())));
      return unitOf({ a, b }, [0, 1], 0)[0];
    });
    const ways = { shared: columns, independent: columns.map((column) => ({ ...column, rows: undefined })) };
    for (const [way, benchmark] of Object.entries(ways)) {
      const [{ macro_average, rank }] = rankModels(["a", "b"], [benchmark]);
      counts[way].covered += Number(macro_average.ci95[0] <= ACCURACY && ACCURACY <= macro_average.ci95[1]);
      counts[way].parted += Number(rank.range[0] === rank.range[1]);
    }
  }
  return counts;
};

test.each([1, 0.7, 0])("where variants repeat %d of their answers, intervals and ranks hold at 95%", (repeats) => {
  const { shared, independent } = simulate(repeats);
  // The limits allow two and a half standard errors of the simulation itself.
  expect(shared.covered).toBeGreaterThanOrEqual(933);
  expect(shared.covered).toBeLessThanOrEqual(980);
  expect(shared.parted).toBeLessThanOrEqual(67);
  expect(independent.covered < 900).toBe(repeats > 0);
});
