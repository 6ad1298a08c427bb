// Finds and checks the header row, which CSV files and spreadsheets both have.
import { inputError } from "../errors.ts";
import { CORRECT_ANSWER, countNamed } from "./columns.ts";

export interface RawRow {
  readonly line: number;
  readonly cells: readonly string[];
}

export const ROWS_SAMPLED = 30;
export const MAX_TITLE_ROWS = 10;

export const isBlank = (cell: string): boolean => cell.trim() === "";

export const countFilled = ({ cells }: RawRow): number => cells.filter((cell) => !isBlank(cell)).length;

/**
 * The column names by which to recognise the header: those that the benchmark uses, or else MedHELM's answer column.
 */
export const hintsFrom = (expected: readonly string[] = []): readonly string[] =>
  expected.length > 0 ? expected : [CORRECT_ANSWER];

/** The first of the rows that contain the most hints, or `undefined` if no row contains one. */
export const bestHeaderMatch = <R extends RawRow>(rows: readonly R[], hints: readonly string[]): R | undefined => {
  const counts = rows.map(({ cells }) => countNamed(hints, cells));
  return rows[counts.indexOf(Math.max(1, ...counts))];
};

export const noHeader = (headerRow: number | undefined): Error =>
  headerRow === undefined
    ? inputError({ line: 1 }, "the file has no header row.", "Start it with the columns' names.")
    : inputError({ line: headerRow }, "there is no header here.", "Give the row that has the columns' names.");

/** One name for each cell of the header. A column named "" is left out of the table. */
export const namesIn = ({ line, cells }: RawRow): string[] => {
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

/** Pairs a row's cells with the header's names. A row that repeats the header is an error. */
export const fieldsOf = ({ line, cells }: RawRow, names: readonly string[]): Record<string, string> => {
  const named = names.flatMap((name, index) => (name === "" ? [] : [[name, cells[index] ?? ""] as const]));
  if (named.length > 1 && names.every((name, index) => name === (cells[index] ?? "").trim())) {
    throw inputError({ line }, "this row repeats the header.", "Delete it.");
  }
  return Object.fromEntries(named);
};
