// Draws a heat map of benchmarks by models. Benchmarks are the rows, since there are more of them and their names are
// longer.
import type { Board, Figure, Mark, Table } from "../leaderboard/board.ts";
import { marksKey, signsOf } from "../marks.ts";
import { BOLD, CENTRED, FLUSH_RIGHT, fitted, footnote, label, SMALL, widest, widthOf } from "./lettering.ts";
import {
  byCategory,
  cellsOf,
  type Entry,
  entriesOf,
  figureText,
  isBaseline,
  marksUnder,
  numberText,
  scoreOf,
  sourceNote,
} from "./reading.ts";
import { linearScale, type Scale } from "./scale.ts";
import { COLOURS, drawing, moved, type Shape, shape, titled } from "./svg.ts";

interface Square {
  readonly model: string;
  readonly figure: Figure | null;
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

const [MARGIN, WIDTH, HEIGHT, KEY_STEPS, KEY_STEP] = [12, 52, 19, 20, 9];
const SLANT = { degrees: -40, across: 0.77, up: 0.65 };

const entryRow = ({ title, metric, column, isMain, cells }: Entry, models: readonly string[]): Row => ({
  title: `${title}${isMain && column.rescaling ? " *" : ""}`,
  isBold: false,
  squares: models.map((model) => {
    const cell = cells.get(model);
    const scaled = isMain ? cell?.scaled : null;
    const isBest = isMain && cell?.rank?.rank === 1;
    const figure = scaled ?? scoreOf(cell, metric);
    return { model, figure, isScaled: Boolean(scaled), isBest, marks: cell?.marks ?? [], result: cell?.manifest };
  }),
});

const rowsOf = ({ standings }: Table, entries: readonly Entry[]): Row[] => {
  const models = standings.map(({ model }) => model);
  const groups = byCategory(entries);
  const averages = standings.map(({ model, macro_average, rank }) => ({
    model,
    figure: macro_average,
    isScaled: true,
    isBest: rank?.rank === 1,
    marks: marksUnder(cellsOf(entries), model),
  }));
  const hasAverage = entries.length > 1 && averages.some(({ figure }) => figure);
  return [
    ...(hasAverage ? [{ title: "Macro-average", isBold: true, squares: averages }] : []),
    ...groups.flatMap(([category, members]) => [
      ...(groups.length > 1 ? [{ title: category, isBold: true, squares: [] }] : []),
      ...members.map((entry) => entryRow(entry, models)),
    ]),
  ];
};

const shaded = (share: number): { fill: string; "fill-opacity": string } => ({
  fill: COLOURS.accent,
  "fill-opacity": (0.04 + 0.96 * share * share).toFixed(2),
});

const squareShape = (
  { model, figure, isScaled, isBest, marks, result }: Square,
  title: string,
  scale: Scale,
): Shape => {
  if (!figure) return label(WIDTH / 2, HEIGHT / 2, `–${signsOf(marks)}`, { ...SMALL, ...CENTRED });
  const share = isScaled ? scale.share(figure.value) : 0;
  const look = isScaled ? shaded(share) : { fill: COLOURS.paper, stroke: COLOURS.grid };
  return titled(
    `${model}, ${title}: ${figureText(figure)}`,
    [
      shape("rect", { x: 0.5, y: 0.5, width: WIDTH - 1, height: HEIGHT - 1, ...look }),
      label(WIDTH / 2, HEIGHT / 2, numberText(figure.value, 2) + signsOf(marks), {
        ...CENTRED,
        ...(isBest && BOLD),
        fill: share > 0.85 ? COLOURS.paper : undefined,
      }),
    ],
    result,
  );
};

const keyShapes = ({ ticks, share }: Scale): Shape[] => [
  ...Array.from({ length: KEY_STEPS }, (_, step) =>
    shape("rect", { x: step * KEY_STEP, width: KEY_STEP, height: 7, ...shaded((step + 0.5) / KEY_STEPS) }),
  ),
  ...ticks.map(({ value, text }) => label(share(value) * KEY_STEPS * KEY_STEP, 15, text, { ...SMALL, ...CENTRED })),
];

const notesOf = (board: Board, entries: readonly Entry[], squares: readonly Square[]): string[] => [
  "Scores are scaled from 0 to 1, higher being better. Bold is a row's best, which may not differ reliably from the rest.",
  ...new Set(
    entries.flatMap(({ isMain, column }) => (isMain && column.rescaling ? [`* rescaled as ${column.rescaling}.`] : [])),
  ),
  ...(squares.some(({ figure, isScaled }) => figure && !isScaled) ? ["Unshaded scores have no such scale."] : []),
  ...marksKey(cellsOf(entries)),
  sourceNote(board),
];

export const heatMap = (board: Board, table: Table): Shape | undefined => {
  const entries = entriesOf(board, table);
  const rows = rowsOf(table, entries);
  const squares = rows.flatMap((row) => row.squares);
  const values = squares.flatMap(({ figure, isScaled }) => (figure && isScaled ? [figure.value] : []));
  if (values.length === 0) return undefined;
  // The colours span at least 0.5, because a narrower range would make small differences look large.
  const scale = linearScale(
    [...values, Math.max(0, Math.max(...values) - 0.5), Math.min(1, Math.min(...values) + 0.5)],
    5,
  );
  const models = table.standings.map(({ model }) => ({ model, name: fitted(model, 230) }));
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
  const width = Math.max(left + KEY_STEPS * KEY_STEP + 12, left + models.length * WIDTH, 380, ...ends) + MARGIN;
  const keyTop = top + rows.length * HEIGHT + 12;
  const { lines, bottom } = footnote(
    MARGIN,
    keyTop + 28,
    width - 2 * MARGIN,
    notesOf(board, entries, squares).join(" "),
  );
  return drawing(`${table.title}: scores by benchmark and model`, width, bottom + MARGIN, [
    ...models.map(({ model, name }, index) =>
      moved(left + (index + 0.5) * WIDTH - 4, top - 7, [
        label(0, 0, name, {
          transform: `rotate(${SLANT.degrees})`,
          fill: isBaseline(board, model) ? COLOURS.muted : undefined,
        }),
      ]),
    ),
    ...rows.map(({ title, isBold, squares: own }, row) =>
      moved(left, top + row * HEIGHT, [
        own.length === 0
          ? label(0, HEIGHT / 2 + 2, fitted(title, width - left - MARGIN), { ...SMALL, ...BOLD })
          : label(-8, HEIGHT / 2, fitted(title, titles), { ...FLUSH_RIGHT, ...(isBold && BOLD) }),
        ...own.map((square, index) => moved(index * WIDTH, 0, [squareShape(square, title, scale)])),
      ]),
    ),
    moved(left, keyTop, keyShapes(scale)),
    ...lines,
  ]);
};
