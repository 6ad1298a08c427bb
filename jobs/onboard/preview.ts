// Reads a limited number of rows from a data source, and groups the source's files by the split that their names
// suggest.

import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { getOrCreate } from "../../base/collections.ts";
import type { InputError } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import type { ReadOptions } from "../../base/formats/table.ts";
import type { Blob, Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { asReadingError } from "../../stages/instances/members.ts";
import { allColumns, inMember, type OpenTable, openTables, type SourcePart } from "../../stages/instances/tables.ts";
import { matchingNames, SPLIT_NAMES, splitKindOf } from "./field-names.ts";
import type { Row } from "./fields.ts";

export interface Preview {
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  /** False if there are more rows than were read. */
  readonly isWhole: boolean;
  /** The sheet, records path and header row that the reader inferred. The draft states them explicitly. */
  readonly sheet: string | undefined;
  readonly records: string | undefined;
  readonly headerRow: number | undefined;
}

const MAX_ROWS = 50_000;
const MAX_CHARACTERS = 100_000_000;

/** The limits apply to each split separately, because the test rows often come last. */
export const readPreview = (
  tables: readonly OpenTable[],
  splitField: string | undefined,
): Effect.Effect<Preview, InputError | ReadError> =>
  Effect.gen(function* () {
    const columns = allColumns(tables);
    const marker = splitField === undefined ? matchingNames(columns, SPLIT_NAMES)[0] : findColumn(splitField, columns);
    const usedBySplit = new Map<string, { rows: number; characters: number }>();
    const rows: Row[] = [];
    let isWhole = true;
    const read = async ({ table }: OpenTable): Promise<void> => {
      const own = columns.map((column) => findColumn(column, table.columns) ?? column);
      for await (const { fields } of table.rows) {
        const cells = Object.fromEntries(columns.map((column, index) => [column, fields[own[index] ?? ""] ?? ""]));
        const split = (marker !== undefined && splitKindOf(cells[marker] ?? "")) || "";
        const used = getOrCreate(usedBySplit, split, () => ({ rows: 0, characters: 0 }));
        const isFull = used.rows >= MAX_ROWS || used.characters >= MAX_CHARACTERS;
        isWhole &&= !isFull;
        if (isFull && marker === undefined) return;
        if (isFull) continue;
        rows.push(cells);
        used.rows++;
        for (const cell of Object.values(cells)) used.characters += cell.length;
      }
    };
    for (const open of tables)
      yield* Effect.mapError(
        attempt(() => read(open), asReadingError),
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

export interface SourceFiles {
  readonly tables: readonly OpenTable[];
  /**
   * Empty unless the files' names suggest several splits. If only training files are named, the others are the test
   * split.
   */
  readonly splits: readonly FileSplit[];
  /** Data files whose names suggest no split, when the names of other files do. */
  readonly withoutSplit: readonly string[];
  /** The names of the files that hold no rows, such as images. */
  readonly others: readonly string[];
}

export const sourceFilesOf = (
  part: SourcePart,
  blob: Blob,
  reading: ReadOptions,
): Effect.Effect<SourceFiles, InputError | ReadError, Blobs> =>
  Effect.map(openTables(part, blob, reading), ({ tables, others }) => {
    const fromNames = tables.map(({ member }) => splitKindOf(member.split("/").at(-1) ?? "") ?? splitKindOf(member));
    const kinds =
      fromNames.every((kind) => (kind ?? "train") === "train") && fromNames.includes("train")
        ? fromNames.map((kind) => kind ?? "test")
        : fromNames;
    const named = [...new Set(kinds.filter((kind) => kind !== undefined))];
    const splits = named.map((split) => ({ split, tables: tables.filter((_, index) => kinds[index] === split) }));
    const withoutSplit = tables.filter((_, index) => kinds[index] === undefined).map(({ member }) => member);
    return named.length > 1
      ? { tables, others, splits, withoutSplit }
      : { tables, others, splits: [], withoutSplit: [] };
  });
