// Streams a sheet's rows as text.
import { type InputError, inputError } from "../errors.ts";
import { damaged } from "./file-type.ts";
import type { RawRow } from "./header.ts";
import { LIMITS, MAX_ROW_LENGTH, rowTooLong } from "./limits.ts";
import { shownNumber } from "./xlsx-numbers.ts";
import type { Sheet, Workbook } from "./xlsx-workbook.ts";
import { type Attributes, RichText, visitInBlocks } from "./xlsx-xml.ts";

export interface SheetRow extends RawRow {
  /**
   * The row's first bad cell. It is thrown only if the row is used, since a title above the table may hold anything.
   */
  readonly error: InputError | undefined;
  /** The number of cells whose format hides digits. */
  readonly hiddenDigits: number;
}

const LETTERS = 26;
const CODE_OF_A = 65;

/** The column of a cell reference, counted from 0. "AB12" is in column 27. */
export const columnOf = (reference: string): number =>
  [...reference.replace(/[^A-Z]/g, "")].reduce(
    (sum, letter) => sum * LETTERS + letter.charCodeAt(0) - CODE_OF_A + 1,
    0,
  ) - 1;

export const lettersOf = (column: number): string =>
  column < 0 ? "" : lettersOf(Math.floor(column / LETTERS) - 1) + String.fromCharCode(CODE_OF_A + (column % LETTERS));

export async function* sheetRows(book: Workbook, { part }: Sheet): AsyncGenerator<SheetRow> {
  const finished: SheetRow[] = [];
  const richText = new RichText();
  let row = { line: 0, cells: [] as string[], error: undefined as InputError | undefined, hiddenDigits: 0 };
  let cell = { column: -1, type: "n", style: 0, isFormula: false };

  const recordError = (problem: string, fix: string): string => {
    row.error ??= inputError({ line: row.line }, `cell ${lettersOf(cell.column)}${row.line} ${problem}`, fix);
    return "#";
  };

  const textOf = (stored: string): string => {
    const { type, style, isFormula } = cell;
    // XlsxWriter stores 0 for every formula.
    if (isFormula && type !== "str" && (stored === "" || (book.uncalculated && type === "n" && stored === "0"))) {
      return recordError(
        "has a formula with no saved result.",
        "Open the file in a spreadsheet, recalculate and save it.",
      );
    }
    if (type === "e") return recordError("shows a formula error.", "Fix it, or type it as text.");
    if (stored === "") return "";
    if (type === "b") return stored === "0" || stored === "false" ? "FALSE" : "TRUE";
    if (type === "s") {
      const shared = book.strings[Number(stored)];
      if (shared === undefined) throw damaged("xlsx", undefined);
      return shared;
    }
    if (type !== "n") return stored;
    const pattern = book.formats[style] ?? "General";
    const { text, hiddenDigits } = shownNumber({ stored, pattern, isFormula, countsFrom1904: book.countsFrom1904 });
    if (hiddenDigits) row.hiddenDigits++;
    return text;
  };

  const open = (tag: string, { r, t = "n", s }: Attributes): void => {
    richText.open(tag);
    if (tag === "f") cell.isFormula = true;
    if (tag === "row") {
      row = { line: r === undefined ? row.line + 1 : Number(r), cells: [], error: undefined, hiddenDigits: 0 };
      cell.column = -1;
    }
    if (tag !== "c") return;
    cell = {
      column: r === undefined ? cell.column + 1 : columnOf(r),
      type: t,
      style: Number(s ?? 0),
      isFormula: false,
    };
    if (cell.column < 0 || cell.column >= LIMITS.columns) throw damaged("xlsx", undefined);
  };

  const close = (tag: string): void => {
    richText.close(tag);
    if (tag === "row") finished.push({ ...row, cells: Array.from(row.cells, (text = "") => text) });
    const text = tag === "c" ? textOf(richText.take()) : "";
    if (text !== "") row.cells[cell.column] = text;
  };

  for await (const _ of visitInBlocks(part, { open, text: (text) => richText.text(text), close })) {
    if (richText.length > MAX_ROW_LENGTH) throw rowTooLong(row.line);
    yield* finished.splice(0);
  }
}
