import fc from "fast-check";
import sax from "sax";
import { expect, test } from "vitest";
import { dollarScale, linearScale } from "../../report/figures/axis.ts";
import { figuresOf } from "../../report/figures/figures.ts";
import { shortenToFit, widthOf } from "../../report/figures/text.ts";
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import { HOSTILE } from "../support/shown.ts";

const figure = (value: number) => ({ value, ci95: [value - 0.05, value + 0.05] });

/** Every model scores the same on each benchmark. */
const boardOf = (
  models: { name: string; score: number; cost: number | null }[],
  titles = ["Quiz", "Notes"],
  cell = {},
): Leaderboard => {
  const columns = titles.map((title, index) => ({
    id: `c${index}`,
    title,
    category: `Category ${index % 2}`,
    metric: "exact_match",
    range: [0, 1],
    instances: 100,
  }));
  const table = (title: string, own: typeof columns) => ({
    title,
    columns: own.map((column) => ({ ...column, column: column.id })),
    standings: models.map(({ name, score, cost }) => ({ model: name, macro_average: figure(score), cost })),
  });
  return {
    manifest: `sha256:${"ab".repeat(32)}`,
    models: models.map(({ name }) => ({ name, is_baseline: name.startsWith("baseline/") })),
    columns,
    cells: columns.flatMap(({ id }) =>
      models.map(({ name, score }) => ({
        model: name,
        column: id,
        scores: { exact_match: { mean: score, ci95: figure(score).ci95 } },
        scaled: figure(score),
        marks: [],
        calibration: [{ confidence: 0.75, accuracy: score, n: 100 }],
        ...cell,
      })),
    ),
    tables: [
      table("Overall", columns),
      ...["Category 0", "Category 1"].map((title) =>
        table(
          title,
          columns.filter(({ category }) => category === title),
        ),
      ),
    ],
  };
};

/** It throws on XML that is not well formed. */
const elementsOf = (svg: string) => {
  const elements = [];
  const parser = sax.parser(true);
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = ({ name, attributes }) => elements.push({ tag: name, text: "", ...attributes });
  parser.ontext = (text) => {
    elements.at(-1).text += text.trim();
  };
  parser.write(svg).close();
  return elements;
};

const drawn = async (board: Leaderboard) =>
  Object.fromEntries(figuresOf(board).map(({ name, svg }) => [name, elementsOf(svg)]));
const all = (elements, tag: string) => elements.filter((element) => element.tag === tag);
const textsOf = (elements) => all(elements, "text").map(({ text }) => text);

const MODELS = [
  { name: "dear", score: 0.8, cost: 10 },
  { name: "beaten", score: 0.6, cost: 5 },
  { name: "cheap", score: 0.7, cost: 0.1 },
  { name: "unpriced", score: 0.5, cost: null },
];

test("a point's position matches its axis", async () => {
  const { forest, cost } = await drawn(boardOf(MODELS, ["Quiz"]));
  const tick = (elements, text: string) => all(elements, "text").find((each) => each.text === text);
  expect(all(forest, "circle").map(({ cx }) => cx)).toEqual(
    ["0.8", "0.6", "0.7", "0.5"].map((text) => tick(forest, text).x),
  );
  expect(all(cost, "circle").map(({ cx }) => cx)).toEqual(["$10", "$5", "$0.10"].map((text) => tick(cost, text).x));
});

test("the cost figure's line skips a model that a cheaper one beats, and its note names a model with no price", async () => {
  const { cost } = await drawn(boardOf(MODELS));
  const [dear, , cheap] = all(cost, "circle").map(({ cx, cy }) => `${cx},${cy}`);
  expect(all(cost, "polyline")[0].points).toBe(`${cheap} ${dear}`);
  expect(textsOf(cost).join(" ")).toContain("Left out for want of a cost or an average: unpriced.");
});

test("a figure with nothing to show is left out", async () => {
  const board = boardOf([{ name: "m", score: 0.5, cost: null }], ["Quiz"], { calibration: null });
  expect(Object.keys(await drawn(board))).toEqual(["forest", "heat-map"]);
});

test("every figure marks a stale result, and cites the leaderboard's manifest", async () => {
  const figures = Object.values(await drawn(boardOf(MODELS, undefined, { marks: ["stale"] })));
  expect(figures).toHaveLength(4);
  for (const elements of figures) {
    expect(textsOf(elements).filter((text) => text.includes("†")).length).toBeGreaterThan(3);
    expect(textsOf(elements).join(" ")).toContain("† stale. Manifest abababababab.");
  }
});

test("with many benchmarks, the forest plot has categories and the heat map every benchmark", async () => {
  const titles = Array.from({ length: 12 }, (_, index) => `Benchmark ${index}`);
  const { forest, "heat-map": heat } = await drawn(boardOf(MODELS, titles));
  expect(textsOf(forest).filter((text) => /^(Category|Benchmark)/.test(text))).toEqual(["Category 0", "Category 1"]);
  expect(textsOf(heat)).toEqual(expect.arrayContaining(titles));
});

test("any names and scores give valid XML that holds nothing but shapes and text", () => {
  const name = fc.oneof(
    fc.string({ unit: "binary", maxLength: 80 }),
    fc.constantFrom(HOSTILE, "\ud800\0\uffff", "baseline/x"),
  );
  const model = fc.record({
    name,
    score: fc.double({ min: 0, max: 1, noNaN: true }),
    cost: fc.option(fc.double({ min: 1e-7, max: 1e6, noNaN: true })),
  });
  return fc.assert(
    fc.asyncProperty(
      fc.array(model, { minLength: 1, maxLength: 4 }),
      fc.array(name, { minLength: 1, maxLength: 2 }),
      async (models, titles) => {
        for (const { svg } of figuresOf(boardOf(models, titles))) {
          const tags = new Set(elementsOf(svg).map(({ tag }) => tag));
          expect(["svg", "title", "g", "rect", "line", "polyline", "circle", "text"]).toEqual(
            expect.arrayContaining([...tags]),
          );
          expect(svg).not.toMatch(/="[^"]*(NaN|Infinity|undefined)|[^\P{Cc}\n]|\p{Cs}|\uffff/u);
        }
      },
    ),
    { numRuns: 30 },
  );
});

test("an axis holds all of its values, and its tick labels match their values", () => {
  const value = fc.oneof(
    fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10),
  );
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 4 }), fc.integer({ min: 4, max: 8 }), (values, steps) => {
      const { share, ticks } = linearScale(values, steps);
      for (const each of values) expect(Math.abs(share(each) - 0.5)).toBeLessThan(0.5001);
      expect(ticks.length).toBeLessThanOrEqual(steps + 1);
      for (const { text, value: at } of ticks) expect(share(Number(text.replace("−", "-")))).toBeCloseTo(share(at), 4);
    }),
  );
  expect(linearScale([1], 4, [0, 1]).ticks.at(-1).value).toBeCloseTo(1);
  expect(
    dollarScale([0.03, 4])
      .ticks.map(({ text }) => text)
      .join(" "),
  ).toBe("$0.02 $0.05 $0.10 $0.20 $0.50 $1 $2 $5");
});

test("a long name is cut in the middle, to fit", () => {
  const cut = shortenToFit(`hospital/${"very-long-".repeat(9)}v2`, 200);
  expect(cut).toMatch(/^hospital\/.*….*v2$/);
  expect(widthOf(cut)).toBeLessThanOrEqual(200);
});
