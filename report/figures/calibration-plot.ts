// Draws reliability diagrams, which plot accuracy against confidence. Each result that has both gets a panel.
import type { Board, Cell, Table } from "../leaderboard/board.ts";
import { marksKey, signsOf } from "../marks.ts";
import { BOLD, CENTRED, FLUSH_RIGHT, fitted, footnote, label, SMALL } from "./lettering.ts";
import { cellsOf, entriesOf, numberText, scoreOf, sourceNote } from "./reading.ts";
import { COLOURS, drawing, line, moved, polyline, type Shape, shape, titled } from "./svg.ts";

const [MARGIN, LEFT, SIDE, HEADING, AXIS, GAP, MOST_ACROSS] = [12, 56, 150, 32, 46, 26, 4];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const x = (share: number): number => share * SIDE;
const y = (share: number): number => HEADING + (1 - share) * SIDE;

const panelShape = (cell: Cell, benchmark: string, startsRow: boolean): Shape => {
  const bins = cell.calibration ?? [];
  const error = scoreOf(cell, "ece_10_bin");
  return titled(
    `${cell.model}, ${benchmark}`,
    [
      label(0, 7, fitted(cell.model + signsOf(cell.marks), SIDE + GAP - 8, 11.8), BOLD),
      label(0, 21, fitted(benchmark, SIDE + GAP - 8, 10), SMALL),
      ...TICKS.flatMap((tick) => [
        line(x(tick), y(0), x(tick), y(1), tick === 0 ? COLOURS.rule : COLOURS.grid),
        line(x(0), y(tick), x(1), y(tick), tick === 0 ? COLOURS.rule : COLOURS.grid),
      ]),
      ...[0, 0.5, 1].flatMap((tick) => [
        label(x(tick), y(0) + 10, String(tick), { ...SMALL, ...CENTRED }),
        ...(startsRow ? [label(-6, y(tick), String(tick), { ...SMALL, ...FLUSH_RIGHT })] : []),
      ]),
      label(x(0.5), y(0) + 25, "Confidence", CENTRED),
      ...(startsRow ? [moved(-36, y(0.5), [label(0, 0, "Accuracy", { ...CENTRED, transform: "rotate(-90)" })])] : []),
      line(x(0), y(0), x(1), y(1), COLOURS.rule, { "stroke-dasharray": "4 3" }),
      polyline(
        bins.map(({ confidence, accuracy }) => [x(confidence), y(accuracy)]),
        { stroke: COLOURS.accent, "stroke-width": 1.2 },
      ),
      ...bins.map(({ confidence, accuracy }) =>
        shape("circle", { cx: x(confidence), cy: y(accuracy), r: 2.6, fill: COLOURS.accent }),
      ),
      ...(error ? [label(5, y(1) + 10, `ECE ${numberText(error.value)}`, { "font-size": 10 })] : []),
    ],
    cell.manifest,
  );
};

export const calibrationPlot = (board: Board, table: Table): Shape | undefined => {
  const cells = cellsOf(entriesOf(board, table)).filter(({ calibration }) => calibration?.length);
  const panels = board.columns.flatMap(({ id, title }) =>
    table.standings.flatMap(({ model }) =>
      cells.filter((cell) => cell.column === id && cell.model === model).map((cell) => ({ cell, title })),
    ),
  );
  if (panels.length === 0) return undefined;
  const bands = Math.ceil(panels.length / MOST_ACROSS);
  const across = Math.ceil(panels.length / bands);
  const bandHeight = HEADING + SIDE + AXIS;
  const width = LEFT + across * (SIDE + GAP);
  const notes = [
    "Each point is a bin of replies. On the dashed line, confidence equals accuracy. ECE is the expected calibration error in ten bins.",
    ...marksKey(cells),
    sourceNote(board),
  ];
  const { lines, bottom } = footnote(MARGIN, MARGIN + bands * bandHeight - 4, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: calibration`, width, bottom + MARGIN, [
    ...panels.map(({ cell, title }, index) =>
      moved(LEFT + (index % across) * (SIDE + GAP), MARGIN + Math.floor(index / across) * bandHeight, [
        panelShape(cell, title, index % across === 0),
      ]),
    ),
    ...lines,
  ]);
};
