// Lays out the tables of a manuscript: benchmarks by models, the rankings, and an appendix with each result's manifest.
import { oncePerObject } from "../../base/collections.ts";
import { portableName } from "../../base/escaping.ts";
import { shortId } from "../../cache/digest.ts";
import {
  byCategory,
  cellsIn,
  countedCellsIn,
  displayName,
  displayNamesNote,
  inheritedMarks,
  markSymbols,
  marksLegend,
  NONE,
  numberText,
  type ShownColumn,
  scoreOf,
  shownColumnsOf,
} from "../display.ts";
import type { Leaderboard, Mark, Statistic, Table } from "../leaderboard/leaderboard.ts";
import { correctionTables } from "./corrections.ts";
import { type FloatCell, type FloatTable, floatFile } from "./latex-float.ts";
import { boundsText } from "./numbers.ts";
import type { ManuscriptFile } from "./study.ts";
import { caveatLines, standingsTable, type TextTable, variantTables } from "./text-tables.ts";

/** With more models than this, there is no room for the intervals, and the models' names are turned upright. */
const MAX_WIDE_COLUMNS = 4;

const metricText = ({ metric, column, isMain }: ShownColumn): string =>
  [
    metric,
    ...(isMain && column.rescaling ? [`from ${column.range?.join(" to ")}`] : []),
    ...(isMain && column.lower_is_better ? ["lower is better"] : []),
  ].join(", ");

const footnoteLetter = (index: number): string =>
  String.fromCharCode(97 + (index % 26)).repeat(1 + Math.floor(index / 26));

const scoresTable = (board: Leaderboard, table: Table, name: string): FloatTable => {
  const shown = shownColumnsOf(board, table);
  const { standings } = table;
  const isWide = standings.length <= MAX_WIDE_COLUMNS;
  const metrics = [...new Set(shown.map(metricText))];
  const scoreCell = (score: Statistic | null, marks: readonly Mark[]): FloatCell => ({
    text: (score ? numberText(score.value) : NONE) + markSymbols(marks),
    details: isWide && score?.ci95 ? [`(${boundsText(score.ci95)})`] : [],
  });
  const benchmarkRow = (each: ShownColumn): FloatCell[] => [
    { text: each.title, ...(metrics.length > 1 && { footnote: footnoteLetter(metrics.indexOf(metricText(each))) }) },
    { text: String(each.column.instances) },
    ...standings.map(({ model }) => {
      const cell = each.cells.get(model);
      const isBold = each.isMain && cell?.rank?.range[0] === 1;
      return { ...scoreCell(scoreOf(cell, each.metric), cell?.marks ?? []), isBold };
    }),
  ];
  const averageRow: FloatCell[] = [
    { text: "Macro-average" },
    { text: "" },
    ...standings.map(({ model, macro_average, rank }) => ({
      ...scoreCell(macro_average, inheritedMarks(countedCellsIn(shown), model)),
      isBold: rank?.range[0] === 1,
    })),
  ];
  const hasAverage = shown.length > 1 && standings.some(({ macro_average }) => macro_average);
  const categories = byCategory(shown);
  const heading = (text: string): FloatCell[][] => (categories.length > 1 ? [[{ text }]] : []);
  const rows = [
    ...categories.flatMap(([category, own]) => [...heading(category), ...own.map(benchmarkRow)]),
    ...(hasAverage ? [...heading(table.title), averageRow] : []),
  ];
  const subject = table === board.tables[0] ? "Scores" : `${table.title}: scores`;
  return {
    name,
    caption: `${subject} by benchmark and model${isWide ? ", with 95% intervals" : ""}.`,
    repeated: 2,
    columns: [
      { heading: "Benchmark", alignment: "l", width: 135 },
      { heading: "n", alignment: "r", width: 60 },
      ...standings.map(({ model }) => ({
        heading: displayName(board, model),
        alignment: "c" as const,
        width: 66,
        isRotated: !isWide,
      })),
    ],
    rows,
    legend: [
      metrics.length > 1
        ? `Metrics: ${metrics.map((metric, index) => `(${footnoteLetter(index)}) ${metric}`).join("; ")}.`
        : `The metric is ${metrics.join("")}.`,
      ...(rows.flat().some(({ isBold }) => isBold) ? ["In bold: no model is shown to be better."] : []),
      ...marksLegend(cellsIn(shown)),
      `Leaderboard ${shortId(board.manifest)}.`,
    ].join(" "),
    notes: [
      ...(hasAverage ? table.notes : displayNamesNote(board)),
      ...caveatLines({ ...board, cells: cellsIn(shown) }),
    ],
  };
};

const CAPTIONS: Readonly<Record<TextTable["kind"], string>> = {
  standings: "models by rank",
  scores: "models by rank",
  variants: "variants by rank",
  pairs: "pairs of a variant and a model by rank",
  "corrected scores": "the jury's scores, and the corrected scores",
  "corrected differences": "the jury's differences, and the corrected differences",
};

const rankingTable = ({ kind, title, legend, headings, rows, notes }: TextTable, name: string): FloatTable => ({
  name,
  caption: `${title}: ${CAPTIONS[kind]}.`,
  repeated: 1,
  columns: headings.map((heading) => ({ heading, alignment: "l", width: 105 })),
  rows,
  legend,
  notes,
});

const hasInapplicableMain = oncePerObject(({ columns, cells }: Leaderboard): boolean =>
  columns.some(({ id, metric }) => cells.some(({ column, scores }) => column === id && scores[metric]?.not_applicable)),
);

const manifestsTable = (board: Leaderboard): FloatTable => ({
  name: "manifests",
  caption: "Each result's main score, and the manifest that records how it was made.",
  repeated: 1,
  columns: [
    { heading: "Model", alignment: "l", width: 150 },
    { heading: "Score", alignment: "r", width: 60 },
    { heading: "95% interval", alignment: "l", width: 90 },
    { heading: "n", alignment: "r", width: 60 },
    { heading: "Missing", alignment: "r", width: 60 },
    ...(hasInapplicableMain(board) ? [{ heading: "Not applicable", alignment: "r" as const, width: 90 }] : []),
    { heading: "Manifest", alignment: "l", width: 90 },
  ],
  rows: board.columns.flatMap(({ id, title, metric }) => [
    [{ text: `${title}: ${metric}` }],
    ...board.cells
      .filter(({ column }) => column === id)
      .map((cell) => {
        const score = scoreOf(cell, metric);
        return [
          cell.model,
          (score ? numberText(score.value) : NONE) + markSymbols(cell.marks),
          score?.ci95 ? boundsText(score.ci95) : NONE,
          String(cell.scores[metric]?.n ?? NONE),
          String(cell.scores[metric]?.missing ?? NONE),
          ...(hasInapplicableMain(board) ? [String(cell.scores[metric]?.not_applicable ?? 0)] : []),
          shortId(cell.manifest),
        ].map((text) => ({ text }));
      }),
  ]),
  legend: [...marksLegend(board.cells), `Leaderboard ${shortId(board.manifest)}.`].join(" "),
  notes: [],
});

/** What each table adds to its files' names. A position is added only if a table's own id is not enough. */
const suffixesOf = (tables: readonly Table[]): string[] =>
  tables
    .map(
      ({ id }) =>
        portableName(id.replace(/^category\//, ""))
          .toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.join("-") ?? "",
    )
    .map((slug, index, all) => {
      if (index === 0) return "";
      return slug !== "" && all.indexOf(slug) === all.lastIndexOf(slug) ? `-${slug}` : `-${slug}.${index}`;
    });

export const manuscriptTables = (board: Leaderboard): ManuscriptFile[] => {
  const suffixes = suffixesOf(board.tables);
  return [
    ...board.tables.flatMap((table, index) => [
      scoresTable(board, table, `scores${suffixes[index]}`),
      ...standingsTable(board, table).map((each) => rankingTable(each, `standings${suffixes[index]}`)),
    ]),
    ...(board.variant_tables ?? []).flatMap((table, index) =>
      variantTables(board, table).map((each) => rankingTable(each, `${each.kind}-${index + 1}`)),
    ),
    ...correctionTables(board).map((each) => rankingTable(each, each.kind.replace(" ", "-"))),
    manifestsTable(board),
  ]
    .filter(({ rows }) => rows.length > 0)
    .map(floatFile);
};
