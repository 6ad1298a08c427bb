// The ledger's tables in the index. They say where each entry is in the segments, and which of two entries under one
// key came first. The `replies` table holds entries of every kind. These functions throw.
import type { Scan } from "./segment.ts";
import { addRowChecksum, type SqlIndex } from "./sqlite-index.ts";

export interface Location {
  readonly segment: string;
  readonly start: number;
  readonly length: number;
}

const LOCATIONS = "SELECT segment, start, length FROM replies WHERE key = ?";

/**
 * Gives the first to arrive first. Nearly every key has one entry or none, and sorting costs more than the look-up, so
 * it sorts only when there are several.
 */
export const locationsOf = (index: SqlIndex, key: string): Location[] => {
  const found = index.all<Location>(LOCATIONS, key);
  return found.length < 2 ? found : index.all(`${LOCATIONS} ORDER BY arrived, at, segment, start`, key);
};

/** The number of indexed entries, of any kind, in each segment. */
export const entriesBySegment = (index: SqlIndex): Map<string, number> =>
  new Map(
    index
      .all<{ segment: string; count: number }>("SELECT segment, COUNT(*) AS count FROM replies GROUP BY segment")
      .map(({ segment, count }) => [segment, count]),
  );

/**
 * `arrived` is the time at which a segment from another store came here. An entry that was written here arrived at its
 * own time.
 */
export const addToIndex = (index: SqlIndex, segment: string, found: Omit<Scan, "damaged">, arrived?: number): void =>
  index.transaction(() => {
    const before = index.one<{ checksum: number }>("SELECT checksum FROM segment_checks WHERE name = ?", segment);
    // Rows that the first release added have no checksum. The segment stays without one until it is indexed again.
    const isUnchecked =
      typeof before?.checksum !== "number" && index.one("SELECT 1 FROM segments WHERE name = ?", segment) !== undefined;
    let checksum = Number(before?.checksum ?? 0);
    for (const { key, start, length, at } of found.entries) {
      const row = [key, segment, start, length, arrived ?? at, at];
      if (index.run("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?)", ...row) === 1)
        checksum = addRowChecksum(checksum, ...row);
    }
    index.run("REPLACE INTO segments VALUES (?, ?)", segment, found.end);
    if (isUnchecked) return;
    index.run(
      `INSERT INTO segment_checks (name, indexed, checksum) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET indexed = excluded.indexed, checksum = excluded.checksum`,
      segment,
      found.end,
      checksum,
    );
  });

/** Removes a segment from the index, and gives the number of entries that it had there. */
export const forgetSegment = (index: SqlIndex, segment: string): number => {
  for (const table of ["segments", "segment_checks"]) index.run(`DELETE FROM ${table} WHERE name = ?`, segment);
  return index.run("DELETE FROM replies WHERE segment = ?", segment);
};

export const lastArrival = (index: SqlIndex): number =>
  index.one<{ last: number | null }>("SELECT MAX(arrived) AS last FROM replies")?.last ?? 0;

/** The signature of a segment whose file is missing. Its rows stay, so that the loss can be reported. */
export const GONE = "gone";

export interface SegmentState {
  /** How many of its bytes are indexed. */
  readonly indexed: number;
  /** The file's size, times and inode when it was last seen. */
  readonly signature: string | null;
}

export const indexedSegments = (index: SqlIndex): Map<string, SegmentState> =>
  new Map(
    index
      .all<SegmentState & { name: string }>(
        "SELECT name, segments.indexed, signature FROM segments LEFT JOIN segment_checks USING (name)",
      )
      .map((row) => [String(row.name), row]),
  );

const HAS_RIVAL = `
  SELECT 1 FROM replies AS own JOIN replies AS rival ON rival.key = own.key AND rival.rowid != own.rowid
  WHERE own.segment = ? LIMIT 1`;

/**
 * A new signature means that the file was lost, damaged or restored. If another entry answers one of its requests, a
 * different one of the two may win from here on, so that is recorded as a conflict.
 */
export const recordSignature = (index: SqlIndex, segment: string, signature: string): void => {
  const before = index.one<SegmentState>("SELECT signature FROM segment_checks WHERE name = ?", segment)?.signature;
  if (before === signature) return;
  if ((before || signature === GONE) && index.one(HAS_RIVAL, segment))
    index.run("INSERT INTO upsets VALUES (hex(randomblob(16)), ?)", segment);
  index.run(
    "INSERT INTO segment_checks (name, signature) VALUES (?, ?) ON CONFLICT DO UPDATE SET signature = excluded.signature",
    segment,
    signature,
  );
};

/** It is one statement, so that it sees one state of an index that other commands are adding to. */
const UNSOUND_SEGMENTS = `
  SELECT name, checks.checksum IS NOT NULL AS isDamaged
  FROM segments
  FULL JOIN (
    SELECT segment AS name, sum_of_checksums(key, segment, start, length, arrived, at) AS checksum
    FROM replies NOT INDEXED GROUP BY segment
  ) AS found USING (name)
  LEFT JOIN segment_checks AS checks USING (name)
  WHERE checks.checksum IS NOT COALESCE(found.checksum, 0) OR checks.indexed IS NOT segments.indexed`;

/** The segments whose rows are damaged, or have no checksum because the first release indexed them. */
export const unsoundSegments = (index: SqlIndex): { readonly name: string; readonly isDamaged: boolean }[] => {
  index.checkIntegrity();
  return index
    .all<{ name: string; isDamaged: number }>(UNSOUND_SEGMENTS)
    .map(({ name, isDamaged }) => ({ name: String(name), isDamaged: isDamaged === 1 }));
};
