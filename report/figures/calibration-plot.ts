// Draws reliability diagrams, which plot accuracy against confidence. Each result that has both gets a panel.

import {
  cellsIn,
  displayName,
  displayNamesNote,
  markSymbols,
  marksLegend,
  numberText,
  scoreOf,
  shownColumnsOf,
  sourceNote,
} from "../display.ts";
import type { Cell, Leaderboard, Table } from "../leaderboard/leaderboard.ts";
import { type GridPanel, panelGrid } from "./panels.ts";
import { COLOURS, drawing, line, polyline, type Shape, shape, translated, withTooltip } from "./svg.ts";
import { ALIGN_RIGHT, CENTRED, footnote, label, SMALL } from "./text.ts";

const [MARGIN, LEFT, SIDE, AXIS, GAP, MAX_PANELS_PER_ROW] = [12, 56, 150, 46, 40, 4];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const x = (share: number): number => share * SIDE;
const y = (share: number): number => (1 - share) * SIDE;

const ACCURACY_AXIS = [
  ...[0, 0.5, 1].map((tick) => label(-6, y(tick), String(tick), { ...SMALL, ...ALIGN_RIGHT })),
  translated(-36, y(0.5), [label(0, 0, "Accuracy", { ...CENTRED, transform: "rotate(-90)" })]),
];

const panelOf = (board: Leaderboard, cell: Cell, benchmark: string): GridPanel => {
  const bins = cell.calibration ?? [];
  const error = scoreOf(cell, "ece_10_bin");
  const diagram = withTooltip(
    `${cell.model}, ${benchmark}`,
    [
      ...TICKS.flatMap((tick) => [
        line(x(tick), y(0), x(tick), y(1), tick === 0 ? COLOURS.rule : COLOURS.grid),
        line(x(0), y(tick), x(1), y(tick), tick === 0 ? COLOURS.rule : COLOURS.grid),
      ]),
      ...[0, 0.5, 1].map((tick) => label(x(tick), y(0) + 10, String(tick), { ...SMALL, ...CENTRED })),
      label(x(0.5), y(0) + 25, "Confidence", CENTRED),
      line(x(0), y(0), x(1), y(1), COLOURS.rule, { "stroke-dasharray": "4 3" }),
      polyline(
        bins.map(({ confidence, accuracy }) => [x(confidence), y(accuracy)]),
        { stroke: COLOURS.accent, "stroke-width": 1.2 },
      ),
      ...bins.map(({ confidence, accuracy }) =>
        shape("circle", { cx: x(confidence), cy: y(accuracy), r: 2.6, fill: COLOURS.accent }),
      ),
    ],
    cell.manifest,
  );
  return {
    title: displayName(board, cell.model) + markSymbols(cell.marks),
    detail: error ? `${benchmark}, ECE\u00a0${numberText(error.value)}` : benchmark,
    body: [diagram],
  };
};

export const calibrationPlot = (board: Leaderboard, table: Table): Shape | undefined => {
  const cells = cellsIn(shownColumnsOf(board, table)).filter(({ calibration }) => calibration?.length);
  const panels = board.columns.flatMap(({ id, title }) =>
    table.standings.flatMap(({ model }) =>
      cells.filter((cell) => cell.column === id && cell.model === model).map((cell) => panelOf(board, cell, title)),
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
    axis: ACCURACY_AXIS,
  });
  const width = LEFT + panelsPerRow * (SIDE + GAP);
  const notes = [
    "Each point is a bin of replies. On the dashed line, confidence equals accuracy. ECE is the expected calibration error in ten bins.",
    ...displayNamesNote(board),
    ...marksLegend(cells),
    sourceNote(board),
  ];
  const { lines, bottom } = footnote(MARGIN, grid.bottom - 4, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: calibration`, width, bottom + MARGIN, [...grid.shapes, ...lines]);
};
