// Where each reply stands in the segments, and which of two replies to one request came first.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/input-error.ts";
import { Notes } from "../base/notes.ts";
import { newerFormat } from "../base/versioned.ts";
import { counted } from "../base/wording.ts";
import { freshStats, nameOnce, writeDurably } from "./durable-file.ts";
import { indexError, ledgerReadError, type StoreError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import { originOf, type Scan, SEGMENT_FORMAT, SEGMENT_SUFFIX, scan, writerOf } from "./segment.ts";
import { Index, type Sql } from "./sqlite-index.ts";
import { Writer } from "./writer.ts";

export interface Location {
  readonly segment: string;
  readonly start: number;
  readonly length: number;
}

const LOCATIONS = "SELECT segment, start, length FROM replies WHERE key = ?";

/** Nearly every request has one reply or none, and setting up the sort costs more than finding it. */
export const locationsOf = (index: Sql, key: string): Location[] => {
  const found = index.all<Location>(LOCATIONS, key);
  return found.length < 2 ? found : index.all(`${LOCATIONS} ORDER BY arrived, at, segment, start`, key);
};

export const repliesBySegment = (index: Sql): Map<string, number> =>
  new Map(
    index
      .all<{ segment: string; count: number }>("SELECT segment, COUNT(*) AS count FROM replies GROUP BY segment")
      .map(({ segment, count }) => [segment, count]),
  );

/** `arrived` is for a segment that was written elsewhere. One written here arrives reply by reply. */
export const addToIndex = (index: Sql, segment: string, found: Omit<Scan, "damaged">, arrived?: number): void =>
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

/** Kept in a file, so that the same reply wins in every index, and after one is rebuilt. */
const arrivalIn = (path: string, now: () => number): number => {
  if (!existsSync(path)) writeDurably(path, `${now()}\n`, nameOnce);
  return Number(readFileSync(path, "utf8")) || now();
};

/**
 * Makes an effect that indexes whatever the segments hold and the index lacks: all of it, if the index is new.
 * It looks only once at a segment whose writer has ended.
 */
export const catchingUp: Effect.Effect<
  Effect.Effect<void, InputError | StoreError>,
  never,
  StoreFolder | Index | Writer | Notes
> = Effect.map(Effect.all([StoreFolder, Index, Writer, Notes]), ([folder, index, writer, notes]) => {
  const closed = new Set<string>();

  const takeIn = (name: string, arrival: (() => number) | "wait"): Effect.Effect<boolean, InputError | StoreError> =>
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
        arrived = yield* attempt(() => arrivalIn(join(folder.arrivals, name), arrival), ledgerReadError);
      }
      const isGrowing = (): boolean => writer.isAlive(writerOf(name));
      const found = yield* attempt(() => scan(path, size < done ? 0 : done, isGrowing), ledgerReadError);
      yield* attempt(() => addToIndex(index, name, found, arrived), indexError);
      if (found.damaged > 0)
        yield* notes.warn(`Ledger segment ${name} has ${counted(found.damaged, "damaged line")}; the rest is used.`);
      return true;
    });

  return Effect.gen(function* () {
    // In this order: a segment is made while its writer is listed.
    const [listed, writers] = yield* attempt(
      () => [readdirSync(folder.ledger), readdirSync(folder.writers)] as const,
      ledgerReadError,
    );
    const names = listed.filter((name) => name.endsWith(SEGMENT_SUFFIX) && !closed.has(name));
    const copiedIn = yield* Effect.filter(names, (name) => takeIn(name, "wait"), { negate: true });
    const seenBefore = (name: string): boolean => existsSync(join(folder.arrivals, name));
    const now = yield* Clock.currentTimeMillis;
    let stamp: number | undefined;
    // Later than every reply that is here, even if this host's clock is behind.
    const afterAll = (): number => {
      stamp ??= Math.max(now, (index.one<{ last: number }>("SELECT MAX(arrived) AS last FROM replies")?.last ?? 0) + 1);
      return stamp;
    };
    for (const name of copiedIn.filter(seenBefore)) yield* takeIn(name, () => now);
    for (const name of copiedIn) yield* takeIn(name, afterAll);
    for (const name of names) if (!writers.includes(writerOf(name))) closed.add(name);
  });
});
