// Finds the sheet that holds the table, and its header row.

import { inputError } from "../errors.ts";
import { fromData, setting } from "../marked-text.ts";
import { didYouMean, listed, quoted } from "../wording.ts";
import { countNamed, findColumn } from "./columns.ts";
import {
  bestHeaderMatch,
  countFilled,
  hintsFrom,
  isBlank,
  MAX_TITLE_ROWS,
  type RawRow,
  ROWS_SAMPLED,
} from "./header.ts";
import type { ReadOptions } from "./table.ts";
import { sheetRows } from "./xlsx-rows.ts";
import type { Sheet, Workbook } from "./xlsx-workbook.ts";

const MAX_SHEETS_LISTED = 20;

export const firstRows = async <R extends RawRow>(rows: AsyncIterable<R>, fromLine = 1): Promise<R[]> => {
  const sample: R[] = [];
  for await (const row of rows) {
    if (row.line >= fromLine && countFilled(row) > 0 && sample.push(row) === ROWS_SAMPLED) break;
  }
  return sample;
};

/**
 * Whether a header has names for a row's cells. An index column on the left needs no name, and a header of three or
 * more names may lack one.
 */
const hasNamesFor = (header: RawRow, { cells }: RawRow): boolean => {
  const start = header.cells.findIndex((name) => !isBlank(name));
  const unnamed = cells.filter((cell, index) => index > start && !isBlank(cell) && isBlank(header.cells[index] ?? ""));
  return unnamed.length <= (countFilled(header) > 2 ? 1 : 0);
};

export const headerAmong = <R extends RawRow>(
  rows: readonly R[],
  { headerRow, expected }: ReadOptions,
): R | undefined => {
  if (headerRow !== undefined) return rows.find(({ line }) => line === headerRow);
  const top = rows.slice(0, MAX_TITLE_ROWS);
  const fitsRowsBelow = (row: R, index: number): boolean => {
    const below = rows.slice(index + 1);
    const named = below.filter((other) => hasNamesFor(row, other));
    return countFilled(row) > 1 && below.some((other) => countFilled(other) > 1) && 2 * named.length > below.length;
  };
  return bestHeaderMatch(top, hintsFrom(expected)) ?? top.find(fitsRowsBelow) ?? rows[0];
};

export const chooseSheet = async (
  book: Workbook,
  options: ReadOptions,
): Promise<{ sheet: Sheet; inferred: string[] }> => {
  if (options.sheet !== undefined) {
    const names = book.sheets.map(({ name }) => name);
    const wanted = findColumn(options.sheet, names);
    const sheet = book.sheets.find(({ name }) => name === wanted);
    if (sheet) return { sheet, inferred: [] };
    throw inputError(
      {},
      `it has no sheet ${quoted(options.sheet)}.`,
      didYouMean(options.sheet, names) ?? `Use one of: ${fromData(names.join(", "))}.`,
    );
  }
  const hints = hintsFrom(options.expected);
  const used: { sheet: Sheet; named: number }[] = [];
  for (const sheet of book.sheets.filter(({ visible }) => visible)) {
    const sample = await firstRows(sheetRows(book, sheet), options.headerRow);
    if (sample.length > 0) used.push({ sheet, named: countNamed(hints, headerAmong(sample, options)?.cells ?? []) });
  }
  const most = Math.max(...used.map(({ named }) => named));
  const [best, tied] = used.filter(({ named }) => named === most);
  if (best === undefined) {
    throw inputError(
      {},
      "no visible sheet has a table.",
      `Add one, or set ${setting("sheet")} to the name of a hidden one.`,
    );
  }
  if (tied) {
    const names = listed(
      used.map(({ sheet }) => quoted(sheet.name)),
      MAX_SHEETS_LISTED,
    );
    throw inputError({}, `it has several sheets: ${fromData(names)}.`, `Set ${setting("sheet")} to one of them.`);
  }
  const reason = `sheet ${quoted(best.sheet.name)} chosen, as it has the benchmark's columns`;
  return { sheet: best.sheet, inferred: used.length > 1 ? [reason] : [] };
};
