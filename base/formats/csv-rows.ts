// Splits decoded text into rows of cells, each with the line on which it starts.
import { type Dialect, splitterFor } from "./csv-regular.ts";
import type { Row } from "./header.ts";

/** An unfinished row is split again with each new piece, so a longer one is left to the library, which has a limit. */
const LONGEST_REGULAR_ROW = 1 << 20;

function* resumed(unread: string, pieces: Iterator<string>): Generator<string> {
  yield unread;
  for (let piece = pieces.next(); !piece.done; piece = pieces.next()) yield piece.value;
}

/** The library takes over at the first row that is not regular. */
export async function* csvRows(text: Iterable<string>, dialect: Dialect): AsyncGenerator<Row> {
  const split = splitterFor(dialect.delimiter);
  const pieces = text[Symbol.iterator]();
  let [unread, start, line] = ["", 0, 1];
  while (!dialect.padded) {
    const row = split(unread, start);
    if (row === "irregular") break;
    if (row !== "unfinished") {
      yield { line, cells: row.cells };
      [start, line] = [row.end, line + row.lines];
      continue;
    }
    if (unread.length - start > LONGEST_REGULAR_ROW) break;
    const piece = pieces.next();
    if (piece.done && start === unread.length) return;
    if (piece.done) break;
    [unread, start] = [unread.slice(start) + piece.value, 0];
  }
  const { irregularRows } = await import("./csv-irregular.ts");
  yield* irregularRows(resumed(unread.slice(start), pieces), dialect, line);
}
