// Fills in merged cells. A cell that is merged down several rows is stored only in the first, and is copied to the
// rest.
import { countFilled, isBlank } from "./header.ts";
import { columnOf, type SheetRow } from "./xlsx-rows.ts";
import type { Sheet } from "./xlsx-workbook.ts";
import { textOfPart } from "./xlsx-xml.ts";

export interface Merge {
  readonly column: number;
  readonly top: number;
  readonly bottom: number;
}

export interface FilledRow extends SheetRow {
  /** The merges from which this row took a cell. */
  readonly merges: readonly Merge[];
}

const MERGE_TAG = /<(?:\w+:)?mergeCell\s[^>]*?ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']/g;
const LONGEST_TAG = 500;

/**
 * A sheet lists its merges after its rows, so finding them takes an extra pass. A regular expression makes that pass
 * much faster than an XML parser would.
 */
export const mergesIn = async ({ part }: Sheet): Promise<Merge[]> => {
  const merges: Merge[] = [];
  let unmatched = "";
  for await (const piece of textOfPart(part)) {
    const text = unmatched + piece;
    let end = Math.max(0, text.length - LONGEST_TAG);
    for (const { 0: tag, 1: letters = "", 2: top, 3: bottom, index } of text.matchAll(MERGE_TAG)) {
      if (top !== bottom) merges.push({ column: columnOf(letters), top: Number(top), bottom: Number(bottom) });
      end = Math.max(end, index + tag.length);
    }
    unmatched = text.slice(end);
  }
  return merges;
};

/** A row with no cell of its own stays empty. */
export async function* filledDown(rows: AsyncIterable<SheetRow>, merges: readonly Merge[]): AsyncGenerator<FilledRow> {
  const waiting = merges.toSorted((a, b) => b.top - a.top);
  let active: (Merge & { text: string })[] = [];
  for await (const row of rows) {
    active = active.filter(({ bottom }) => bottom >= row.line);
    const taken = countFilled(row) === 0 ? [] : active.filter(({ column }) => isBlank(row.cells[column] ?? ""));
    const cells = [...row.cells];
    for (const { column, text } of taken) cells[column] = text;
    for (let next = waiting.at(-1); next && next.top <= row.line; next = waiting.at(-1)) {
      const text = next.top === row.line ? (cells[next.column] ?? "") : "";
      if (!isBlank(text)) active.push({ ...next, text });
      waiting.pop();
    }
    yield { ...row, cells: Array.from(cells, (text = "") => text), merges: taken };
  }
}
