// Reads one sheet of an Excel workbook as a table, with each cell as the user sees it.
//
// No library serves, so the xlsx files here read the XML themselves, with yauzl, sax and numfmt. exceljs 4.4 rounds
// long integers, and fails on a workbook whose tags have a namespace prefix. Its streaming reader also garbles a
// character that is split between two blocks. read-excel-file 9.3 ignores number formats, so that 007 becomes 7. It
// also reads a formula error, or a formula with no saved result, as an empty cell.
import { inputError } from "../errors.ts";
import { counted, listed } from "../wording.ts";
import { countFilled, fieldsOf, isBlank, namesIn, noHeader } from "./header.ts";
import type { ReadOptions, Table, TableRow } from "./table.ts";
import { chooseSheet, firstRows, headerAmong } from "./xlsx-layout.ts";
import { type FilledRow, filledDown, mergesIn } from "./xlsx-merges.ts";
import { lettersOf, sheetRows } from "./xlsx-rows.ts";
import { workbookAt } from "./xlsx-workbook.ts";

const checkRow = ({ line, cells, error, merges }: FilledRow, width: number, headerLine: number): void => {
  if (error) throw error;
  if (merges.some(({ top }) => top <= headerLine)) {
    throw inputError({ line }, "this row is merged with the header.", "Put the columns' names in one row.");
  }
  const last = cells.findLastIndex((cell) => !isBlank(cell));
  if (last >= width) {
    throw inputError(
      { line },
      `cell ${lettersOf(last)}${line} is in a column with no name.`,
      "Name the column, or clear the cell.",
    );
  }
};

export const openXlsx = async (path: string, options: ReadOptions): Promise<Table> => {
  const book = await workbookAt(path);
  const { sheet, inferred: choice } = await chooseSheet(book, options);
  const merges = await mergesIn(sheet);
  const allRows = (): AsyncIterable<FilledRow> => filledDown(sheetRows(book, sheet), merges);
  const header = headerAmong(await firstRows(allRows(), options.headerRow), options);
  if (header === undefined) throw noHeader(options.headerRow);
  if (header.error) throw header.error;
  const headerLine = header.line;
  const names = namesIn(header);
  const width = names.findLastIndex((name) => name !== "") + 1;

  const counts = { emptyRows: 0, filledDown: 0, hiddenDigits: 0 };
  const unnamed = new Set<string>();
  async function* rows(): AsyncGenerator<TableRow> {
    let lastLine = headerLine;
    for await (const row of allRows()) {
      if (row.line <= headerLine || countFilled(row) === 0) continue;
      checkRow(row, width, headerLine);
      // Empty rows below the table are only formatting, so they aren't counted.
      counts.emptyRows += row.line - lastLine - 1;
      counts.filledDown += row.merges.length;
      counts.hiddenDigits += row.hiddenDigits;
      lastLine = row.line;
      for (const [column, cell] of row.cells.entries())
        if (!names[column] && !isBlank(cell)) unnamed.add(lettersOf(column));
      yield { line: row.line, fields: fieldsOf(row, names) };
    }
  }

  const inferred = (): string[] =>
    [
      ...choice,
      headerLine > 1 && options.headerRow === undefined && `header on row ${headerLine}`,
      counts.emptyRows > 0 && `${counted(counts.emptyRows, "row")} of empty cells skipped`,
      counts.filledDown > 0 && `${counted(counts.filledDown, "merged cell")} filled from above`,
      counts.hiddenDigits > 0 && `${counted(counts.hiddenDigits, "number")} read with digits that the sheet hides`,
      unnamed.size > 0 && `unnamed ${unnamed.size > 1 ? "columns" : "column"} ${listed([...unnamed])} left out`,
    ].filter((finding) => finding !== false);

  const columns = names.filter((name) => name !== "");
  return { format: "xlsx", columns, headerLine, sheet: sheet.name, rows: rows(), inferred };
};
