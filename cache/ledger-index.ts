// The ledger's tables in the index. They say where each entry is in the segments, and which of two entries under one
// key came first. The `replies` table holds entries of every kind.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import { newerFormat } from "../base/versioned.ts";
import { Warnings } from "../base/warnings.ts";
import { counted } from "../base/wording.ts";
import { freshStats, linkIfAbsent, writeDurably } from "./durable-file.ts";
import { indexError, ledgerReadError, type StoreError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import { originOf, type Scan, SEGMENT_FORMAT, SEGMENT_SUFFIX, scan, writerOf } from "./segment.ts";
import { Index, type SqlIndex } from "./sqlite-index.ts";
import { Writer } from "./writer.ts";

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
    for (const { key, start, length, at } of found.entries) {
      index.run(
        "INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?)",
        key,
        segment,
        start,
        length,
        arrived ?? at,
        at,
      );
    }
    index.run("REPLACE INTO segments VALUES (?, ?)", segment, found.end);
  });

/**
 * When a segment from another store first came here. It is kept in a file, so that the same reply wins in every index,
 * including a rebuilt one.
 */
const arrivalTimeIn = (path: string, now: () => number): number => {
  if (!existsSync(path)) writeDurably(path, `${now()}\n`, linkIfAbsent);
  return Number(readFileSync(path, "utf8")) || now();
};

/**
 * Makes an effect that indexes whatever the segments hold and the index lacks, which is everything if the index is new.
 * A segment whose writer has ended can't grow, so it is checked only once.
 */
export const makeRefresh: Effect.Effect<
  Effect.Effect<void, InputError | StoreError>,
  never,
  StoreFolder | Index | Writer | Warnings
> = Effect.map(Effect.all([StoreFolder, Index, Writer, Warnings]), ([folder, index, writer, notes]) => {
  const closed = new Set<string>();

  /** Gives false, and indexes nothing, if the segment is from another store and `arrival` is "wait". */
  const indexSegment = (
    name: string,
    arrival: (() => number) | "wait",
  ): Effect.Effect<boolean, InputError | StoreError> =>
    Effect.gen(function* () {
      const path = join(folder.ledger, name);
      const size = yield* attempt(() => Number(freshStats(path).size), ledgerReadError);
      const row = yield* attempt(
        () => index.one<{ indexed: number }>("SELECT * FROM segments WHERE name = ?", name),
        indexError,
      );
      const done = row?.indexed ?? 0;
      if (size === done) return true;
      const origin = yield* attempt(() => originOf(path), ledgerReadError);
      if (origin && origin.format > SEGMENT_FORMAT) return yield* newerFormat(path, origin.format);
      let arrived: number | undefined;
      if (origin !== undefined && origin.store !== folder.id) {
        if (arrival === "wait") return false;
        arrived = yield* attempt(() => arrivalTimeIn(join(folder.arrivals, name), arrival), ledgerReadError);
      }
      const isGrowing = (): boolean => writer.isAlive(writerOf(name));
      const found = yield* attempt(() => scan(path, size < done ? 0 : done, isGrowing), ledgerReadError);
      yield* attempt(() => addToIndex(index, name, found, arrived), indexError);
      if (found.damaged > 0)
        yield* notes.warn(`Ledger segment ${name} has ${counted(found.damaged, "damaged line")}; the rest is used.`);
      return true;
    });

  return Effect.gen(function* () {
    // Segments are listed before writers. A writer's folder exists before its segment does, so the writer of a listed
    // segment is missing from the second list only if it has ended.
    const [listed, writers] = yield* attempt(
      () => [readdirSync(folder.ledger), readdirSync(folder.writers)] as const,
      ledgerReadError,
    );
    const names = listed.filter((name) => name.endsWith(SEGMENT_SUFFIX) && !closed.has(name));
    const copiedIn = yield* Effect.filter(names, (name) => indexSegment(name, "wait"), { negate: true });
    const seenBefore = (name: string): boolean => existsSync(join(folder.arrivals, name));
    const now = yield* Clock.currentTimeMillis;
    let stamp: number | undefined;
    // A new segment must arrive after every entry that is already here, even if this host's clock is behind.
    const newArrivalTime = (): number => {
      stamp ??= Math.max(now, (index.one<{ last: number }>("SELECT MAX(arrived) AS last FROM replies")?.last ?? 0) + 1);
      return stamp;
    };
    for (const name of copiedIn.filter(seenBefore)) yield* indexSegment(name, () => now);
    for (const name of copiedIn) yield* indexSegment(name, newArrivalTime);
    for (const name of names) if (!writers.includes(writerOf(name))) closed.add(name);
  });
});
