// Writes a leaderboard as CSV, at full precision. An empty cell is a value that doesn't exist or isn't known.

import { csvLine } from "../../base/escaping.ts";
import { countedCellsIn, displayName, isBaseline, shownColumnsOf } from "../display.ts";
import type { Interval, Leaderboard, Rank } from "../leaderboard/leaderboard.ts";
import { hasNotApplicable } from "../score-text.ts";

export type Row = Readonly<Record<string, string | number | null | undefined>>;

export const csvOf = (rows: readonly Row[]): string =>
  [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row).map((cell) => cell ?? null))]
    .map(csvLine)
    .join("");

export const intervalCells = (prefix: string, interval: Interval | null | undefined): Row => ({
  [`${prefix}_low`]: interval?.[0],
  [`${prefix}_high`]: interval?.[1],
});

const rankCells = (rank: Rank | null): Row => ({
  rank: rank?.rank,
  rank_best: rank?.range[0],
  rank_worst: rank?.range[1],
});

/** Comes last in a row, and only if the project gives display names. `model` always holds the model's own name. */
const displayNameCell = (board: Leaderboard, model: string | null): Row =>
  board.models.some(({ display_name }) => display_name) ? { display_name: model && displayName(board, model) } : {};

/** Has one row for each table and model. */
export const standingsCsv = (board: Leaderboard): string =>
  csvOf(
    board.tables.flatMap((table) => {
      const { id, title, standings } = table;
      const inTable = countedCellsIn(shownColumnsOf(board, table));
      return standings.map(({ model, rank, macro_average, mean_win_rate, partial, cost }) => ({
        table: id,
        title,
        model,
        baseline: String(isBaseline(board, model)),
        ...rankCells(rank),
        macro_average: macro_average?.value,
        ...intervalCells("macro_average", macro_average?.ci95),
        mean_win_rate: mean_win_rate?.value,
        ...intervalCells("mean_win_rate", mean_win_rate?.ci95),
        partial: String(partial === true),
        marks: [...new Set(inTable.flatMap((cell) => (cell.model === model ? cell.marks : [])))].sort().join(" "),
        cost,
        leaderboard: board.manifest,
        ...displayNameCell(board, model),
      }));
    }),
  );

/**
 * Has one row for each result and metric. Facts about a whole result, such as its cost, are only on its main metric's
 * row.
 */
export const scoresCsv = (board: Leaderboard): string => {
  const showsNotApplicable = hasNotApplicable(board.cells);
  return csvOf(
    board.columns.flatMap((column) =>
      board.cells
        .filter((cell) => cell.column === column.id)
        .flatMap((cell) =>
          Object.entries(cell.scores).map(([metric, { mean, ci95, n, missing, not_applicable = 0 }]) => {
            const main = metric === column.metric ? cell : undefined;
            return {
              column: column.id,
              category: column.category,
              benchmark: column.benchmark,
              model: cell.model,
              metric,
              main: String(main !== undefined),
              mean,
              ...intervalCells("ci95", ci95),
              n,
              missing,
              ...(showsNotApplicable && { not_applicable }),
              scaled: main?.scaled?.value,
              rescaling: main && column.rescaling,
              ...rankCells(main?.rank ?? null),
              marks: cell.marks.join(" "),
              input_tokens: main?.tokens.input,
              output_tokens: main?.tokens.output,
              model_cost: main?.cost.model,
              jury_cost: main?.cost.jury,
              run: cell.run,
              manifest: cell.manifest,
              caveats: main?.caveats.join(" "),
              ...displayNameCell(board, cell.model),
            };
          }),
        ),
    ),
  );
};

/** How `variantsCsv` starts, so that an export can recognize an earlier one's file. */
export const VARIANTS_HEADING = "table,title,metric,column,variant,model";

/** Has one row for each variant, with no model, and one for each pair of a variant and a model. */
export const variantsCsv = (board: Leaderboard): string =>
  csvOf(
    (board.variant_tables ?? []).flatMap(({ id, title, metric, variants, pairs }) =>
      [...variants, ...pairs].map(({ column, variant, model, rank, score, p_value, marks }) => ({
        table: id,
        title,
        metric,
        column,
        variant,
        model,
        ...rankCells(rank),
        mean: score.value,
        ...intervalCells("ci95", score.ci95),
        p_value,
        marks: marks.join(" "),
        leaderboard: board.manifest,
        ...displayNameCell(board, model),
      })),
    ),
  );
