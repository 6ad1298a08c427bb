// Reads a CSV or TSV file as a table. Cells stay as typed, and a row that doesn't fit the header is an error.
import { inputError } from "../errors.ts";
import { counted, quoted } from "../wording.ts";
import { layoutOf } from "./csv-layout.ts";
import { csvRows } from "./csv-rows.ts";
import { fieldsOf, isBlank, namesIn, noHeader, type RawRow } from "./header.ts";
import type { ReadOptions, Table, TableRow } from "./table.ts";
import { textSource } from "./text-source.ts";

const DELIMITER_NAMES: Readonly<Record<string, string>> = { ";": "semicolons", "\t": "tabs", "|": "bars" };

const checkWidth = ({ line, cells }: RawRow, names: readonly string[], delimiter: string): void => {
  const needed = names.findLastIndex((name) => name !== "") + 1;
  if (cells.length >= needed && cells.slice(needed).every(isBlank)) return;
  const fix =
    cells.length < needed
      ? "Add the missing cells, or put a cell that holds a line break in double quotes."
      : `Put a cell that holds ${quoted(delimiter)} in double quotes, or name the extra column.`;
  const width = cells.length < needed ? cells.length : cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  throw inputError({ line }, `this row has ${counted(width, "cell")}, and the header has ${needed}.`, fix);
};

export const openCsv = async (path: string, options: ReadOptions): Promise<Table> => {
  const text = await textSource(path, options.encoding);
  const layout = await layoutOf(text.pieces, options);
  if (layout === undefined) throw noHeader(options.headerRow);
  const { delimiter, header } = layout;
  const padded = header.cells.length > 1 && header.cells.slice(1).every((cell) => cell.startsWith(" "));
  const names = namesIn(header);
  const columns = names.filter((name) => name !== "");

  let emptyRows = 0;
  async function* rows(): AsyncGenerator<TableRow> {
    for await (const row of csvRows(text.pieces, { delimiter, padded })) {
      const { line, cells } = row;
      if (line <= header.line) continue;
      if (cells.every(isBlank)) {
        if (cells.length > 1) emptyRows++;
        continue;
      }
      checkWidth(row, names, delimiter);
      yield { line, fields: fieldsOf(row, names) };
    }
  }

  const inferred = (): string[] =>
    [
      ...text.inferred,
      delimiter !== "," && options.format !== "tsv" && `cells separated by ${DELIMITER_NAMES[delimiter]}`,
      padded && "spaces after separators dropped",
      header.line > 1 && options.headerRow === undefined && `header on line ${header.line}`,
      emptyRows > 0 && `${counted(emptyRows, "row")} of empty cells skipped`,
    ].filter((finding) => finding !== false);

  return { format: delimiter === "\t" ? "tsv" : "csv", columns, headerLine: header.line, rows: rows(), inferred };
};
