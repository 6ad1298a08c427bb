// Plots score against cost, with a line through the Pareto frontier: the models that no cheaper model beats.
import { dollars, listed } from "../../base/wording.ts";
import {
  cellsIn,
  extentOf,
  inheritedMarks,
  isBaseline,
  markSymbols,
  marksLegend,
  shownColumnsOf,
  sourceNote,
  statisticText,
} from "../display.ts";
import type { Leaderboard, Statistic, Table } from "../leaderboard/leaderboard.ts";
import { dollarScale, linearScale } from "./axis.ts";
import { COLOURS, drawing, line, polyline, type Shape, shape, translated, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, CENTRED, footnote, label, SMALL, shortenToFit, widthOf } from "./text.ts";

const [MARGIN, LEFT, WIDTH, HEIGHT] = [12, 62, 560, 300];

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const overlap = (a: Box, b: Box): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

/** Places a point's label where it overlaps least with what is already drawn. Ties go to the nearest place. */
const placeLabel = (x: number, y: number, width: number, taken: readonly Box[]): Box => {
  const frame = { x: 0, y: -8, width: WIDTH + 16, height: HEIGHT + 8 };
  const places = [0, -9, 9, -20, 20, -32, 32, -44, 44].flatMap((lift) =>
    [x + 7, x - 7 - width].map((left) => ({ x: left, y: y + lift - 6, width, height: 12 })),
  );
  const penalty = (box: Box): number =>
    Math.round(taken.reduce((sum, other) => sum + overlap(box, other), 3 * (width * 12 - overlap(box, frame))));
  return places.reduce((best, box) => (penalty(box) < penalty(best) ? box : best));
};

type Point = readonly [number, number];

/**
 * Boxes that reserve the space along a line. They are small, so that a label will cross the line before another label.
 */
const boxesAlong = (path: readonly Point[]): Box[] =>
  path.slice(1).flatMap(([x2, y2], index) => {
    const [x1, y1] = path[index] ?? [x2, y2];
    const steps = Math.ceil((Math.abs(x2 - x1) + Math.abs(y2 - y1)) / 6);
    return Array.from({ length: steps }, (_, step) => ({
      x: x1 + ((x2 - x1) * step) / steps - 1,
      y: y1 + ((y2 - y1) * step) / steps - 1,
      width: 2,
      height: 2,
    }));
  });

interface PricedModel {
  readonly model: string;
  readonly cost: number;
  readonly score: Statistic;
}

export const costPlot = (board: Leaderboard, table: Table): Shape | undefined => {
  const models = table.standings.filter(({ model }) => !isBaseline(board, model));
  const priced = models.flatMap(({ model, cost, macro_average: score }): PricedModel[] =>
    cost && score ? [{ model, cost, score }] : [],
  );
  if (priced.length === 0) return undefined;
  const cells = cellsIn(shownColumnsOf(board, table)).filter((cell) =>
    priced.some(({ model }) => model === cell.model),
  );
  const costAxis = dollarScale(priced.map(({ cost }) => cost));
  const scoreAxis = linearScale(
    priced.flatMap(({ score }) => extentOf(score)),
    7,
    [0, 1],
  );
  const x = (cost: number): number => costAxis.share(cost) * WIDTH;
  const y = (score: number): number => (1 - scoreAxis.share(score)) * HEIGHT;
  const frontier = priced
    .filter((own) => !priced.some(({ cost, score }) => cost <= own.cost && score.value > own.score.value))
    .sort((a, b) => a.cost - b.cost);
  const taken = priced.map(({ cost, score }): Box => {
    const [low, high] = score.ci95 ?? [score.value, score.value];
    return { x: x(cost) - 4, y: y(high) - 4, width: 8, height: y(low) - y(high) + 8 };
  });
  const path = frontier.map(({ cost, score }): Point => [x(cost), y(score.value)]);
  taken.push(...boxesAlong(path));
  const pointShape = ({ model, cost, score }: PricedModel): Shape => {
    const name = shortenToFit(model, 230) + markSymbols(inheritedMarks(cells, model));
    const [cx, cy] = [x(cost), y(score.value)];
    const box = placeLabel(cx, cy, widthOf(name), taken);
    taken.push(box);
    const isRight = box.x > cx;
    const [edge, middle] = [isRight ? box.x : box.x + box.width, box.y + 6];
    return withTooltip(`${model}: ${statisticText(score)} for ${dollars(cost)}`, [
      ...(score.ci95
        ? [line(cx, y(score.ci95[0]), cx, y(score.ci95[1]), COLOURS.accent, { "stroke-width": 1.4 })]
        : []),
      ...(Math.abs(middle - cy) > 10 ? [line(cx, cy, edge, middle, COLOURS.rule)] : []),
      shape("circle", { cx, cy, r: 3.8, fill: COLOURS.accent }),
      label(edge, middle, name, isRight ? {} : ALIGN_RIGHT),
    ]);
  };
  const absent = models.map(({ model }) => model).filter((name) => !priced.some(({ model }) => model === name));
  const notes = [
    "Vertical lines are 95% intervals.",
    ...(frontier.length > 1 ? ["The dashed line joins the models that no cheaper one outscores."] : []),
    ...(absent.length > 0 ? [`Left out for want of a cost or an average: ${listed(absent)}.`] : []),
    ...marksLegend(cells.filter(({ marks }) => !marks.includes("incomplete"))),
    sourceNote(board),
  ];
  const width = LEFT + WIDTH + 2 * MARGIN;
  const { lines, bottom } = footnote(MARGIN, MARGIN + HEIGHT + 50, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: score against cost`, width, bottom + MARGIN, [
    translated(LEFT, MARGIN + 4, [
      ...scoreAxis.ticks.flatMap(({ value, text }) => [
        line(0, y(value), WIDTH, y(value), COLOURS.grid),
        label(-7, y(value), text, { ...SMALL, ...ALIGN_RIGHT }),
      ]),
      ...costAxis.ticks.flatMap(({ value, text }) => [
        line(x(value), HEIGHT, x(value), HEIGHT + 4, COLOURS.rule),
        label(x(value), HEIGHT + 12, text, { ...SMALL, ...CENTRED }),
      ]),
      line(0, HEIGHT, WIDTH, HEIGHT, COLOURS.rule),
      label(WIDTH / 2, HEIGHT + 30, "Cost in dollars (logarithmic scale)", CENTRED),
      translated(-44, HEIGHT / 2, [label(0, 0, "Macro-average", { ...CENTRED, transform: "rotate(-90)" })]),
      polyline(path, { stroke: COLOURS.rule, "stroke-dasharray": "4 3" }),
      ...priced.map(pointShape),
    ]),
    ...lines,
  ]);
};
