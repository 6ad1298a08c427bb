// Finds the sheet that holds the table, and its header row.
import { inputError } from "../input-error.ts";
import { listed, quoted, suggestion } from "../wording.ts";
import { countNamed, findColumn } from "./columns.ts";
import { filled, hintsFrom, isBlank, MOST_TITLE_ROWS, namingMost, ROWS_SAMPLED, type Row } from "./header.ts";
import type { Reading } from "./table.ts";
import { sheetRows } from "./xlsx-rows.ts";
import type { Sheet, Workbook } from "./xlsx-workbook.ts";

const MOST_SHEETS_LISTED = 20;

export const firstRows = async <R extends Row>(rows: AsyncIterable<R>, fromLine = 1): Promise<R[]> => {
  const sample: R[] = [];
  for await (const row of rows) {
    if (row.line >= fromLine && filled(row) > 0 && sample.push(row) === ROWS_SAMPLED) break;
  }
  return sample;
};

/** Whether a header has names for a row's cells. An index to its left needs none, and a wide one may lack one. */
const hasNamesFor = (header: Row, { cells }: Row): boolean => {
  const start = header.cells.findIndex((name) => !isBlank(name));
  const unnamed = cells.filter((cell, index) => index > start && !isBlank(cell) && isBlank(header.cells[index] ?? ""));
  return unnamed.length <= (filled(header) > 2 ? 1 : 0);
};

export const headerAmong = <R extends Row>(rows: readonly R[], { headerRow, expected }: Reading): R | undefined => {
  if (headerRow !== undefined) return rows.find(({ line }) => line === headerRow);
  const top = rows.slice(0, MOST_TITLE_ROWS);
  const headsTheRest = (row: R, index: number): boolean => {
    const below = rows.slice(index + 1);
    const named = below.filter((other) => hasNamesFor(row, other));
    return filled(row) > 1 && below.some((other) => filled(other) > 1) && 2 * named.length > below.length;
  };
  return namingMost(top, hintsFrom(expected)) ?? top.find(headsTheRest) ?? rows[0];
};

export const chooseSheet = async (book: Workbook, reading: Reading): Promise<{ sheet: Sheet; inferred: string[] }> => {
  if (reading.sheet !== undefined) {
    const names = book.sheets.map(({ name }) => name);
    const wanted = findColumn(reading.sheet, names);
    const sheet = book.sheets.find(({ name }) => name === wanted);
    if (sheet) return { sheet, inferred: [] };
    throw inputError({}, `it has no sheet ${quoted(reading.sheet)}.`, suggestion(reading.sheet, names));
  }
  const hints = hintsFrom(reading.expected);
  const used: { sheet: Sheet; named: number }[] = [];
  for (const sheet of book.sheets.filter(({ visible }) => visible)) {
    const sample = await firstRows(sheetRows(book, sheet), reading.headerRow);
    if (sample.length > 0) used.push({ sheet, named: countNamed(hints, headerAmong(sample, reading)?.cells ?? []) });
  }
  const most = Math.max(...used.map(({ named }) => named));
  const [best, rival] = used.filter(({ named }) => named === most);
  if (best === undefined) {
    throw inputError({}, "no visible sheet has a table.", "Add one, or set sheet to the name of a hidden one.");
  }
  if (rival) {
    const names = listed(
      used.map(({ sheet }) => quoted(sheet.name)),
      MOST_SHEETS_LISTED,
    );
    throw inputError({}, `it has several sheets: ${names}.`, "Set sheet to one of them.");
  }
  const reason = `sheet ${quoted(best.sheet.name)} chosen, as it has the benchmark's columns`;
  return { sheet: best.sheet, inferred: used.length > 1 ? [reason] : [] };
};
