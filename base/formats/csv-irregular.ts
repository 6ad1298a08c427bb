// Splits any text into rows of cells, stray quotes and all, or says which quote is at fault.
import { Readable } from "node:stream";
import { type Options, parse } from "csv-parse";
import { codeOf, inputError } from "../input-error.ts";
import { type Dialect, lineBreaksIn } from "./csv-regular.ts";
import type { Row } from "./header.ts";
import { LIMITS, MOST_ROW_LENGTH } from "./limits.ts";

const QUOTE_FIX = 'Close the quote, and write a quote inside a quoted cell twice ("").';

/** Stray quotes are allowed (5'10" tall), so a quote left open can run on into later rows and swallow them. */
const swallowedRows = (cell: string, raw: string): boolean =>
  cell.startsWith('"') && lineBreaksIn(cell) > 0 && !raw.includes(`"${cell.replaceAll('"', '""')}"`);

export async function* irregularRows(
  text: Iterable<string>,
  { delimiter, padded = false, lenient = false }: Dialect,
  firstLine: number,
): AsyncGenerator<Row> {
  let line = firstLine;
  const withLine = ({ record, raw }: { record: string[]; raw: string }): Row => {
    if (!lenient && record.some((cell) => swallowedRows(cell, raw))) {
      throw inputError({ line }, "a quote that opens in this row runs on into the next rows.", QUOTE_FIX);
    }
    const row = { line, cells: record };
    line += record.reduce((lines, cell) => lines + lineBreaksIn(cell), 1);
    return row;
  };
  const source = Readable.from(text);
  const parser = source.pipe(
    parse({
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      max_record_size: MOST_ROW_LENGTH,
      ltrim: padded,
      skip_records_with_error: lenient,
      raw: true,
      // The library's types don't know that `raw` changes what this is handed.
      on_record: withLine as unknown as NonNullable<Options["on_record"]>,
    }),
  );
  source.on("error", (cause) => parser.destroy(cause));
  try {
    yield* parser;
  } catch (cause) {
    // The library's own messages quote the cell, which may be patient text.
    if (codeOf(cause) === "CSV_MAX_RECORD_SIZE") {
      throw inputError({ line }, `this row is over ${LIMITS.rowMegabytes} MB.`, "Look for a quote that is left open.");
    }
    throw codeOf(cause)?.startsWith("CSV_")
      ? inputError({ line }, "a quote in this row is never closed.", QUOTE_FIX)
      : cause;
  } finally {
    source.destroy();
  }
}
