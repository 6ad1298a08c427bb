// Reads the leaderboard and the summaries of its results, which are embedded in index.html.
import type { Cell, Column } from "../../leaderboard/leaderboard.ts";
import type { Overview, ResultSummary } from "../data.ts";

const overview = JSON.parse(document.getElementById("overview")?.textContent ?? "") as Overview;

export const { board } = overview;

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

export const partOf = (manifest: string): string | undefined => overview.results[manifest]?.part;

export const resultsIn = (cells: readonly Cell[]): PageResult[] => results.filter(({ cell }) => cells.includes(cell));
