// Helpers for showing a leaderboard, shared by its tables, figures and page: number formats, the symbols that mark a
// result, and lookups. The page runs this code, so it must import nothing from Node.
import type {
  Cell,
  Column,
  CorrectedScore,
  Interval,
  Leaderboard,
  Mark,
  Rank,
  Statistic,
  Table,
} from "./leaderboard/leaderboard.ts";

/** Stands in for a value that does not exist. */
export const NONE = "–";

export const numberText = (value: number, decimals = 3): string => {
  const size = Math.abs(value);
  const digits = size >= 1000 ? 0 : size >= 100 ? 1 : size >= 10 ? 2 : decimals;
  return value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
};

export const intervalText = ([low, high]: Interval): string =>
  `${numberText(low)}${low < 0 ? " to " : "–"}${numberText(high)}`;

export const statisticText = ({ value, ci95 }: Statistic): string =>
  `${numberText(value)}${ci95 ? ` (95% interval ${intervalText(ci95)})` : ""}`;

export const rangeText = ({ range: [best, worst] }: Rank): string => (best === worst ? `${best}` : `${best}–${worst}`);

export const isBaseline = ({ models }: Leaderboard, model: string): boolean =>
  models.some(({ name, is_baseline }) => name === model && is_baseline);

/** The name to show for a model. Lookups and addresses use the model's own name. */
export const displayName = ({ models }: Pick<Leaderboard, "models">, model: string): string =>
  models.find(({ name }) => name === model)?.display_name ?? model;

/** Says which model each display name stands for. Whatever shows display names must show this too. */
export const displayNamesNote = ({ models }: Pick<Leaderboard, "models">): string[] => {
  const named = models.flatMap(({ name, display_name }) => (display_name ? [`${display_name} is ${name}`] : []));
  return named.length > 0 ? [`Display names: ${named.join("; ")}.`] : [];
};

/** A table's column, joined with its definition and with its cells by model. */
export interface ShownColumn {
  readonly title: string;
  readonly metric: string;
  readonly column: Column;
  /** Only the main metric is ranked and rescaled. */
  readonly isMain: boolean;
  readonly isCounted: boolean;
  readonly cells: ReadonlyMap<string, Cell>;
}

export const shownColumnsOf = (board: Leaderboard, table: Table): ShownColumn[] =>
  table.columns.flatMap(({ column: id, metric, title, counted }) =>
    board.columns
      .filter((column) => column.id === id)
      .map((column) => ({
        title,
        metric,
        column,
        isMain: metric === column.metric,
        isCounted: counted !== false,
        cells: new Map(board.cells.filter((cell) => cell.column === id).map((cell) => [cell.model, cell])),
      })),
  );

export const cellsIn = (shownColumns: readonly ShownColumn[]): Cell[] => [
  ...new Set(shownColumns.flatMap(({ cells }) => [...cells.values()])),
];

/** The cells that a table's averages rest on. Only these pass their marks on to an average. */
export const countedCellsIn = (shownColumns: readonly ShownColumn[]): Cell[] =>
  cellsIn(shownColumns.filter(({ isCounted }) => isCounted));

/**
 * The marks that a model's averages inherit from its results. Incomplete results count in no average, so that mark is
 * not inherited.
 */
export const inheritedMarks = (cells: readonly Cell[], model: string): Mark[] =>
  (["stale", "imported"] as const).filter((mark) =>
    cells.some((cell) => cell.model === model && cell.marks.includes(mark)),
  );

/** An overall table with more columns than this is summarized by category, to keep it readable. */
const MAX_COLUMNS = 11;

/** The category tables that summarize the overall table. Empty if it needs no summary, or for any other table. */
export const categoryTablesOf = (board: Leaderboard, table: Table): Table[] => {
  const categories = byCategory(shownColumnsOf(board, table)).map(([category]) => category);
  const parts = categories.flatMap((category) => board.tables.slice(1).find(({ title }) => title === category) ?? []);
  const isWhole = table === board.tables[0] && parts.length === categories.length;
  return isWhole && table.columns.length > MAX_COLUMNS && parts.length > 1 ? parts : [];
};

export const averageIn = ({ standings }: Table, model: string): Statistic | null =>
  standings.find((standing) => standing.model === model)?.macro_average ?? null;

export const scoreOf = (cell: Cell | undefined, metric: string): Statistic | null => {
  const score = cell?.scores[metric];
  return typeof score?.mean === "number" ? { value: score.mean, ci95: score.ci95 } : null;
};

/** Groups columns by category, in the order in which the categories first appear. */
export const byCategory = (shownColumns: readonly ShownColumn[]): [string, ShownColumn[]][] =>
  [...new Set(shownColumns.map(({ column }) => column.category))].map((category) => [
    category,
    shownColumns.filter(({ column }) => column.category === category),
  ]);

export const extentOf = ({ value, ci95 }: Statistic): number[] => [value, ...(ci95 ?? [])];

/** The same as `shortId`, whose module a browser can't load. */
export const shortDigest = (digest: string): string => digest.replace("sha256:", "").slice(0, 12);

/** The footnote that says which leaderboard a figure came from. */
export const sourceNote = ({ manifest }: Leaderboard): string => `Manifest ${shortDigest(manifest)}.`;

const SYMBOLS: Readonly<Record<Mark, string>> = { stale: "†", incomplete: "‡", imported: "§" };

export const markSymbols = (marks: readonly Mark[]): string => marks.map((mark) => SYMBOLS[mark]).join("");

/** The marks that at least one of the cells has, each listed once and in a fixed order. */
export const marksOn = (cells: readonly Pick<Cell, "marks">[]): Mark[] =>
  (Object.keys(SYMBOLS) as Mark[]).filter((mark) => cells.some(({ marks }) => marks.includes(mark)));

/** The legend for the cells' marks, such as "† stale.". */
export const marksLegend = (cells: readonly Pick<Cell, "marks">[]): string[] =>
  marksOn(cells).map((mark) => `${SYMBOLS[mark]} ${mark}.`);

/** Why a result has no corrected score, or why its interval was widened. */
export const correctionNote = ({ refusal, skipped, partly_rated }: CorrectedScore): string | undefined => {
  if (refusal) return `No corrected score. ${refusal}`;
  const gaps = Object.entries({ skipped, "partly rated": partly_rated }).flatMap(([kind, count]) =>
    count > 0 ? `${count} ${kind} ${count === 1 ? "reply" : "replies"}` : [],
  );
  return gaps.length > 0 ? `The interval is widened to allow for ${gaps.join(" and ")}.` : undefined;
};
