// Reads the leaderboard and the summaries of its results, which are embedded in index.html.
import { displayName } from "../../display.ts";
import type { Cell, Column } from "../../leaderboard/leaderboard.ts";
import type { Overview, ResultSummary } from "../data.ts";

const overview = JSON.parse(document.getElementById("overview")?.textContent ?? "") as Overview;

export const { board, live } = overview;

export const nameOf = (model: string): string => displayName(board, model);

export interface PageResult extends ResultSummary {
  readonly cell: Cell;
  readonly column: Column;
}

export const results: readonly PageResult[] = board.columns.flatMap((column) =>
  board.models.flatMap(({ name }) => {
    const cell = board.cells.find((each) => each.column === column.id && each.model === name);
    const summary = cell && overview.results[cell.manifest];
    return cell && summary ? [{ ...summary, cell, column }] : [];
  }),
);

/** An address names a result by its short id, or by its run for whichever result is the latest. */
export const resultNamed = (name: string | undefined): PageResult | undefined =>
  results.find(({ part, cell }) => part === name || cell.run === name);

export const partOf = (manifest: string): string | undefined => overview.results[manifest]?.part;

export const resultsIn = (cells: readonly Cell[]): PageResult[] => results.filter(({ cell }) => cells.includes(cell));
