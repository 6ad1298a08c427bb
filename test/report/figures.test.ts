import fc from "fast-check";
import sax from "sax";
import { expect, test } from "vitest";
import { dollarScale, linearScale } from "../../report/figures/axis.ts";
import { FIGURES, figuresOf } from "../../report/figures/figures.ts";
import { BOLD_SIZE, shortenToFit, widthOf, wrapped } from "../../report/figures/text.ts";
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import { boardWith, CROWDED, LONG_NAMES, layoutFaults, VARIANTS } from "../support/figures.ts";
import { HOSTILE } from "../support/shown.ts";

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
  const { forest, cost } = await drawn(boardWith(MODELS, ["Quiz"]));
  const tick = (elements, text: string) => all(elements, "text").find((each) => each.text === text);
  expect(all(forest, "circle").map(({ cx }) => cx)).toEqual(
    ["0.8", "0.6", "0.7", "0.5"].map((text) => tick(forest, text).x),
  );
  expect(all(cost, "circle").map(({ cx }) => cx)).toEqual(["$10", "$5", "$0.10"].map((text) => tick(cost, text).x));
});

test("the cost figure's line skips a model that a cheaper one beats, and its note names a model with no price", async () => {
  const { cost } = await drawn(boardWith(MODELS));
  const [dear, , cheap] = all(cost, "circle").map(({ cx, cy }) => `${cx},${cy}`);
  expect(all(cost, "polyline")[0].points).toBe(`${cheap} ${dear}`);
  expect(textsOf(cost).join(" ")).toContain("Left out for want of a cost or an average: unpriced.");
});

test("a figure with nothing to show is left out", async () => {
  const board = boardWith([{ name: "m", score: 0.5, cost: null }], ["Quiz"], { calibration: null, roc: undefined });
  expect(Object.keys(await drawn(board))).toEqual(["forest", "heat-map"]);
});

test("every figure marks a stale result, and cites the leaderboard's manifest", async () => {
  const figures = Object.values(await drawn(boardWith(MODELS, undefined, { marks: ["stale"] })));
  expect(figures).toHaveLength(5);
  for (const elements of figures) {
    expect(textsOf(elements).filter((text) => text.includes("†")).length).toBeGreaterThan(3);
    expect(textsOf(elements).join(" ")).toContain("† stale. Manifest abababababab.");
  }
});

test("with many benchmarks, the forest plot has categories and the heat map every benchmark", async () => {
  const titles = Array.from({ length: 12 }, (_, index) => `Benchmark ${index}`);
  const { forest, "heat-map": heat } = await drawn(boardWith(MODELS, titles));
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
    cost: fc.option(fc.oneof(fc.constant(0), fc.double({ min: 1e-7, max: 1e6, noNaN: true }))),
  });
  return fc.assert(
    fc.asyncProperty(
      fc.array(model, { minLength: 1, maxLength: 4 }),
      fc.array(name, { minLength: 1, maxLength: 2 }),
      async (models, titles) => {
        for (const { svg } of figuresOf(boardWith(models, titles))) {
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

test("wrapping loses nothing but spaces, and every line fits", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 60 }), fc.integer({ min: 20, max: 200 }), (text, width) => {
      const lines = wrapped(text, width);
      expect(lines.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      for (const each of lines) expect(widthOf(each)).toBeLessThanOrEqual(width);
    }),
  );
});

/** The outlines of a drawing's labels and points, by the estimated widths of text. */
const outlinesOf = ({ tag, attributes, children }) => {
  const numbersIn = (name: string) =>
    new RegExp(`${name}\\((.*)\\)`)
      .exec(attributes.transform ?? "")?.[1]
      .split(" ")
      .map(Number);
  const [[dx, dy], [degrees]] = [numbersIn("translate") ?? [0, 0], numbersIn("rotate") ?? [0]];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const box = (text: string, x: number, y: number, width: number, height: number) => [
    {
      text,
      corners: [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
      ],
    },
  ];
  const own = () => {
    const { x, y, cx, cy, r, "font-size": size = 11, "font-weight": bold, "text-anchor": anchor } = attributes;
    if (tag === "circle") return box("", cx - r, cy - r, 2 * r, 2 * r);
    if (tag !== "text") return children.filter((child) => child.tag).flatMap(outlinesOf);
    const width = widthOf(children[0], bold ? BOLD_SIZE : size);
    return box(children[0], x - width * ({ middle: 0.5, end: 1 }[anchor] ?? 0), y - 0.85 * size, width, 1.1 * size);
  };
  return own().map(({ text, corners }) => ({
    text,
    corners: corners.map(([x, y]) => [dx + x * cos - y * sin, dy + x * sin + y * cos]),
  }));
};

test.each(Object.entries(CROWDED))("no label overlaps or is cut off, with 12 models: %s", (_, board) => {
  for (const draw of Object.values(FIGURES)) {
    const root = draw(board, board.tables[0]);
    expect(layoutFaults(outlinesOf(root), root.attributes.width, root.attributes.height)).toEqual([]);
  }
});

test("every figure has the whole name of each model and variant, in the same bytes each time", async () => {
  for (const [name, elements] of Object.entries(await drawn(CROWDED.typical))) {
    const printed = textsOf(elements).join("").replaceAll(" ", "");
    for (const text of [...LONG_NAMES, ...(name === "cost" ? [] : VARIANTS)])
      expect(printed).toContain(text.replaceAll(" ", ""));
  }
  expect(figuresOf(structuredClone(CROWDED.typical))).toEqual(figuresOf(CROWDED.typical));
});

test("where names don't fit beside their points, each point's number leads to its name", async () => {
  const { cost } = await drawn(CROWDED["all at one place"]);
  const texts = cost.filter(({ text }) => text).map(({ text }) => text);
  for (const [index, name] of LONG_NAMES.entries()) {
    expect(texts[texts.findIndex((text) => text.startsWith(`${name}: `)) + 1]).toBe(String(index + 1));
    expect(texts[texts.indexOf(`${name}†§`) - 1]).toBe(String(index + 1));
  }
});

test("a free model is drawn at $0, and the frontier has only the models that no other beats", async () => {
  const { cost } = await drawn(
    boardWith([
      { name: "best", score: 0.9, cost: 5 },
      { name: "as good for more", score: 0.9, cost: 10 },
      { name: "free", score: 0.75, cost: 0 },
      { name: "cheap", score: 0.7, cost: 0.1 },
    ]),
  );
  const [best, , free] = all(cost, "circle");
  expect(free.cx).toBe(all(cost, "text").find(({ text }) => text === "$0").x);
  expect(all(cost, "polyline")[0].points).toBe(`${free.cx},${free.cy} ${best.cx},${best.cy}`);
  expect(all(cost, "circle").map(({ fill, stroke }) => fill === stroke)).toEqual([true, false, true, false]);
});

test("the forest plot says that lower is better by the metric's direction, whatever its name", async () => {
  const hasNote = async (metric: string, lower_is_better: boolean) => {
    const board = boardWith(MODELS, ["Quiz"], { scores: { [metric]: { mean: 0.5, ci95: null } } });
    for (const column of [board.columns[0], board.tables[0].columns[0]])
      Object.assign(column, { metric, lower_is_better });
    return textsOf((await drawn(board)).forest)
      .join(" ")
      .includes("lower is better");
  };
  expect([await hasNote("errors", true), await hasNote("dose↓", false)]).toEqual([true, false]);
});

test("every figure labels a model by its display name, and says which model that is", async () => {
  const board = boardWith([{ name: "lab/m-8b", display_name: "Small", score: 0.5, cost: 1 }], VARIANTS);
  const figures = Object.values(await drawn(board));
  expect(figures).toHaveLength(6);
  for (const elements of figures) {
    expect(textsOf(elements)).toContainEqual(expect.stringMatching(/Small$/));
    expect(textsOf(elements).join(" ")).toContain("Small is lab/m-8b.");
  }
});

test("a column outside the average says so, and does not pass its marks on to the average", async () => {
  const board = boardWith(MODELS);
  board.tables[0].columns[1].counted = false;
  for (const cell of board.cells) if (cell.column === "c1") cell.marks = ["stale"];
  const { forest, "heat-map": heat, cost } = await drawn(board);
  for (const texts of [textsOf(forest), textsOf(heat)]) {
    expect(texts.filter((text) => text.endsWith("not in the average"))).toHaveLength(1);
    expect(texts.filter((text) => text.endsWith("†"))).toHaveLength(MODELS.length);
  }
  expect(textsOf(cost).join()).not.toContain("†");
});
