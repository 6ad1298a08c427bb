// Draws a forest plot of each model's score and interval. It has one panel for the average and one for each benchmark.

import {
  averageIn,
  categoryTablesOf,
  cellsIn,
  extentOf,
  inheritedMarks,
  isBaseline,
  markSymbols,
  marksLegend,
  numberText,
  type ShownColumn,
  scoreOf,
  shownColumnsOf,
  sourceNote,
  statisticText,
} from "../display.ts";
import type { Interval, Leaderboard, Mark, Statistic, Table } from "../leaderboard/leaderboard.ts";
import { linearScale } from "./axis.ts";
import { COLOURS, drawing, line, type Shape, shape, translated, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, BOLD, CENTRED, footnote, label, SMALL, shortenToFit, widest } from "./text.ts";

interface Point {
  readonly model: string;
  readonly statistic: Statistic | null;
  readonly marks: readonly Mark[];
  readonly result?: string | undefined;
}

interface Panel {
  readonly title: string;
  readonly detail: string;
  readonly bounds: Interval | null;
  readonly points: readonly Point[];
}

const [MARGIN, ROW, HEADING, AXIS, VALUES, GAP] = [12, 17, 32, 34, 44, 20];
const PANELS_WIDTH = 684;

const averagePanel = (board: Leaderboard, title: string, table: Table, models: readonly string[]): Panel => {
  const cells = cellsIn(shownColumnsOf(board, table));
  return {
    title,
    detail: "mean of scores scaled from 0 to 1",
    bounds: [0, 1],
    points: models.map((model) => ({ model, statistic: averageIn(table, model), marks: inheritedMarks(cells, model) })),
  };
};

const columnPanel = ({ title, metric, column, isMain, cells }: ShownColumn, models: readonly string[]): Panel => ({
  title,
  detail: `${metric}${isMain && column.lower_is_better ? " ↓" : ""}, n = ${column.instances.toLocaleString("en-US")}`,
  bounds: isMain ? column.range : null,
  points: models.map((model) => {
    const cell = cells.get(model);
    return { model, statistic: scoreOf(cell, metric), marks: cell?.marks ?? [], result: cell?.manifest };
  }),
});

const panelsOf = (board: Leaderboard, table: Table, models: readonly string[]): Panel[] => {
  const [shownColumns, categories] = [shownColumnsOf(board, table), categoryTablesOf(board, table)];
  return [
    ...(shownColumns.length > 1 ? [averagePanel(board, "Macro-average", table, models)] : []),
    ...(categories.length > 0
      ? categories.map((category) => averagePanel(board, category.title, category, models))
      : shownColumns.map((shown) => columnPanel(shown, models))),
  ].filter(({ points }) => points.some(({ statistic }) => statistic));
};

const panelShapes = (board: Leaderboard, { title, detail, bounds, points }: Panel, width: number): Shape[] => {
  const plot = width - VALUES - GAP;
  const bottom = HEADING + points.length * ROW;
  const spans = points.flatMap(({ statistic }) => (statistic ? extentOf(statistic) : []));
  const scale = linearScale(spans, plot > 200 ? 7 : 4, bounds);
  const x = (value: number): number => scale.share(value) * plot;
  const pointShape = ({ model, statistic, marks, result }: Point, index: number): Shape => {
    const y = HEADING + (index + 0.5) * ROW;
    if (!statistic) return label(plot + VALUES - 6, y, `–${markSymbols(marks)}`, { ...SMALL, ...ALIGN_RIGHT });
    const isHollow = isBaseline(board, model);
    const stroke = isHollow ? COLOURS.muted : COLOURS.accent;
    const { value, ci95 } = statistic;
    return withTooltip(
      `${model}, ${title}: ${statisticText(statistic)}`,
      [
        ...(ci95 ? [line(x(ci95[0]), y, x(ci95[1]), y, stroke, { "stroke-width": 1.4 })] : []),
        shape("circle", { cx: x(value), cy: y, r: 2.9, stroke, fill: isHollow ? COLOURS.paper : stroke }),
        label(plot + VALUES - 6, y, numberText(value), { "font-size": 10, ...ALIGN_RIGHT }),
        ...(marks.length > 0 ? [label(plot + VALUES - 5, y - 1, markSymbols(marks), SMALL)] : []),
      ],
      result,
    );
  };
  return [
    withTooltip(title, [label(0, 7, shortenToFit(title, width - 8, 11.6), BOLD)]),
    label(0, 21, shortenToFit(detail, width - 8, 10), SMALL),
    ...scale.ticks.flatMap(({ value, text }) => [
      line(x(value), HEADING, x(value), bottom, COLOURS.grid),
      line(x(value), bottom, x(value), bottom + 3, COLOURS.rule),
      label(x(value), bottom + 10, text, { ...SMALL, ...CENTRED }),
    ]),
    line(0, bottom, plot, bottom, COLOURS.rule),
    ...points.map(pointShape),
  ];
};

export const forestPlot = (board: Leaderboard, table: Table): Shape | undefined => {
  const models = table.standings.map(({ model }) => model);
  const panels = panelsOf(board, table, models);
  if (panels.length === 0) return undefined;
  const panelsPerRow = panels.length === 4 ? 2 : Math.min(3, panels.length);
  const panelWidth = Math.min(380, PANELS_WIDTH / panelsPerRow);
  const names = Math.min(230, widest(models));
  const left = MARGIN + names + 12;
  const rowHeight = HEADING + models.length * ROW + AXIS;
  const panelRows = Array.from({ length: Math.ceil(panels.length / panelsPerRow) }, (_, panelRow) =>
    translated(0, MARGIN + panelRow * rowHeight, [
      ...models.map((model, index) =>
        label(left - 12, HEADING + (index + 0.5) * ROW, shortenToFit(model, names), {
          ...ALIGN_RIGHT,
          fill: isBaseline(board, model) ? COLOURS.muted : undefined,
        }),
      ),
      ...panels
        .slice(panelRow * panelsPerRow, (panelRow + 1) * panelsPerRow)
        .map((panel, index) => translated(left + index * panelWidth, 0, panelShapes(board, panel, panelWidth))),
    ]),
  );
  const width = left + panelsPerRow * panelWidth;
  const notes = [
    "Points are means, and lines 95% intervals. Each panel has its own axis.",
    ...(models.some((model) => isBaseline(board, model)) ? ["Hollow points are baselines."] : []),
    ...(panels.some(({ detail }) => detail.includes("↓")) ? ["↓ lower is better."] : []),
    ...marksLegend(cellsIn(shownColumnsOf(board, table))),
    sourceNote(board),
  ];
  const { lines, bottom } = footnote(
    MARGIN,
    MARGIN + panelRows.length * rowHeight - 6,
    width - 2 * MARGIN,
    notes.join(" "),
  );
  return drawing(`${table.title}: scores with 95% intervals`, width, bottom + MARGIN, [...panelRows, ...lines]);
};
