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

/** A badly quoted cell of fewer characters is left to the parser, so that a lenient read can go on after it. */
const CHEAP_TO_PARSE = 1 << 20;

// The library's own messages quote the cell, which may be patient text, so these take their place.
const neverClosed = (line: number): InputError =>
  inputError({ line }, "a quote in this row is never closed.", QUOTE_FIX);

const runsOn = (line: number): InputError =>
  inputError({ line }, "a quote that opens in this row runs on into the next rows.", QUOTE_FIX);

const tooLong = (line: number): InputError =>
  inputError({ line }, `this row is over ${LIMITS.rowMegabytes} MB.`, "Look for a quote that is left open.");

const lineBreaksIn = (cell: string): number => cell.match(/\r\n?|\n/g)?.length ?? 0;

/**
 * Stray quotes are allowed, as in 5'10". So a quote that is left open can be closed by the opening quote of a later
 * row, and the rows between become one cell. Such a cell is not in the raw text in its correctly quoted form.
 */
const spansOtherRows = (cell: string, raw: string): boolean =>
  cell.startsWith('"') && lineBreaksIn(cell) > 0 && !raw.includes(`"${cell.replaceAll('"', '""')}"`);

interface LoneQuote {
  readonly offset: number;
  /** The character after it, which is empty at the end of the file. */
  readonly next: string;
}

/** Each quote that is not one of a pair. Only such a quote can close a cell. */
function* loneQuotes(pieces: Iterable<string>): Generator<LoneQuote, undefined> {
  let offset = 0;
  let held = "";
  for (const piece of pieces) {
    const text = held + piece;
    held = "";
    for (const { 0: run, index } of text.matchAll(/"+/g)) {
      const next = text[index + run.length];
      // Quotes at the end of a piece may go on in the next one.
      if (next === undefined) held = run.length % 2 === 1 ? '"' : "";
      else if (run.length % 2 === 1) yield { offset: offset + index, next };
    }
    offset += text.length - held.length;
  }
  if (held !== "") yield { offset, next: "" };
}

/** Whether a piece has a line break, and no quote that could open or close a cell. */
const hasPlainLines = (piece: string): boolean =>
  /[\r\n]/.test(piece.slice(0, -PARSER_LOOKAHEAD)) &&
  !piece.startsWith('"') &&
  !piece.endsWith('"') &&
  !piece.replaceAll('""', "").includes('"');

/** `text` must give the same pieces each time that it is called. Memory holds the rows of one piece at a time. */
export async function* csvRows(
  text: () => Iterable<string>,
  { delimiter, padded = false, lenient = false }: Dialect,
): AsyncGenerator<RawRow> {
  const parsed: RawRow[] = [];
  let line = 1;
  const collect = ({ record, raw }: { record: string[]; raw: string }): null => {
    if (!lenient && record.some((cell) => spansOtherRows(cell, raw))) throw runsOn(line);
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
  const quotesAhead = loneQuotes(text());
  let closing: LoneQuote | undefined = { offset: -1, next: "" };
  /**
   * If a piece has plain lines and yet finished no row, then the parser is inside a quoted cell. Searching ahead for the
   * quote that closes it is much cheaper than letting the cell grow until then.
   */
  const openQuoteError = (piece: string): InputError | undefined => {
    if (parsed.length > 0 || !hasPlainLines(piece)) return undefined;
    while (closing && closing.offset < offset) closing = quotesAhead.next().value;
    if (closing === undefined) return neverClosed(line);
    if (closing.offset - offset > MAX_ROW_LENGTH) return tooLong(line);
    const endsCell = [delimiter, "\r", "\n", ""].includes(closing.next);
    return endsCell || closing.offset - offset < CHEAP_TO_PARSE ? undefined : runsOn(line);
  };

  let error: unknown;
  try {
    for (const piece of text()) {
      offset += piece.length;
      error = (await feed(piece)) ?? openQuoteError(piece);
      yield* parsed.splice(0);
      if (error) break;
    }
  } finally {
    quotesAhead.return(undefined);
  }
  error ??= await feed();
  yield* parsed;
  if (error && !lenient) throw error;
}
