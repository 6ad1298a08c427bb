// Draws a heat map of benchmarks by models. Benchmarks are the rows, since there are more of them and their names are
// longer.

import {
  byCategory,
  cellsIn,
  countedCellsIn,
  displayName,
  displayNamesNote,
  inheritedMarks,
  isBaseline,
  markSymbols,
  marksLegend,
  NONE,
  numberText,
  type ShownColumn,
  scoreOf,
  shownColumnsOf,
  sourceNote,
  statisticText,
} from "../display.ts";
import type { Leaderboard, Mark, Statistic, Table } from "../leaderboard/leaderboard.ts";
import { type AxisScale, labelledTicks, linearScale } from "./axis.ts";
import { COLOURS, drawing, type Shape, shape, translated, withTooltip } from "./svg.ts";
import {
  ALIGN_RIGHT,
  BOLD,
  BOLD_SIZE,
  CENTRED,
  footnote,
  LINE_HEIGHT,
  label,
  paragraph,
  SMALL,
  widest,
  widthOf,
  wrapped,
} from "./text.ts";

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

const [MARGIN, MIN_WIDTH, TITLE_WIDTH, LEGEND_STEPS, LEGEND_STEP] = [12, 52, 280, 20, 9];
const SLANT = { degrees: -40, across: 0.77, up: 0.65 };

const columnRow = (
  { title, metric, column, isMain, isCounted, cells }: ShownColumn,
  models: readonly string[],
): Row => ({
  title: `${title}${isMain && column.rescaling ? " *" : ""}${isCounted ? "" : ", not in the average"}`,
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
    marks: inheritedMarks(countedCellsIn(shownColumns), model),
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

/** A benchmark's long title wraps, and makes its row taller. A category's heading has the whole row. */
const titleLines = ({ title, squares }: Row): string[] => (squares.length > 0 ? wrapped(title, TITLE_WIDTH) : [title]);

const heightOf = (row: Row): number => titleLines(row).length * LINE_HEIGHT + 6;

const squareText = ({ statistic, marks }: Square): string =>
  (statistic ? numberText(statistic.value, 2) : NONE) + markSymbols(marks);

const squareShape = (square: Square, row: Row, scale: AxisScale, width: number): Shape => {
  const height = heightOf(row);
  const { model, statistic, isScaled, isBest, result } = square;
  if (!statistic) return label(width / 2, height / 2, squareText(square), { ...SMALL, ...CENTRED });
  const share = isScaled ? scale.share(statistic.value) : 0;
  const style = isScaled ? shaded(share) : { fill: COLOURS.paper, stroke: COLOURS.grid };
  return withTooltip(
    `${model}, ${row.title}: ${statisticText(statistic)}`,
    [
      shape("rect", { x: 0.5, y: 0.5, width: width - 1, height: height - 1, ...style }),
      label(width / 2, height / 2, squareText(square), {
        ...CENTRED,
        ...(isBest && BOLD),
        fill: share > 0.85 ? COLOURS.paper : undefined,
      }),
    ],
    result,
  );
};

const legendShapes = (scale: AxisScale): Shape[] => [
  ...Array.from({ length: LEGEND_STEPS }, (_, step) =>
    shape("rect", { x: step * LEGEND_STEP, width: LEGEND_STEP, height: 7, ...shaded((step + 0.5) / LEGEND_STEPS) }),
  ),
  ...labelledTicks(scale, LEGEND_STEPS * LEGEND_STEP).map(({ value, text }) =>
    label(scale.share(value) * LEGEND_STEPS * LEGEND_STEP, 15, text, { ...SMALL, ...CENTRED }),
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
  ...displayNamesNote(board),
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
  const models = table.standings.map(({ model }) => ({ model, name: displayName(board, model) }));
  const squareWidth = Math.max(MIN_WIDTH, widest(squares.map(squareText), BOLD_SIZE) + 6);
  const titleWidth = (row: Row): number => widest(titleLines(row), row.isBold ? BOLD_SIZE : undefined);
  const left = MARGIN + Math.max(...rows.filter((row) => row.squares.length > 0).map(titleWidth)) + 8;
  const top = MARGIN + 10 + widest(models.map(({ name }) => name)) * SLANT.up;
  const rightEdges = [
    ...models.map(({ name }, index) => (index + 0.5) * squareWidth + widthOf(name) * SLANT.across),
    ...rows.filter((row) => row.squares.length === 0).map(titleWidth),
    LEGEND_STEPS * LEGEND_STEP + 12,
    models.length * squareWidth,
  ];
  const width = Math.max(380, left + Math.max(...rightEdges)) + MARGIN;
  const topOf = (index: number): number => rows.slice(0, index).reduce((sum, row) => sum + heightOf(row), top);
  const legendTop = topOf(rows.length) + 12;
  const { lines, bottom } = footnote(
    MARGIN,
    legendTop + 28,
    width - 2 * MARGIN,
    notesOf(board, shownColumns, squares).join(" "),
  );
  return drawing(`${table.title}: scores by benchmark and model`, width, bottom + MARGIN, [
    ...models.map(({ model, name }, index) =>
      translated(left + (index + 0.5) * squareWidth - 4, top - 7, [
        label(0, 0, name, {
          transform: `rotate(${SLANT.degrees})`,
          fill: isBaseline(board, model) ? COLOURS.muted : undefined,
        }),
      ]),
    ),
    ...rows.map((row, index) =>
      translated(left, topOf(index), [
        ...(row.squares.length === 0
          ? paragraph(0, 5, titleLines(row), { ...SMALL, ...BOLD })
          : paragraph(-8, 3, titleLines(row), { ...ALIGN_RIGHT, ...(row.isBold && BOLD) })),
        ...row.squares.map((square, at) =>
          translated(at * squareWidth, 0, [squareShape(square, row, scale, squareWidth)]),
        ),
      ]),
    ),
    translated(left, legendTop, legendShapes(scale)),
    ...lines,
  ]);
};
