// The two tables of the index that map a key to a blob and a note about it. SQLite doesn't notice a changed value, so
// each row has a checksum, and a row that fails it is a miss. These functions throw.
import type { Blob } from "./blobs.ts";
import { checkedText, withChecksum } from "./checksum.ts";
import type { SqlIndex } from "./sqlite-index.ts";

const COLUMNS = { actions: { key: "key", note: "facts" }, files: { key: "path", note: "signature" } } as const;
type Table = keyof typeof COLUMNS;

/** The first release's rows have no checksum. This prefix on the key keeps the two kinds apart in one index. */
const PREFIX = "checked ";

type Row = Blob & { readonly key: string; readonly note: string };

export interface NotedBlob {
  readonly blob: Blob;
  readonly note: string;
}

const selectFrom = (table: Table): string =>
  `SELECT ${COLUMNS[table].key} AS key, digest, bytes, ${COLUMNS[table].note} AS note FROM ${table}`;

const subjectOf = (key: string, { digest, bytes }: Blob): string => JSON.stringify([key, digest, bytes]);

/** Damage can change the type of a value too. */
const noteIn = (key: string, row: Row): string | undefined =>
  typeof row.note === "string" ? checkedText(subjectOf(key, row), row.note) : undefined;

export const findRow = (index: SqlIndex, table: Table, key: string): NotedBlob | undefined => {
  const row = index.one<Row>(`${selectFrom(table)} WHERE ${COLUMNS[table].key} = ?`, PREFIX + key);
  const note = row && noteIn(PREFIX + key, row);
  return row && note !== undefined ? { blob: { digest: row.digest, bytes: row.bytes }, note } : undefined;
};

export const putRow = (index: SqlIndex, table: Table, key: string, { blob, note }: NotedBlob): void => {
  index.run(
    `REPLACE INTO ${table} (${COLUMNS[table].key}, digest, bytes, ${COLUMNS[table].note}) VALUES (?, ?, ?, ?)`,
    PREFIX + key,
    blob.digest,
    blob.bytes,
    withChecksum(subjectOf(PREFIX + key, blob), note),
  );
};

/** Gives the number of rows that it removed. */
export const removeDamagedRows = (index: SqlIndex): number =>
  index.transaction(() => {
    let removed = 0;
    for (const table of ["actions", "files"] as const)
      for (const row of index.all<Row>(selectFrom(table)))
        if (String(row.key).startsWith(PREFIX) && noteIn(row.key, row) === undefined)
          removed += index.run(`DELETE FROM ${table} WHERE ${COLUMNS[table].key} = ?`, row.key);
    return removed;
  });
