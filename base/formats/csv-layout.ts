// Finds a CSV file's separator and header row from its first lines.
import { countNamed } from "./columns.ts";
import { csvRows } from "./csv-rows.ts";
import { filled, hintsFrom, MOST_TITLE_ROWS, namingMost, ROWS_SAMPLED, type Row } from "./header.ts";
import type { Reading } from "./table.ts";

interface Layout {
  readonly delimiter: string;
  readonly header: Row;
}

const DELIMITERS = [",", ";", "\t", "|"];

const firstRows = async (text: Iterable<string>, delimiter: string, fromLine: number): Promise<Row[]> => {
  const rows: Row[] = [];
  for await (const row of csvRows(text, { delimiter, lenient: true })) {
    if (row.line >= fromLine && filled(row) > 0 && rows.push(row) === ROWS_SAMPLED) break;
  }
  return rows;
};

/** Excel's "sep=;" line. */
const isSepLine = ({ cells }: Row): boolean => /^sep=.?$/i.test(cells[0] ?? "");

/** `undefined` for a file with no cells. */
export const layoutOf = async (
  text: () => Iterable<string>,
  { format, headerRow, expected }: Reading,
): Promise<Layout | undefined> => {
  const hints = hintsFrom(expected);
  const mayBeHeader = ({ line }: Row, index: number): boolean =>
    headerRow === undefined ? index < MOST_TITLE_ROWS : line === headerRow;
  const readings: { delimiter: string; rows: Row[] }[] = [];
  const named: (Layout & { count: number })[] = [];
  for (const delimiter of format === "tsv" ? ["\t"] : DELIMITERS) {
    const sample = await firstRows(text(), delimiter, headerRow ?? 1);
    const rows = sample.filter((row, index) => index > 0 || !isSepLine(row));
    const header = namingMost(rows.filter(mayBeHeader), hints);
    if (header) named.push({ delimiter, header, count: countNamed(hints, header.cells) });
    if (named.at(-1)?.count === hints.length) break;
    readings.push({ delimiter, rows });
  }
  const [best] = named.sort((a, b) => b.count - a.count);
  if (best) return best;
  const { delimiter: usual = ",", rows: plain = [] } = readings[0] ?? {};
  const first = plain.find(mayBeHeader);
  // One column of notes can look like a title above a table of semicolons.
  if (
    first &&
    /^\w+$/.test(first.cells.at(-1) ?? "") &&
    plain.every(({ cells }) => cells.length === first.cells.length)
  ) {
    return { delimiter: usual, header: first };
  }
  // With no column to go by, take the earliest row of several names that most rows below match in width.
  const tables = readings.flatMap(({ delimiter, rows }) => {
    const header = rows.filter(mayBeHeader).find((row, index) => {
      const alike = rows.slice(index + 1).filter(({ cells }) => cells.length === row.cells.length);
      return filled(row) > 1 && 2 * alike.length >= rows.length - index - 1;
    });
    return header ? [{ delimiter, header }] : [];
  });
  const [table] = tables.sort((a, b) => a.header.line - b.header.line || filled(b.header) - filled(a.header));
  return table ?? (first && { delimiter: usual, header: first });
};
