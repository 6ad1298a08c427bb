// Draws a heat map of benchmarks by models. Benchmarks are the rows, since there are more of them and their names are
// longer.

import {
  byCategory,
  cellsIn,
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
import type { Leaderboard, Mark, Statistic, Table } from "../leaderboard/leaderboard.ts";
import { type AxisScale, linearScale } from "./axis.ts";
import { COLOURS, drawing, type Shape, shape, translated, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, BOLD, CENTRED, footnote, label, SMALL, shortenToFit, widest, widthOf } from "./text.ts";

interface Square {
  readonly model: string;
  readonly statistic: Statistic | null;
  readonly isScaled: boolean;
  readonly isBest: boolean;
  readonly marks: readonly Mark[];
  readonly result?: string | undefined;
}

/** A row without squares is a category's heading. */
interface Row {
  readonly title: string;
  readonly isBold: boolean;
  readonly squares: readonly Square[];
}

const [MARGIN, WIDTH, HEIGHT, LEGEND_STEPS, LEGEND_STEP] = [12, 52, 19, 20, 9];
const SLANT = { degrees: -40, across: 0.77, up: 0.65 };

const columnRow = ({ title, metric, column, isMain, cells }: ShownColumn, models: readonly string[]): Row => ({
  title: `${title}${isMain && column.rescaling ? " *" : ""}`,
  isBold: false,
  squares: models.map((model) => {
    const cell = cells.get(model);
    const scaled = isMain ? cell?.scaled : null;
    const isBest = isMain && cell?.rank?.rank === 1;
    const statistic = scaled ?? scoreOf(cell, metric);
    return { model, statistic, isScaled: Boolean(scaled), isBest, marks: cell?.marks ?? [], result: cell?.manifest };
  }),
});

const rowsOf = ({ standings }: Table, shownColumns: readonly ShownColumn[]): Row[] => {
  const models = standings.map(({ model }) => model);
  const groups = byCategory(shownColumns);
  const averages = standings.map(({ model, macro_average, rank }) => ({
    model,
    statistic: macro_average,
    isScaled: true,
    isBest: rank?.rank === 1,
    marks: inheritedMarks(cellsIn(shownColumns), model),
  }));
  const hasAverage = shownColumns.length > 1 && averages.some(({ statistic }) => statistic);
  return [
    ...(hasAverage ? [{ title: "Macro-average", isBold: true, squares: averages }] : []),
    ...groups.flatMap(([category, members]) => [
      ...(groups.length > 1 ? [{ title: category, isBold: true, squares: [] }] : []),
      ...members.map((shown) => columnRow(shown, models)),
    ]),
  ];
};

const shaded = (share: number): { fill: string; "fill-opacity": string } => ({
  fill: COLOURS.accent,
  "fill-opacity": (0.04 + 0.96 * share * share).toFixed(2),
});

const squareShape = (
  { model, statistic, isScaled, isBest, marks, result }: Square,
  title: string,
  scale: AxisScale,
): Shape => {
  if (!statistic) return label(WIDTH / 2, HEIGHT / 2, `–${markSymbols(marks)}`, { ...SMALL, ...CENTRED });
  const share = isScaled ? scale.share(statistic.value) : 0;
  const style = isScaled ? shaded(share) : { fill: COLOURS.paper, stroke: COLOURS.grid };
  return withTooltip(
    `${model}, ${title}: ${statisticText(statistic)}`,
    [
      shape("rect", { x: 0.5, y: 0.5, width: WIDTH - 1, height: HEIGHT - 1, ...style }),
      label(WIDTH / 2, HEIGHT / 2, numberText(statistic.value, 2) + markSymbols(marks), {
        ...CENTRED,
        ...(isBest && BOLD),
        fill: share > 0.85 ? COLOURS.paper : undefined,
      }),
    ],
    result,
  );
};

const legendShapes = ({ ticks, share }: AxisScale): Shape[] => [
  ...Array.from({ length: LEGEND_STEPS }, (_, step) =>
    shape("rect", { x: step * LEGEND_STEP, width: LEGEND_STEP, height: 7, ...shaded((step + 0.5) / LEGEND_STEPS) }),
  ),
  ...ticks.map(({ value, text }) =>
    label(share(value) * LEGEND_STEPS * LEGEND_STEP, 15, text, { ...SMALL, ...CENTRED }),
  ),
];

const notesOf = (board: Leaderboard, shownColumns: readonly ShownColumn[], squares: readonly Square[]): string[] => [
  "Scores are scaled from 0 to 1, higher being better. Bold is a row's best, which may not differ reliably from the rest.",
  ...new Set(
    shownColumns.flatMap(({ isMain, column }) =>
      isMain && column.rescaling ? [`* rescaled as ${column.rescaling}.`] : [],
    ),
  ),
  ...(squares.some(({ statistic, isScaled }) => statistic && !isScaled) ? ["Unshaded scores have no such scale."] : []),
  ...marksLegend(cellsIn(shownColumns)),
  sourceNote(board),
];

export const heatMap = (board: Leaderboard, table: Table): Shape | undefined => {
  const shownColumns = shownColumnsOf(board, table);
  const rows = rowsOf(table, shownColumns);
  const squares = rows.flatMap((row) => row.squares);
  const values = squares.flatMap(({ statistic, isScaled }) => (statistic && isScaled ? [statistic.value] : []));
  if (values.length === 0) return undefined;
  // The colours span at least 0.5, because a narrower range would make small differences look large.
  const scale = linearScale(
    [...values, Math.max(0, Math.max(...values) - 0.5), Math.min(1, Math.min(...values) + 0.5)],
    5,
  );
  const models = table.standings.map(({ model }) => ({ model, name: shortenToFit(model, 230) }));
  const titles = Math.min(
    280,
    widest(
      rows.flatMap((row) => (row.squares.length > 0 ? [row.title] : [])),
      11.8,
    ),
  );
  const left = MARGIN + titles + 8;
  const top = MARGIN + 10 + widest(models.map(({ name }) => name)) * SLANT.up;
  const ends = models.map(({ name }, index) => left + (index + 0.5) * WIDTH + widthOf(name) * SLANT.across);
  const width = Math.max(left + LEGEND_STEPS * LEGEND_STEP + 12, left + models.length * WIDTH, 380, ...ends) + MARGIN;
  const legendTop = top + rows.length * HEIGHT + 12;
  const { lines, bottom } = footnote(
    MARGIN,
    legendTop + 28,
    width - 2 * MARGIN,
    notesOf(board, shownColumns, squares).join(" "),
  );
  return drawing(`${table.title}: scores by benchmark and model`, width, bottom + MARGIN, [
    ...models.map(({ model, name }, index) =>
      translated(left + (index + 0.5) * WIDTH - 4, top - 7, [
        label(0, 0, name, {
          transform: `rotate(${SLANT.degrees})`,
          fill: isBaseline(board, model) ? COLOURS.muted : undefined,
        }),
      ]),
    ),
    ...rows.map(({ title, isBold, squares: own }, row) =>
      translated(left, top + row * HEIGHT, [
        own.length === 0
          ? label(0, HEIGHT / 2 + 2, shortenToFit(title, width - left - MARGIN), { ...SMALL, ...BOLD })
          : label(-8, HEIGHT / 2, shortenToFit(title, titles), { ...ALIGN_RIGHT, ...(isBold && BOLD) }),
        ...own.map((square, index) => translated(index * WIDTH, 0, [squareShape(square, title, scale)])),
      ]),
    ),
    translated(left, legendTop, legendShapes(scale)),
    ...lines,
  ]);
};
