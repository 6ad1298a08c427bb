// Finds a CSV file's separator and header row from its first lines. Libraries detect a separator on the assumption that
// the header comes first, but people often put a title above it.
import { countNamed } from "./columns.ts";
import { csvRows } from "./csv-rows.ts";
import { bestHeaderMatch, countFilled, hintsFrom, MAX_TITLE_ROWS, type RawRow, ROWS_SAMPLED } from "./header.ts";
import type { ReadOptions } from "./table.ts";

interface Layout {
  readonly delimiter: string;
  readonly header: RawRow;
}

const DELIMITERS = [",", ";", "\t", "|"];

const firstRows = async (text: () => Iterable<string>, delimiter: string, fromLine: number): Promise<RawRow[]> => {
  const rows: RawRow[] = [];
  for await (const row of csvRows(text, { delimiter, lenient: true })) {
    if (row.line >= fromLine && countFilled(row) > 0 && rows.push(row) === ROWS_SAMPLED) break;
  }
  return rows;
};

/** Excel may start a file with a line such as "sep=;" to name its separator. */
const isSepLine = ({ cells }: RawRow): boolean => /^sep=.?$/i.test(cells[0] ?? "");

/** Returns `undefined` for a file with no cells. */
export const layoutOf = async (
  text: () => Iterable<string>,
  { format, headerRow, expected }: ReadOptions,
): Promise<Layout | undefined> => {
  const hints = hintsFrom(expected);
  const mayBeHeader = ({ line }: RawRow, index: number): boolean =>
    headerRow === undefined ? index < MAX_TITLE_ROWS : line === headerRow;
  const samples: { delimiter: string; rows: RawRow[] }[] = [];
  const named: (Layout & { count: number })[] = [];
  for (const delimiter of format === "tsv" ? ["\t"] : DELIMITERS) {
    const sample = await firstRows(text, delimiter, headerRow ?? 1);
    const rows = sample.filter((row, index) => index > 0 || !isSepLine(row));
    const header = bestHeaderMatch(rows.filter(mayBeHeader), hints);
    if (header) named.push({ delimiter, header, count: countNamed(hints, header.cells) });
    if (named.at(-1)?.count === hints.length) break;
    samples.push({ delimiter, rows });
  }
  const [best] = named.sort((a, b) => b.count - a.count);
  if (best) return best;
  const { delimiter: firstDelimiter = ",", rows: firstSample = [] } = samples[0] ?? {};
  const first = firstSample.find(mayBeHeader);
  // If the first separator gives a regular table under a plain name, keep it. Otherwise a single column of notes that
  // hold semicolons could be taken for a title above a table.
  if (
    first &&
    /^\w+$/.test(first.cells.at(-1) ?? "") &&
    firstSample.every(({ cells }) => cells.length === first.cells.length)
  ) {
    return { delimiter: firstDelimiter, header: first };
  }
  // No expected column was found. Take the earliest row with several names that is as wide as most rows below it.
  const tables = samples.flatMap(({ delimiter, rows }) => {
    const header = rows.filter(mayBeHeader).find((row, index) => {
      const alike = rows.slice(index + 1).filter(({ cells }) => cells.length === row.cells.length);
      return countFilled(row) > 1 && 2 * alike.length >= rows.length - index - 1;
    });
    return header ? [{ delimiter, header }] : [];
  });
  const [table] = tables.sort((a, b) => a.header.line - b.header.line || countFilled(b.header) - countFilled(a.header));
  return table ?? (first && { delimiter: firstDelimiter, header: first });
};
