// Lays a leaderboard out as tables of plain text, which the Markdown and LaTeX writers then format.

import * as Arr from "effect/Array";
import { dollars, listed } from "../../base/wording.ts";
import { shortId, withShortDigests } from "../../cache/digest.ts";
import {
  cellsIn,
  countedCellsIn,
  displayName,
  markSymbols,
  marksLegend,
  marksOn,
  NONE,
  shownColumnsOf,
} from "../display.ts";
import type {
  Cell,
  Interval,
  Leaderboard,
  Rank,
  Standing,
  Statistic,
  Table,
  VariantTable,
} from "../leaderboard/leaderboard.ts";
import { correctionTables } from "./corrections.ts";

export const STANDING_HEADINGS = ["Rank", "Model", "Macro-average", "Mean win rate", "Cost"];

const bracketedInterval = ([low, high]: Interval): string => `(${low.toFixed(3)} to ${high.toFixed(3)})`;

const statisticText = (statistic: Statistic | null): string =>
  statistic
    ? [statistic.value.toFixed(3), ...(statistic.ci95 ? [bracketedInterval(statistic.ci95)] : [])].join(" ")
    : NONE;

const rankText = ({ rank, range: [best, worst] }: Rank): string =>
  best === worst ? `${rank}` : `${rank} (${best} to ${worst})`;

export const standingCells = ({ rank, model, macro_average, mean_win_rate, partial, cost }: Standing): string[] => [
  rank ? rankText(rank) : NONE,
  model,
  statisticText(macro_average),
  statisticText(mean_win_rate) + (partial && mean_win_rate ? " (partial)" : ""),
  cost === null ? NONE : dollars(cost),
];

export interface TextCell {
  readonly text: string;
  readonly isBold?: boolean;
  /** Lines that are printed below the text, in smaller type. */
  readonly details?: readonly string[];
}

export interface TextTable {
  readonly kind: "standings" | "scores" | "variants" | "pairs" | "corrected scores" | "corrected differences";
  readonly title: string;
  readonly legend: string;
  readonly headings: readonly string[];
  readonly rows: readonly (readonly TextCell[])[];
  readonly notes: readonly string[];
}

const withMarks = (text: string, cells: readonly Cell[]): string => text + markSymbols(marksOn(cells));

const legendFor = (cells: readonly Pick<Cell, "marks">[]): string =>
  marksLegend(cells)
    .map((key) => ` ${key}`)
    .join("");

export const standingsTable = (board: Leaderboard, table: Table): TextTable[] => {
  const cells = countedCellsIn(shownColumnsOf(board, table));
  const rows = table.standings.map((standing) => {
    const own = cells.filter(({ model }) => model === standing.model);
    const texts = standingCells({ ...standing, model: withMarks(displayName(board, standing.model), own) });
    return texts.map((text) => ({ text }));
  });
  const legend = `In brackets: the ranks that the data allow, and 95% intervals.${legendFor(cells)} Leaderboard ${shortId(board.manifest)}.`;
  const { title, notes, standings } = table;
  return standings.some((standing) => standing.macro_average ?? standing.mean_win_rate)
    ? [{ kind: "standings", title, legend, headings: STANDING_HEADINGS, rows, notes }]
    : [];
};

const scoreCell = (cell: Cell | undefined, metric: string, isMain: boolean): TextCell => {
  const score = cell?.scores[metric];
  if (!cell || !score) return { text: NONE };
  return {
    text: withMarks(score.mean?.toFixed(3) ?? NONE, [cell]),
    isBold: isMain && cell.rank?.range[0] === 1,
    details: [...(score.ci95 ? [bracketedInterval(score.ci95)] : []), shortId(cell.manifest)],
  };
};

const scoresTable = (board: Leaderboard, table: Table, notes: readonly string[]): TextTable => {
  const columns = shownColumnsOf(board, table);
  const models = table.standings.map(({ model }) => model);
  const rows = columns.map(({ column, metric, title, isMain, cells }) => {
    const scale = isMain && column.rescaling ? [`from ${column.range?.join(" to ")}`] : [];
    const about = [
      ...scale,
      ...(isMain && column.lower_is_better ? ["lower is better"] : []),
      `n = ${column.instances}`,
    ];
    const scoreCells = models.map((model) => scoreCell(cells.get(model), metric, isMain));
    return [{ text: title, details: [metric, about.join(", ")] }, ...scoreCells];
  });
  const bold = rows.flat().some(({ isBold }: TextCell) => isBold) ? " In bold: no model is shown to be better." : "";
  const legend = `Each score, its 95% interval and its manifest's id.${bold}${legendFor(cellsIn(columns))}`;
  return {
    kind: "scores",
    title: table.title,
    legend,
    headings: ["Benchmark", ...models.map((model) => displayName(board, model))],
    rows,
    notes,
  };
};

const pValueText = (p: number | null): string => (p === null ? NONE : p < 0.001 ? "< 0.001" : p.toFixed(3));

/** Gives the ranking of the variants, and then that of the pairs of a variant and a model. */
export const variantTables = (board: Leaderboard, table: VariantTable): TextTable[] =>
  (["variants", "pairs"] as const)
    .filter((kind) => table[kind].length > 0)
    .map((kind, index, { length }) => ({
      kind,
      title: table.title,
      legend: `In brackets: the ranks that the data allow, and 95% intervals. The p-value is that of a paired test against the first row, before Holm's correction.${legendFor(table[kind])} Leaderboard ${shortId(board.manifest)}.`,
      headings: ["Rank", "Variant", ...(kind === "pairs" ? ["Model"] : []), table.metric, "p-value"],
      rows: table[kind].map(({ rank, variant, model, score, p_value, marks }) =>
        [
          rankText(rank),
          variant,
          ...(model === null ? [] : [displayName(board, model)]),
          statisticText(score) + markSymbols(marks),
          pValueText(p_value),
        ].map((text) => ({ text })),
      ),
      notes: index === length - 1 ? table.notes : [],
    }));

/** Gives standings and scores for each table. Scores are left out if later tables show all of them again. */
const modelTables = (board: Leaderboard): TextTable[] =>
  board.tables.flatMap((table, index) => {
    const later = board.tables.slice(index + 1).flatMap(({ columns }) => columns);
    const isRepeated = table.columns.every(({ column, metric }) =>
      later.some((other) => other.column === column && other.metric === metric),
    );
    const standings = standingsTable(board, table);
    const notes = standings.length > 0 ? [] : table.notes;
    return [...standings, ...(isRepeated && notes.length === 0 ? [] : [scoresTable(board, table, notes)])];
  });

export const textTablesOf = (board: Leaderboard): TextTable[] => [
  ...modelTables(board),
  ...(board.variant_tables ?? []).flatMap((table) => variantTables(board, table)),
  ...correctionTables(board),
];

/** Lists each caveat once per benchmark. If it applies to only some of the benchmark's results, they are named. */
export const caveatLines = ({ columns, cells }: Leaderboard): string[] =>
  Object.values(Arr.groupBy(columns, ({ benchmark }) => `.${benchmark}`)).flatMap((sameBenchmark) => {
    const own = cells.filter((cell) => sameBenchmark.some(({ id }) => id === cell.column));
    const title = sameBenchmark[0].about?.display_name ?? sameBenchmark[0].benchmark;
    return [...new Set(own.flatMap(({ caveats }) => caveats))].map((caveat) => {
      const about = own.filter(({ caveats }) => caveats.includes(caveat));
      const which = about.map(({ model, manifest }) => `${model} ${shortId(manifest)}`);
      return `${title}${about.length < own.length ? `, for ${listed(which, which.length)}` : ""}: ${withShortDigests(caveat)}`;
    });
  });
