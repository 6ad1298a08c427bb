// Splits CSV text into rows of cells, one piece of text at a time.
//
// It is written by hand because neither library serves. csv-parse reads as this does, and a test compares the two, but
// it looks at every byte in turn and is ten times slower on long cells. papaparse misreads files that people write: it
// joins rows after a cell like `"Big" heart` and in a file that mixes CRLF and LF, and it splits a quoted cell after ", ".
import type { RawRow } from "./header.ts";
import { MAX_ROW_LENGTH } from "./limits.ts";

export interface Dialect {
  /** One character. */
  readonly delimiter: string;
  /** Whether each separator is followed by spaces that are not part of the next cell. */
  readonly padded?: boolean;
  /** Set while a separator is only being tried. Bad quotes are then not errors, since the real read reports them. */
  readonly lenient?: boolean;
}

export type CsvFault = "never closed" | "runs on" | "too long";

const countOf = (text: string, mark: string): number => {
  let count = 0;
  for (let at = text.indexOf(mark); at !== -1; at = text.indexOf(mark, at + 1)) count++;
  return count;
};

const lineBreaksIn = (cell: string): number =>
  countOf(cell, "\n") + (cell.includes("\r") ? countOf(cell, "\r") - countOf(cell, "\r\n") : 0);

/** In V8, a slice of a text keeps all of that text in memory. Joining it to another text makes a copy that doesn't. */
const detached = (text: string): string => ` ${text}`.slice(1);

export class CsvParser {
  /** The finished rows. The caller takes them out. */
  readonly rows: RawRow[] = [];
  /** The line on which the unfinished row starts. */
  line = 1;
  private readonly dialect: Dialect;
  private readonly cellEnd: RegExp;
  private state: "before cell" | "quoted" | "unquoted" = "before cell";
  private cell = "";
  private cells: string[] = [];
  private rowLength = 0;
  /** A quote or a carriage return at the end of a piece, whose meaning depends on the next character. */
  private held = "";

  constructor(dialect: Dialect) {
    this.dialect = dialect;
    this.cellEnd = new RegExp(`[\\r\\n${dialect.delimiter}]`, "g");
  }

  write(piece: string): CsvFault | undefined {
    return this.parse(this.held + piece, false);
  }

  end(): CsvFault | undefined {
    const fault = this.parse(this.held, true);
    if (fault) return fault;
    if (this.state === "quoted") return "never closed";
    if (this.state === "unquoted" || this.cells.length > 0) this.endCell(true);
    return undefined;
  }

  private parse(text: string, isLast: boolean): CsvFault | undefined {
    let at = 0;
    while (at < text.length) {
      const [mark, next] = [text.charAt(at), text.charAt(at + 1)];
      if (next === "" && !isLast && mark === (this.state === "quoted" ? '"' : "\r")) break;
      if (this.state === "quoted") {
        if (mark !== '"') at = this.take(text, at, text.indexOf('"', at));
        else if (next === '"') at = this.take(text, at + 1, at + 2);
        else if (this.closeQuote(next)) at++;
        else return "runs on";
      } else if (this.endsCell(mark)) {
        this.endCell(mark !== this.dialect.delimiter);
        at += mark === "\r" && next === "\n" ? 2 : 1;
      } else if (this.state === "unquoted") {
        this.cellEnd.lastIndex = at;
        at = this.take(text, at, this.cellEnd.test(text) ? this.cellEnd.lastIndex - 1 : -1);
      } else if (mark === '"') {
        this.state = "quoted";
        at++;
      } else if (this.dialect.padded && mark.trim() === "") at++;
      else this.state = "unquoted";
      if (this.rowLength > MAX_ROW_LENGTH) return "too long";
    }
    this.held = text.slice(at);
    return undefined;
  }

  private endsCell(mark: string): boolean {
    return mark === this.dialect.delimiter || mark === "\n" || mark === "\r" || mark === "";
  }

  /** Adds text to the cell, and gives the position after it. If `found` is -1, it takes the rest of the text. */
  private take(text: string, from: number, found: number): number {
    const to = found === -1 ? text.length : found;
    this.cell += text.slice(from, to);
    this.rowLength += to - from;
    return to;
  }

  /**
   * If the cell goes on after its closing quote, as in `"Big" heart`, both quotes are part of its text. Gives false if
   * such a cell has several lines: its first quote was then left open, and this one belongs to a later row.
   */
  private closeQuote(next: string): boolean {
    this.state = "unquoted";
    if (this.endsCell(next)) return true;
    this.cell = `"${this.cell}"`;
    return this.dialect.lenient === true || lineBreaksIn(this.cell) === 0;
  }

  private endCell(endsRow: boolean): void {
    this.cells.push(detached(this.cell));
    this.cell = "";
    this.state = "before cell";
    if (!endsRow) return;
    this.rows.push({ line: this.line, cells: this.cells });
    this.line += this.cells.reduce((lines, cell) => lines + lineBreaksIn(cell), 1);
    this.cells = [];
    this.rowLength = 0;
  }
}
