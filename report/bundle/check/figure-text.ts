// The text of each figure of a format 1 leaderboard, in the order in which the released Titer wrote it. The ticks of the
// axes are left out. This describes released files, so it must not follow changes to the code that draws figures.
import { dollars, listed } from "../../../base/wording.ts";
import {
  averageIn,
  byCategory,
  categoryTablesOf,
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
} from "../../display.ts";
import type { Leaderboard, Mark, Statistic, Table } from "../../leaderboard/leaderboard.ts";

/** A tooltip is a `title` element, and a label is a `text` element. */
export interface FigureText {
  readonly tag: "title" | "text";
  readonly text: string;
}

export interface FigureContent {
  readonly texts: readonly FigureText[];
  /** The sentences of the footnote, which comes last. */
  readonly notes: readonly string[];
}

type Describe = (board: Leaderboard, table: Table) => FigureContent;

const tooltip = (text: string): FigureText => ({ tag: "title", text });
const label = (text: string): FigureText => ({ tag: "text", text });
const when = <A>(condition: unknown, ...items: A[]): A[] => (condition ? items : []);

interface Point {
  readonly model: string;
  readonly score: Statistic | null;
  readonly marks: readonly Mark[];
}

const modelsOf = ({ standings }: Table): string[] => standings.map(({ model }) => model);

const averagePoints = (board: Leaderboard, table: Table, models: readonly string[]): Point[] => {
  const cells = cellsIn(shownColumnsOf(board, table));
  return models.map((model) => ({ model, score: averageIn(table, model), marks: inheritedMarks(cells, model) }));
};

const columnPoints = ({ cells, metric }: ShownColumn, models: readonly string[]): Point[] =>
  models.map((model) => ({ model, score: scoreOf(cells.get(model), metric), marks: cells.get(model)?.marks ?? [] }));

const pointTexts = (
  title: string,
  points: readonly Point[],
  labelsFor: (value: number, symbols: string) => string[],
): FigureText[] =>
  points.flatMap(({ model, score, marks }) =>
    score
      ? [
          tooltip(`${model}, ${title}: ${statisticText(score)}`),
          ...labelsFor(score.value, markSymbols(marks)).map(label),
        ]
      : [label(`–${markSymbols(marks)}`)],
  );

const forest: Describe = (board, table) => {
  const [models, columns, categories] = [modelsOf(table), shownColumnsOf(board, table), categoryTablesOf(board, table)];
  const scaled = "mean of scores scaled from 0 to 1";
  const panels = [
    ...when(columns.length > 1, {
      title: "Macro-average",
      detail: scaled,
      points: averagePoints(board, table, models),
    }),
    ...categories.map((each) => ({ title: each.title, detail: scaled, points: averagePoints(board, each, models) })),
    ...when(categories.length === 0, ...columns).map((shown) => ({
      title: shown.title,
      detail: `${shown.metric}${shown.isMain && shown.column.lower_is_better ? " ↓" : ""}, n = ${shown.column.instances.toLocaleString("en-US")}`,
      points: columnPoints(shown, models),
    })),
  ].filter(({ points }) => points.some(({ score }) => score));
  const across = panels.length === 4 ? 2 : 3;
  const [hasBaseline, hasArrow] = [
    models.some((model) => isBaseline(board, model)),
    panels.some(({ detail }) => detail.includes("↓")),
  ];
  return {
    texts: [
      tooltip(`${table.title}: scores with 95% intervals`),
      ...panels.flatMap(({ title, detail, points }, index) => [
        ...when(index % across === 0, ...models.map(label)),
        tooltip(title),
        label(title),
        label(detail),
        ...pointTexts(title, points, (value, symbols) => [numberText(value), ...when(symbols, symbols)]),
      ]),
    ],
    notes: [
      "Points are means, and lines 95% intervals. Each panel has its own axis.",
      ...when(hasBaseline, "Hollow points are baselines."),
      ...when(hasArrow, "↓ lower is better."),
      ...marksLegend(cellsIn(columns)),
      sourceNote(board),
    ],
  };
};

const heatMap: Describe = (board, table) => {
  const [models, columns] = [modelsOf(table), shownColumnsOf(board, table)];
  const [groups, averages] = [byCategory(columns), averagePoints(board, table, models)];
  const scaledIn = ({ isMain, cells }: ShownColumn, model: string): Statistic | null =>
    (isMain && cells.get(model)?.scaled) || null;
  const row = (title: string, points: readonly Point[]): FigureText[] => [
    label(title),
    ...pointTexts(title, points, (value, symbols) => [numberText(value, 2) + symbols]),
  ];
  const columnRow = (shown: ShownColumn): FigureText[] =>
    row(
      shown.isMain && shown.column.rescaling ? `${shown.title} *` : shown.title,
      columnPoints(shown, models).map((point) => ({ ...point, score: scaledIn(shown, point.model) ?? point.score })),
    );
  const hasUnscaled = columns.some((shown) =>
    columnPoints(shown, models).some(({ model, score }) => score && !scaledIn(shown, model)),
  );
  return {
    texts: [
      tooltip(`${table.title}: scores by benchmark and model`),
      ...models.map(label),
      ...when(columns.length > 1 && averages.some(({ score }) => score), ...row("Macro-average", averages)),
      ...groups.flatMap(([category, own]) => [...when(groups.length > 1, label(category)), ...own.flatMap(columnRow)]),
    ],
    notes: [
      "Scores are scaled from 0 to 1, higher being better. Bold is a row's best, which may not differ reliably from the rest.",
      ...new Set(
        columns.flatMap(({ isMain, column }) => when(isMain && column.rescaling, `* rescaled as ${column.rescaling}.`)),
      ),
      ...when(hasUnscaled, "Unshaded scores have no such scale."),
      ...marksLegend(cellsIn(columns)),
      sourceNote(board),
    ],
  };
};

const costPlot: Describe = (board, table) => {
  const contenders = table.standings.filter(({ model }) => !isBaseline(board, model));
  const priced = contenders.flatMap(({ model, cost, macro_average: score }) =>
    cost && score ? [{ model, cost, score }] : [],
  );
  const isPriced = (name: string): boolean => priced.some(({ model }) => model === name);
  const cells = cellsIn(shownColumnsOf(board, table)).filter(({ model }) => isPriced(model));
  const absent = contenders.map(({ model }) => model).filter((model) => !isPriced(model));
  const frontier = priced.filter(
    (own) => !priced.some(({ cost, score }) => cost <= own.cost && score.value > own.score.value),
  );
  return {
    texts: [
      tooltip(`${table.title}: score against cost`),
      label("Cost in dollars (logarithmic scale)"),
      label("Macro-average"),
      ...priced.flatMap(({ model, cost, score }) => [
        tooltip(`${model}: ${statisticText(score)} for ${dollars(cost)}`),
        label(model + markSymbols(inheritedMarks(cells, model))),
      ]),
    ],
    notes: [
      "Vertical lines are 95% intervals.",
      ...when(frontier.length > 1, "The dashed line joins the models that no cheaper one outscores."),
      ...when(absent.length > 0, `Left out for want of a cost or an average: ${listed(absent)}.`),
      ...marksLegend(cells.filter(({ marks }) => !marks.includes("incomplete"))),
      sourceNote(board),
    ],
  };
};

const calibrationPlot: Describe = (board, table) => {
  const cells = cellsIn(shownColumnsOf(board, table)).filter(({ calibration }) => calibration?.length);
  const panels = board.columns.flatMap(({ id, title }) =>
    modelsOf(table).flatMap((model) =>
      cells.filter((cell) => cell.column === id && cell.model === model).map((cell) => ({ cell, title })),
    ),
  );
  const across = Math.ceil(panels.length / Math.ceil(panels.length / 4));
  return {
    texts: [
      tooltip(`${table.title}: calibration`),
      ...panels.flatMap(({ cell, title }, index) => {
        const error = scoreOf(cell, "ece_10_bin");
        return [
          tooltip(`${cell.model}, ${title}`),
          label(cell.model + markSymbols(cell.marks)),
          label(title),
          label("Confidence"),
          ...when(index % across === 0, label("Accuracy")),
          ...(error ? [label(`ECE ${numberText(error.value)}`)] : []),
        ];
      }),
    ],
    notes: [
      "Each point is a bin of replies. On the dashed line, confidence equals accuracy. ECE is the expected calibration error in ten bins.",
      ...marksLegend(cells),
      sourceNote(board),
    ],
  };
};

/** By each figure's path in the payload. */
export const FORMAT_1_FIGURES: ReadonlyMap<string, Describe> = new Map([
  ["figures/forest.svg", forest],
  ["figures/heat-map.svg", heatMap],
  ["figures/cost.svg", costPlot],
  ["figures/calibration.svg", calibrationPlot],
]);
