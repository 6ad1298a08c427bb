// Reads one sheet of an Excel workbook, as the person who made it sees it.
import { inputError } from "../input-error.ts";
import { counted, listed } from "../wording.ts";
import { fieldsOf, filled, isBlank, namesIn, noHeader } from "./header.ts";
import type { Reading, Table, TableRow } from "./table.ts";
import { chooseSheet, firstRows, headerAmong } from "./xlsx-layout.ts";
import { type FilledRow, filledDown, mergesIn } from "./xlsx-merges.ts";
import { lettersOf, sheetRows } from "./xlsx-rows.ts";
import { workbookAt } from "./xlsx-workbook.ts";

const checkRow = ({ line, cells, fault, merges }: FilledRow, width: number, headerLine: number): void => {
  if (fault) throw fault;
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

export const openXlsx = async (path: string, reading: Reading): Promise<Table> => {
  const book = await workbookAt(path);
  const { sheet, inferred: choice } = await chooseSheet(book, reading);
  const merges = await mergesIn(sheet);
  const allRows = (): AsyncIterable<FilledRow> => filledDown(sheetRows(book, sheet), merges);
  const header = headerAmong(await firstRows(allRows(), reading.headerRow), reading);
  if (header === undefined) throw noHeader(reading.headerRow);
  if (header.fault) throw header.fault;
  const headerLine = header.line;
  const names = namesIn(header);
  const width = names.findLastIndex((name) => name !== "") + 1;

  const counts = { emptyRows: 0, filledDown: 0, unrounded: 0 };
  const unnamed = new Set<string>();
  async function* rows(): AsyncGenerator<TableRow> {
    let lastLine = headerLine;
    for await (const row of allRows()) {
      if (row.line <= headerLine || filled(row) === 0) continue;
      checkRow(row, width, headerLine);
      // Empty rows below the table are only formatting, so they aren't counted.
      counts.emptyRows += row.line - lastLine - 1;
      counts.filledDown += row.merges.length;
      counts.unrounded += row.unrounded;
      lastLine = row.line;
      for (const [column, cell] of row.cells.entries())
        if (!names[column] && !isBlank(cell)) unnamed.add(lettersOf(column));
      yield { line: row.line, fields: fieldsOf(row, names) };
    }
  }

  const inferred = (): string[] =>
    [
      ...choice,
      headerLine > 1 && reading.headerRow === undefined && `header on row ${headerLine}`,
      counts.emptyRows > 0 && `${counted(counts.emptyRows, "row")} of empty cells skipped`,
      counts.filledDown > 0 && `${counted(counts.filledDown, "merged cell")} filled from above`,
      counts.unrounded > 0 && `${counted(counts.unrounded, "number")} read with digits that the sheet hides`,
      unnamed.size > 0 && `unnamed ${unnamed.size > 1 ? "columns" : "column"} ${listed([...unnamed])} left out`,
    ].filter((finding) => finding !== false);

  const columns = names.filter((name) => name !== "");
  return { format: "xlsx", columns, headerLine, sheet: sheet.name, rows: rows(), inferred };
};
