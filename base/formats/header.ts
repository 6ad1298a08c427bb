// What a CSV file and a sheet share: rows of cells under a header that names them.
import { inputError } from "../input-error.ts";
import { CORRECT_ANSWER, countNamed } from "./columns.ts";

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

export const ROWS_SAMPLED = 30;
export const MOST_TITLE_ROWS = 10;

export const isBlank = (cell: string): boolean => cell.trim() === "";

export const filled = ({ cells }: Row): number => cells.filter((cell) => !isBlank(cell)).length;

export const hintsFrom = (expected: readonly string[] = []): readonly string[] =>
  expected.length > 0 ? expected : [CORRECT_ANSWER];

/** The first row of those that name the most hints, if any names one. */
export const namingMost = <R extends Row>(rows: readonly R[], hints: readonly string[]): R | undefined => {
  const counts = rows.map(({ cells }) => countNamed(hints, cells));
  return rows[counts.indexOf(Math.max(1, ...counts))];
};

export const noHeader = (headerRow: number | undefined): Error =>
  headerRow === undefined
    ? inputError({ line: 1 }, "the file has no header row.", "Start it with the columns' names.")
    : inputError({ line: headerRow }, "there is no header here.", "Give the row that has the columns' names.");

/** One name for each cell of the header. A column named "" is left out of the table. */
export const namesIn = ({ line, cells }: Row): string[] => {
  const names = cells.map((cell) => cell.trim());
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    if (name !== "" && seen.has(name)) {
      const problem = `columns ${names.indexOf(name) + 1} and ${index + 1} have the same name.`;
      throw inputError({ line }, problem, "Rename one of them.");
    }
    seen.add(name);
  }
  return names;
};

export const fieldsOf = ({ line, cells }: Row, names: readonly string[]): Record<string, string> => {
  const named = names.flatMap((name, index) => (name === "" ? [] : [[name, cells[index] ?? ""] as const]));
  if (named.length > 1 && names.every((name, index) => name === (cells[index] ?? "").trim())) {
    throw inputError({ line }, "this row repeats the header.", "Delete it.");
  }
  return Object.fromEntries(named);
};
