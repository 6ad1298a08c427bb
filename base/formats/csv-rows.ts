// Reads CSV text as rows of cells, each with the line on which it starts, and reports a quote that was left open.
import { type InputError, inputError } from "../errors.ts";
import { type CsvFault, CsvParser, type Dialect } from "./csv-parser.ts";
import type { RawRow } from "./header.ts";
import { LIMITS, MAX_ROW_LENGTH } from "./limits.ts";

const QUOTE_FIX = 'Close the quote, and write a quote inside a quoted cell twice ("").';

const FAULTS: Readonly<Record<CsvFault, (line: number) => InputError>> = {
  "never closed": (line) => inputError({ line }, "a quote in this row is never closed.", QUOTE_FIX),
  "runs on": (line) => inputError({ line }, "a quote that opens in this row runs on into the next rows.", QUOTE_FIX),
  "too long": (line) =>
    inputError({ line }, `this row is over ${LIMITS.rowMegabytes} MB.`, "Look for a quote that is left open."),
};

/** A badly quoted cell of fewer characters is left to the parser, so that a lenient read can go on after it. */
const CHEAP_TO_PARSE = 1 << 20;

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
  /[\r\n]/.test(piece.slice(0, -1)) &&
  !piece.startsWith('"') &&
  !piece.endsWith('"') &&
  !piece.replaceAll('""', "").includes('"');

/** `text` must give the same pieces each time that it is called. Memory holds the rows of one piece at a time. */
export async function* csvRows(text: () => Iterable<string>, dialect: Dialect): AsyncGenerator<RawRow> {
  const parser = new CsvParser(dialect);
  let offset = 0;
  const quotesAhead = loneQuotes(text());
  let closing: LoneQuote | undefined = { offset: -1, next: "" };
  /**
   * If a piece has plain lines and yet finished no row, then the parser is inside a quoted cell. Searching ahead for the
   * quote that closes it takes much less memory than letting the cell grow until then.
   */
  const openQuoteFault = (piece: string): CsvFault | undefined => {
    if (parser.rows.length > 0 || !hasPlainLines(piece)) return undefined;
    while (closing && closing.offset < offset) closing = quotesAhead.next().value;
    if (closing === undefined) return "never closed";
    if (closing.offset - offset > MAX_ROW_LENGTH) return "too long";
    const endsCell = [dialect.delimiter, "\r", "\n", ""].includes(closing.next);
    return endsCell || closing.offset - offset < CHEAP_TO_PARSE ? undefined : "runs on";
  };

  let fault: CsvFault | undefined;
  try {
    for (const piece of text()) {
      offset += piece.length;
      fault = parser.write(piece) ?? openQuoteFault(piece);
      yield* parser.rows.splice(0);
      if (fault) break;
    }
  } finally {
    quotesAhead.return(undefined);
  }
  fault ??= parser.end();
  yield* parser.rows;
  if (fault && !dialect.lenient) throw FAULTS[fault](parser.line);
}
