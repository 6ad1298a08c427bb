// Reads a limited number of rows from a data source, and groups the source's files by the split that their names
// suggest.
import * as Effect from "effect/Effect";
import { findColumn } from "../../base/formats/columns.ts";
import type { Reading } from "../../base/formats/table.ts";
import type { InputError } from "../../base/input-error.ts";
import { getOrMake } from "../../base/memo.ts";
import type { Blob, Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { asReadingError } from "../../stages/instances/members.ts";
import { allColumns, inMember, type OpenTable, openTables, type Part } from "../../stages/instances/tables.ts";
import { ranked, SPLIT_NAMES, splitKindOf } from "./field-names.ts";
import type { Cells } from "./fields.ts";

export interface Look {
  readonly columns: readonly string[];
  readonly rows: readonly Cells[];
  /** False if there are more rows than were read. */
  readonly isWhole: boolean;
  /** The sheet, records path and header row that the reader inferred. The draft states them explicitly. */
  readonly sheet: string | undefined;
  readonly records: string | undefined;
  readonly headerRow: number | undefined;
}

const MOST_ROWS = 50_000;
const MOST_CHARACTERS = 100_000_000;

/** The limits apply to each split separately, because the test rows often come last. */
export const lookAt = (
  tables: readonly OpenTable[],
  splitField: string | undefined,
): Effect.Effect<Look, InputError | ReadError> =>
  Effect.gen(function* () {
    const columns = allColumns(tables);
    const marker = splitField === undefined ? ranked(columns, SPLIT_NAMES)[0] : findColumn(splitField, columns);
    const shares = new Map<string, { rows: number; characters: number }>();
    const rows: Cells[] = [];
    let isWhole = true;
    const read = async ({ table }: OpenTable): Promise<void> => {
      const own = columns.map((column) => findColumn(column, table.columns) ?? column);
      for await (const { fields } of table.rows) {
        const cells = Object.fromEntries(columns.map((column, index) => [column, fields[own[index] ?? ""] ?? ""]));
        const split = (marker !== undefined && splitKindOf(cells[marker] ?? "")) || "";
        const share = getOrMake(shares, split, () => ({ rows: 0, characters: 0 }));
        const isFull = share.rows >= MOST_ROWS || share.characters >= MOST_CHARACTERS;
        isWhole &&= !isFull;
        if (isFull && marker === undefined) return;
        if (isFull) continue;
        rows.push(cells);
        share.rows++;
        for (const cell of Object.values(cells)) share.characters += cell.length;
      }
    };
    for (const open of tables)
      yield* Effect.mapError(
        Effect.tryPromise({ try: () => read(open), catch: asReadingError }),
        inMember(open.part, open.member),
      );
    const [only] = tables.length === 1 ? tables : [];
    const headerLine = only?.table.headerLine ?? 1;
    return {
      columns,
      rows,
      isWhole,
      sheet: only?.table.sheet,
      records: only?.table.records,
      headerRow: headerLine > 1 ? headerLine : undefined,
    };
  });

export interface FileSplit {
  readonly split: string;
  readonly tables: readonly OpenTable[];
}

export interface Contents {
  readonly tables: readonly OpenTable[];
  /**
   * Empty unless the files' names suggest several splits. If only training files are named, the others are the test
   * split.
   */
  readonly splits: readonly FileSplit[];
  /** Data files whose names suggest no split, when the names of other files do. */
  readonly unplaced: readonly string[];
  /** The names of the files that hold no rows, such as images. */
  readonly others: readonly string[];
}

export const contentsOf = (
  part: Part,
  blob: Blob,
  reading: Reading,
): Effect.Effect<Contents, InputError | ReadError, Blobs> =>
  Effect.map(openTables(part, blob, reading), ({ tables, others }) => {
    const told = tables.map(({ member }) => splitKindOf(member.split("/").at(-1) ?? "") ?? splitKindOf(member));
    const kinds =
      told.every((kind) => (kind ?? "train") === "train") && told.includes("train")
        ? told.map((kind) => kind ?? "test")
        : told;
    const named = [...new Set(kinds.filter((kind) => kind !== undefined))];
    const splits = named.map((split) => ({ split, tables: tables.filter((_, index) => kinds[index] === split) }));
    const unplaced = tables.filter((_, index) => kinds[index] === undefined).map(({ member }) => member);
    return named.length > 1 ? { tables, others, splits, unplaced } : { tables, others, splits: [], unplaced: [] };
  });
