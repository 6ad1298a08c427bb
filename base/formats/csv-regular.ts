// Splits a row whose quotes are all as RFC 4180 has them. It searches where csv-parse steps, so it is ten times as fast.

export interface Dialect {
  readonly delimiter: string;
  /** Separators are followed by spaces that are no part of the cells. */
  readonly padded?: boolean;
  /** For trying a separator: passes over broken rows, which the real reading will report. */
  readonly lenient?: boolean;
}

export const lineBreaksIn = (cell: string): number => cell.match(/\r\n?|\n/g)?.length ?? 0;

interface Split {
  readonly cells: string[];
  readonly lines: number;
  /** Where the next row starts. */
  readonly end: number;
}

const closingQuote = (text: string, opening: number): number => {
  let at = text.indexOf('"', opening + 1);
  while (at !== -1 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
};

/** A row is "unfinished" until its line break has come. */
export const splitterFor = (
  delimiter: string,
): ((text: string, start: number) => Split | "unfinished" | "irregular") => {
  const cellEnd = new RegExp(`[${delimiter}\\r\\n]`, "g");
  return (text: string, start: number): Split | "unfinished" | "irregular" => {
    const cells: string[] = [];
    for (let at = start, lines = 1; ; at++) {
      if (text[at] === '"') {
        const closing = closingQuote(text, at);
        if (closing === -1) return "unfinished";
        const cell = text.slice(at + 1, closing);
        cells.push(cell.replaceAll('""', '"'));
        lines += lineBreaksIn(cell);
        at = closing + 1;
      } else {
        cellEnd.lastIndex = at;
        if (!cellEnd.test(text)) return "unfinished";
        cells.push(text.slice(at, cellEnd.lastIndex - 1));
        at = cellEnd.lastIndex - 1;
      }
      if (text[at] === delimiter) continue;
      if (text[at] === "\n") return { cells, lines, end: at + 1 };
      if (at === text.length || (text[at] === "\r" && at + 1 === text.length)) return "unfinished";
      return text[at] === "\r" ? { cells, lines, end: at + (text[at + 1] === "\n" ? 2 : 1) } : "irregular";
    }
  };
};
