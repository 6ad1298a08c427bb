// Plots score against cost, with a line through the Pareto frontier: the models that no other model beats on both.
import { roundForTies } from "../../base/statistics/ranks.ts";
import { dollars, listed } from "../../base/wording.ts";
import {
  countedCellsIn,
  displayName,
  displayNamesNote,
  extentOf,
  inheritedMarks,
  isBaseline,
  markSymbols,
  marksLegend,
  numberText,
  shownColumnsOf,
  sourceNote,
  statisticText,
} from "../display.ts";
import type { Leaderboard, Statistic, Table } from "../leaderboard/leaderboard.ts";
import { dollarScale, labelledTicks, linearScale } from "./axis.ts";
import { labelsBeside, labelsNear, type Path } from "./point-labels.ts";
import { COLOURS, drawing, line, polyline, type Shape, shape, translated, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, CENTRED, footnote, label, SMALL, widest } from "./text.ts";

const [MARGIN, LEFT, RIGHT, HEIGHT, KEY_ROW] = [12, 62, 36, 300, 15];
/** The widths of the axis's logarithmic part, of the gap before it, and of the place that each free model gets. */
const [PAID_WIDTH, AXIS_BREAK, FREE_WIDTH] = [540, 36, 30];

interface PricedModel {
  readonly model: string;
  /** The name to print, with its marks. */
  readonly name: string;
  readonly cost: number;
  readonly score: Statistic;
}

/** A model beats another if it is better on cost or on score, and no worse on the other. */
const beats = (first: PricedModel, second: PricedModel): boolean => {
  const saving = roundForTies(second.cost) - roundForTies(first.cost);
  const gain = roundForTies(first.score.value) - roundForTies(second.score.value);
  return saving >= 0 && gain >= 0 && (saving > 0 || gain > 0);
};

interface CostAxis {
  readonly width: number;
  readonly x: (model: PricedModel) => number;
  readonly shapes: readonly Shape[];
}

/**
 * A logarithmic axis has no zero, so free models get a shaded band on its left. They stand side by side there, so that
 * their intervals don't hide each other. The best is last, where the frontier starts.
 */
const costAxisOf = (priced: readonly PricedModel[]): CostAxis => {
  const free = priced.filter(({ cost }) => cost === 0).sort((a, b) => a.score.value - b.score.value);
  const costs = priced.map(({ cost }) => cost).filter((cost) => cost > 0);
  const scale = costs.length > 0 ? dollarScale(costs) : undefined;
  const band = scale ? free.length * FREE_WIDTH : Math.max(PAID_WIDTH, free.length * FREE_WIDTH);
  const start = band > 0 ? band + AXIS_BREAK : 0;
  const width = scale ? start + PAID_WIDTH : band;
  const at = (cost: number): number => start + (scale?.share(cost) ?? 0) * PAID_WIDTH;
  const tickLabel = (x: number, text: string): Shape => label(x, HEIGHT + 12, text, { ...SMALL, ...CENTRED });
  const freePart = [
    shape("rect", { width: band, height: HEIGHT, fill: COLOURS.grid, "fill-opacity": "0.45" }),
    line(0, HEIGHT, band, HEIGHT, COLOURS.rule),
    tickLabel(band / 2, "$0"),
  ];
  const paidPart = scale && [
    line(start, HEIGHT, width, HEIGHT, COLOURS.rule),
    ...scale.ticks.map(({ value }) => line(at(value), HEIGHT, at(value), HEIGHT + 4, COLOURS.rule)),
    ...labelledTicks(scale, PAID_WIDTH).map(({ value, text }) => tickLabel(at(value), text)),
  ];
  return {
    width,
    x: (model) => (model.cost > 0 ? at(model.cost) : ((free.indexOf(model) + 0.5) / free.length) * band),
    shapes: [
      ...(band > 0 ? freePart : []),
      ...(paidPart ?? []),
      label(width / 2, HEIGHT + 30, `Cost in dollars${scale ? " (logarithmic scale)" : ""}`, CENTRED),
    ],
  };
};

/** The key to numbered points: a table of each model's number, name, score and cost. */
const keyOf = (priced: readonly PricedModel[]): { shapes: Shape[]; width: number; height: number } => {
  const scoreEnd = widest(["Model", ...priced.map(({ name }) => name)]) + 48;
  const costEnd = scoreEnd + widest(["Cost", ...priced.map(({ cost }) => dollars(cost))]) + 16;
  const shapes = [
    label(0, 0, "Model", SMALL),
    label(scoreEnd, 0, "Score", { ...SMALL, ...ALIGN_RIGHT }),
    label(costEnd, 0, "Cost", { ...SMALL, ...ALIGN_RIGHT }),
    ...priced.map(({ name, score, cost }, index) =>
      translated(0, (index + 1) * KEY_ROW, [
        label(-8, 0, String(index + 1), ALIGN_RIGHT),
        label(0, 0, name),
        label(scoreEnd, 0, numberText(score.value), ALIGN_RIGHT),
        label(costEnd, 0, dollars(cost), ALIGN_RIGHT),
      ]),
    ),
  ];
  return { shapes, width: costEnd, height: (priced.length + 1) * KEY_ROW + 4 };
};

export const costPlot = (board: Leaderboard, table: Table): Shape | undefined => {
  const models = table.standings.filter(({ model }) => !isBaseline(board, model));
  const cells = countedCellsIn(shownColumnsOf(board, table));
  const nameOf = (model: string): string => displayName(board, model) + markSymbols(inheritedMarks(cells, model));
  const priced = models.flatMap(({ model, cost, macro_average: score }): PricedModel[] =>
    cost !== null && score ? [{ model, name: nameOf(model), cost, score }] : [],
  );
  if (priced.length === 0) return undefined;
  const isDrawn = (name: string): boolean => priced.some(({ model }) => model === name);

  const costAxis = costAxisOf(priced);
  const scoreAxis = linearScale(
    priced.flatMap(({ score }) => extentOf(score)),
    7,
    [0, 1],
  );
  const { x } = costAxis;
  const y = (score: number): number => (1 - scoreAxis.share(score)) * HEIGHT;
  const frontier = priced.filter((own) => !priced.some((other) => beats(other, own))).sort((a, b) => x(a) - x(b));
  const frontierPath: Path = frontier.map((own) => [x(own), y(own.score.value)]);
  const intervals = priced.map((own): Path => (own.score.ci95 ?? []).map((end) => [x(own), y(end)]));

  // Points are labelled with their names if all of those fit. Otherwise they are numbered, and a key has the names.
  const around = {
    frame: { x: 0, y: -8, width: costAxis.width + RIGHT - 4, height: HEIGHT + 8 },
    paths: [frontierPath, ...intervals],
  };
  const named = priced.map((own) => ({ x: x(own), y: y(own.score.value), text: own.name }));
  const numbered = named.map((point, index) => ({ ...point, text: String(index + 1) }));
  const names = labelsBeside(named, around);
  const labels = names ?? labelsNear(numbered, around);
  const key = names ? { shapes: [], width: 0, height: 0 } : keyOf(priced);

  const pointShape = (own: PricedModel, index: number): Shape =>
    withTooltip(`${own.model}: ${statisticText(own.score)} for ${dollars(own.cost)}`, [
      ...(labels[index] ?? []),
      shape("circle", {
        cx: x(own),
        cy: y(own.score.value),
        r: 3.5,
        stroke: COLOURS.accent,
        fill: frontier.includes(own) ? COLOURS.accent : COLOURS.paper,
      }),
    ]);
  const intervalShapes = (own: PricedModel): Shape[] => {
    const { ci95 } = own.score;
    return ci95 ? [line(x(own), y(ci95[0]), x(own), y(ci95[1]), COLOURS.accent, { "stroke-opacity": "0.6" })] : [];
  };

  const absent = models.filter(({ model }) => !isDrawn(model)).map(({ model }) => displayName(board, model));
  const notes = [
    "Vertical lines are 95% intervals.",
    ...(priced.some(({ cost }) => cost === 0) ? ["Every model in the shaded band is free."] : []),
    ...(frontier.length < priced.length
      ? ["A point is hollow if another model scores more at no more cost, or the same for less."]
      : []),
    ...(frontier.length > 1 ? ["The dashed line joins the models that no other beats on cost and score."] : []),
    ...(absent.length > 0 ? [`Left out for want of a cost or an average: ${listed(absent, absent.length)}.`] : []),
    ...displayNamesNote(board),
    ...marksLegend(cells.filter(({ model, marks }) => isDrawn(model) && !marks.includes("incomplete"))),
    sourceNote(board),
  ];
  const width = LEFT + Math.max(costAxis.width, key.width) + RIGHT;
  const keyTop = MARGIN + HEIGHT + 50;
  const { lines, bottom } = footnote(MARGIN, keyTop + key.height, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: score against cost`, width, bottom + MARGIN, [
    translated(LEFT, MARGIN + 4, [
      ...scoreAxis.ticks.flatMap(({ value, text }) => [
        line(0, y(value), costAxis.width, y(value), COLOURS.grid),
        label(-7, y(value), text, { ...SMALL, ...ALIGN_RIGHT }),
      ]),
      ...costAxis.shapes,
      translated(-48, HEIGHT / 2, [label(0, 0, "Macro-average", { ...CENTRED, transform: "rotate(-90)" })]),
      polyline(frontierPath, { stroke: COLOURS.muted, "stroke-dasharray": "4 3" }),
      ...priced.flatMap(intervalShapes),
      ...priced.map(pointShape),
    ]),
    translated(LEFT, keyTop + KEY_ROW / 2, key.shapes),
    ...lines,
  ]);
};
