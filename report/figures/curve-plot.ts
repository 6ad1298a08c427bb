// Draws a square panel for each result that has a curve of one share against another, such as a ROC curve.
import {
  cellsIn,
  displayName,
  displayNamesNote,
  markSymbols,
  marksLegend,
  shownColumnsOf,
  sourceNote,
} from "../display.ts";
import type { Cell, Leaderboard, Table } from "../leaderboard/leaderboard.ts";
import { type GridPanel, panelGrid } from "./panels.ts";
import { COLOURS, drawing, line, polyline, type Shape, shape, translated, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, CENTRED, footnote, label, SMALL } from "./text.ts";

type Point = readonly [x: number, y: number];

interface CurveKind {
  readonly title: string;
  readonly xAxis: string;
  readonly yAxis: string;
  readonly note: string;
  /** It is empty if the result has no such curve. */
  readonly curveOf: (cell: Cell) => readonly Point[];
  readonly dotsOf: (cell: Cell) => readonly Point[];
  /** The score that sums the curve up, for the panel's heading. */
  readonly summaryOf: (cell: Cell) => string | undefined;
}

const [MARGIN, LEFT, SIDE, AXIS, GAP, MAX_PANELS_PER_ROW] = [12, 56, 150, 46, 40, 4];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const x = (share: number): number => share * SIDE;
const y = (share: number): number => (1 - share) * SIDE;

const verticalAxis = (title: string): Shape[] => [
  ...[0, 0.5, 1].map((tick) => label(-6, y(tick), String(tick), { ...SMALL, ...ALIGN_RIGHT })),
  translated(-36, y(0.5), [label(0, 0, title, { ...CENTRED, transform: "rotate(-90)" })]),
];

const panelOf = (kind: CurveKind, board: Leaderboard, cell: Cell, benchmark: string): GridPanel => {
  const summary = kind.summaryOf(cell);
  const diagram = withTooltip(
    `${cell.model}, ${benchmark}`,
    [
      ...TICKS.flatMap((tick) => [
        line(x(tick), y(0), x(tick), y(1), tick === 0 ? COLOURS.rule : COLOURS.grid),
        line(x(0), y(tick), x(1), y(tick), tick === 0 ? COLOURS.rule : COLOURS.grid),
      ]),
      ...[0, 0.5, 1].map((tick) => label(x(tick), y(0) + 10, String(tick), { ...SMALL, ...CENTRED })),
      label(x(0.5), y(0) + 25, kind.xAxis, CENTRED),
      line(x(0), y(0), x(1), y(1), COLOURS.rule, { "stroke-dasharray": "4 3" }),
      polyline(
        kind.curveOf(cell).map(([across, up]) => [x(across), y(up)]),
        { stroke: COLOURS.accent, "stroke-width": 1.2 },
      ),
      ...kind
        .dotsOf(cell)
        .map(([across, up]) => shape("circle", { cx: x(across), cy: y(up), r: 2.6, fill: COLOURS.accent })),
    ],
    cell.manifest,
  );
  return {
    title: displayName(board, cell.model) + markSymbols(cell.marks),
    detail: summary ? `${benchmark}, ${summary}` : benchmark,
    body: [diagram],
  };
};

export const curvePlot = (kind: CurveKind, board: Leaderboard, table: Table): Shape | undefined => {
  const cells = cellsIn(shownColumnsOf(board, table)).filter((cell) => kind.curveOf(cell).length > 0);
  const panels = board.columns.flatMap(({ id, title }) =>
    table.standings.flatMap(({ model }) =>
      cells
        .filter((cell) => cell.column === id && cell.model === model)
        .map((cell) => panelOf(kind, board, cell, title)),
    ),
  );
  if (panels.length === 0) return undefined;
  const panelRows = Math.ceil(panels.length / MAX_PANELS_PER_ROW);
  const panelsPerRow = Math.ceil(panels.length / panelRows);
  const grid = panelGrid(panels, {
    left: LEFT,
    top: MARGIN,
    perRow: panelsPerRow,
    width: SIDE + GAP,
    height: SIDE + AXIS,
    axis: verticalAxis(kind.yAxis),
  });
  const width = LEFT + panelsPerRow * (SIDE + GAP);
  const notes = [kind.note, ...displayNamesNote(board), ...marksLegend(cells), sourceNote(board)];
  const { lines, bottom } = footnote(MARGIN, grid.bottom - 4, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: ${kind.title}`, width, bottom + MARGIN, [...grid.shapes, ...lines]);
};
