// Splits CSV text into rows of cells with csv-parse, and gives each row the line on which it starts.
//
// papaparse is several times faster, but it misreads files that people write. It joins rows after a cell like
// `"Big" heart`, it joins rows in a file that mixes CRLF and LF, and it splits a quoted cell that follows ", ".
import { type Options, parse } from "csv-parse";
import { codeOf, type InputError, inputError } from "../errors.ts";
import type { RawRow } from "./header.ts";
import { LIMITS, MAX_ROW_LENGTH } from "./limits.ts";

interface Dialect {
  readonly delimiter: string;
  /** Whether each separator is followed by spaces that are not part of the next cell. */
  readonly padded?: boolean;
  /** Set while a separator is only being tried. Bad quotes are then not errors, since the real read reports them. */
  readonly lenient?: boolean;
}

const QUOTE_FIX = 'Close the quote, and write a quote inside a quoted cell twice ("").';

/** The parser holds back the last few characters of a piece until it sees what follows. It never holds this many. */
const PARSER_LOOKAHEAD = 8;

// The library's own messages quote the cell, which may be patient text, so these take their place.
const neverClosed = (line: number): InputError =>
  inputError({ line }, "a quote in this row is never closed.", QUOTE_FIX);

const tooLong = (line: number): InputError =>
  inputError({ line }, `this row is over ${LIMITS.rowMegabytes} MB.`, "Look for a quote that is left open.");

const lineBreaksIn = (cell: string): number => cell.match(/\r\n?|\n/g)?.length ?? 0;

/**
 * Stray quotes are allowed, as in 5'10". So a quote that is left open can be closed by the opening quote of a later
 * row, and the rows between become one cell. Such a cell is not in the raw text in its correctly quoted form.
 */
const spansOtherRows = (cell: string, raw: string): boolean =>
  cell.startsWith('"') && lineBreaksIn(cell) > 0 && !raw.includes(`"${cell.replaceAll('"', '""')}"`);

/** The offset of the start of each piece that holds a quote. */
const offsetsOfQuotes = (pieces: Iterable<string>): number[] => {
  const offsets: number[] = [];
  let offset = 0;
  for (const piece of pieces) {
    if (piece.includes('"')) offsets.push(offset);
    offset += piece.length;
  }
  return offsets;
};

/** `text` must give the same pieces each time that it is called. Memory holds the rows of one piece at a time. */
export async function* csvRows(
  text: () => Iterable<string>,
  { delimiter, padded = false, lenient = false }: Dialect,
): AsyncGenerator<RawRow> {
  const parsed: RawRow[] = [];
  let line = 1;
  const collect = ({ record, raw }: { record: string[]; raw: string }): null => {
    if (!lenient && record.some((cell) => spansOtherRows(cell, raw))) {
      throw inputError({ line }, "a quote that opens in this row runs on into the next rows.", QUOTE_FIX);
    }
    parsed.push({ line, cells: record });
    line += record.reduce((lines, cell) => lines + lineBreaksIn(cell), 1);
    return null;
  };
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_ROW_LENGTH,
    ltrim: padded,
    raw: true,
    // The library's types don't know that `raw` changes this callback's argument.
    on_record: collect as unknown as NonNullable<Options["on_record"]>,
  });
  // Errors arrive through the callbacks below. A stream with no listener for them would end the process.
  parser.on("error", () => {});

  /** Parses one more piece, or finishes if there is none, and returns the error that stopped the parser, if any. */
  const feed = async (piece?: string): Promise<unknown> => {
    const cause = await new Promise((done) =>
      piece === undefined ? parser.end(done as () => void) : parser.write(piece, done),
    );
    if (codeOf(cause) === "CSV_MAX_RECORD_SIZE") return tooLong(line);
    return codeOf(cause)?.startsWith("CSV_") ? neverClosed(line) : cause;
  };

  let offset = 0;
  let quotes: number[] | undefined;
  /**
   * If a piece has a line break and no quote, and yet finished no row, then the parser is inside a quoted cell.
   * Searching ahead for a quote that could close it is much cheaper than letting the cell grow to the limit.
   */
  const openQuoteError = (piece: string): InputError | undefined => {
    if (parsed.length > 0 || piece.includes('"') || !/[\r\n]/.test(piece.slice(0, -PARSER_LOOKAHEAD))) return undefined;
    quotes ??= offsetsOfQuotes(text());
    const next = quotes.find((start) => start >= offset);
    if (next === undefined) return neverClosed(line);
    return next - offset > MAX_ROW_LENGTH ? tooLong(line) : undefined;
  };

  let error: unknown;
  for (const piece of text()) {
    offset += piece.length;
    error = (await feed(piece)) ?? openQuoteError(piece);
    yield* parsed.splice(0);
    if (error) break;
  }
  error ??= await feed();
  yield* parsed;
  if (error && !lenient) throw error;
}
