// Draws a forest plot of each model's score and interval. It has one panel for the average and one for each benchmark.
import type { Board, Figure, Interval, Mark, Table } from "../leaderboard/board.ts";
import { marksKey, signsOf } from "../marks.ts";
import { BOLD, CENTRED, FLUSH_RIGHT, fitted, footnote, label, SMALL, widest } from "./lettering.ts";
import {
  averageIn,
  cellsOf,
  type Entry,
  entriesOf,
  figureText,
  isBaseline,
  marksUnder,
  numberText,
  scoreOf,
  sourceNote,
  spanOf,
  summaryOf,
} from "./reading.ts";
import { linearScale } from "./scale.ts";
import { COLOURS, drawing, line, moved, type Shape, shape, titled } from "./svg.ts";

interface Point {
  readonly model: string;
  readonly figure: Figure | null;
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

const averagePanel = (board: Board, title: string, table: Table, models: readonly string[]): Panel => {
  const cells = cellsOf(entriesOf(board, table));
  return {
    title,
    detail: "mean of scores scaled from 0 to 1",
    bounds: [0, 1],
    points: models.map((model) => ({ model, figure: averageIn(table, model), marks: marksUnder(cells, model) })),
  };
};

const entryPanel = ({ title, metric, column, isMain, cells }: Entry, models: readonly string[]): Panel => ({
  title,
  detail: `${metric}${isMain && column.lower_is_better ? " ↓" : ""}, n = ${column.instances.toLocaleString("en-US")}`,
  bounds: isMain ? column.range : null,
  points: models.map((model) => {
    const cell = cells.get(model);
    return { model, figure: scoreOf(cell, metric), marks: cell?.marks ?? [], result: cell?.manifest };
  }),
});

const panelsOf = (board: Board, table: Table, models: readonly string[]): Panel[] => {
  const [entries, categories] = [entriesOf(board, table), summaryOf(board, table)];
  return [
    ...(entries.length > 1 ? [averagePanel(board, "Macro-average", table, models)] : []),
    ...(categories.length > 0
      ? categories.map((category) => averagePanel(board, category.title, category, models))
      : entries.map((entry) => entryPanel(entry, models))),
  ].filter(({ points }) => points.some(({ figure }) => figure));
};

const panelShapes = (board: Board, { title, detail, bounds, points }: Panel, width: number): Shape[] => {
  const plot = width - VALUES - GAP;
  const bottom = HEADING + points.length * ROW;
  const spans = points.flatMap(({ figure }) => (figure ? spanOf(figure) : []));
  const scale = linearScale(spans, plot > 200 ? 7 : 4, bounds);
  const x = (value: number): number => scale.share(value) * plot;
  const pointShape = ({ model, figure, marks, result }: Point, index: number): Shape => {
    const y = HEADING + (index + 0.5) * ROW;
    if (!figure) return label(plot + VALUES - 6, y, `–${signsOf(marks)}`, { ...SMALL, ...FLUSH_RIGHT });
    const isHollow = isBaseline(board, model);
    const stroke = isHollow ? COLOURS.muted : COLOURS.accent;
    const { value, ci95 } = figure;
    return titled(
      `${model}, ${title}: ${figureText(figure)}`,
      [
        ...(ci95 ? [line(x(ci95[0]), y, x(ci95[1]), y, stroke, { "stroke-width": 1.4 })] : []),
        shape("circle", { cx: x(value), cy: y, r: 2.9, stroke, fill: isHollow ? COLOURS.paper : stroke }),
        label(plot + VALUES - 6, y, numberText(value), { "font-size": 10, ...FLUSH_RIGHT }),
        ...(marks.length > 0 ? [label(plot + VALUES - 5, y - 1, signsOf(marks), SMALL)] : []),
      ],
      result,
    );
  };
  return [
    titled(title, [label(0, 7, fitted(title, width - 8, 11.6), BOLD)]),
    label(0, 21, fitted(detail, width - 8, 10), SMALL),
    ...scale.ticks.flatMap(({ value, text }) => [
      line(x(value), HEADING, x(value), bottom, COLOURS.grid),
      line(x(value), bottom, x(value), bottom + 3, COLOURS.rule),
      label(x(value), bottom + 10, text, { ...SMALL, ...CENTRED }),
    ]),
    line(0, bottom, plot, bottom, COLOURS.rule),
    ...points.map(pointShape),
  ];
};

export const forestPlot = (board: Board, table: Table): Shape | undefined => {
  const models = table.standings.map(({ model }) => model);
  const panels = panelsOf(board, table, models);
  if (panels.length === 0) return undefined;
  const across = panels.length === 4 ? 2 : Math.min(3, panels.length);
  const panelWidth = Math.min(380, PANELS_WIDTH / across);
  const names = Math.min(230, widest(models));
  const left = MARGIN + names + 12;
  const bandHeight = HEADING + models.length * ROW + AXIS;
  const bands = Array.from({ length: Math.ceil(panels.length / across) }, (_, band) =>
    moved(0, MARGIN + band * bandHeight, [
      ...models.map((model, index) =>
        label(left - 12, HEADING + (index + 0.5) * ROW, fitted(model, names), {
          ...FLUSH_RIGHT,
          fill: isBaseline(board, model) ? COLOURS.muted : undefined,
        }),
      ),
      ...panels
        .slice(band * across, (band + 1) * across)
        .map((panel, index) => moved(left + index * panelWidth, 0, panelShapes(board, panel, panelWidth))),
    ]),
  );
  const width = left + across * panelWidth;
  const notes = [
    "Points are means, and lines 95% intervals. Each panel has its own axis.",
    ...(models.some((model) => isBaseline(board, model)) ? ["Hollow points are baselines."] : []),
    ...(panels.some(({ detail }) => detail.includes("↓")) ? ["↓ lower is better."] : []),
    ...marksKey(cellsOf(entriesOf(board, table))),
    sourceNote(board),
  ];
  const { lines, bottom } = footnote(
    MARGIN,
    MARGIN + bands.length * bandHeight - 6,
    width - 2 * MARGIN,
    notes.join(" "),
  );
  return drawing(`${table.title}: scores with 95% intervals`, width, bottom + MARGIN, [...bands, ...lines]);
};
