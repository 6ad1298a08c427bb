// Keeps the ledger's index true to the segments, which other hosts append to, and users copy in, lose and restore.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { attempt, inputErrorOr } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import { signatureOf } from "../base/file-reading.ts";
import { newerFormat } from "../base/versioned.ts";
import { Warnings } from "../base/warnings.ts";
import { counted } from "../base/wording.ts";
import { arrivalOf, hasArrived } from "./arrivals.ts";
import { freshStats } from "./durable-file.ts";
import { indexError, ledgerReadError, type StoreError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import {
  addToIndex,
  forgetSegment,
  GONE,
  indexedSegments,
  lastArrival,
  recordSignature,
  type SegmentState,
  unsoundSegments,
} from "./ledger-index.ts";
import { originOf, SEGMENT_FORMAT, SEGMENT_SUFFIX, scan, writerOf } from "./segment.ts";
import { Index } from "./sqlite-index.ts";
import { Writer } from "./writer.ts";

type Step<A> = Effect.Effect<A, InputError | StoreError>;

/** What the index must catch up on in one segment. */
interface Change {
  readonly name: string;
  /** The offset to scan from, or undefined if the segment has nothing new. */
  readonly from: number | undefined;
  /** The signature to record, if that has changed. A segment has none while its writer may still append to it. */
  readonly signature: string | undefined;
}

interface LedgerRefresh {
  /** Indexes whatever the segments hold and the index lacks, which is everything if the index is new. */
  readonly refresh: Step<void>;
  /**
   * Checks every row, once for each command, since a damaged one would hide a reply that was paid for. It indexes again each segment whose rows
   * can't be trusted, and gives the names of those whose rows were damaged.
   */
  readonly repair: Step<string[]>;
}

export const lostReplies = (segment: string): string => `Ledger segment ${segment} has lost replies that it once held.`;

export const ledgerRefresh: Effect.Effect<LedgerRefresh, never, StoreFolder | Index | Writer | Warnings> = Effect.gen(
  function* () {
    const [folder, index, writer, notes] = yield* Effect.all([StoreFolder, Index, Writer, Warnings]);
    /** A segment whose writer has ended can't grow, so one command checks it only once. */
    const closed = new Set<string>();
    const inLedger = <A>(action: () => A): Step<Awaited<A>> => attempt(action, inputErrorOr(ledgerReadError));
    const listSegments = (): string[] => readdirSync(folder.ledger).filter((name) => name.endsWith(SEGMENT_SUFFIX));

    /** Gives undefined for a segment that was written here. One with a damaged header may be known from its arrival. */
    const arrivalTime = (name: string, now: () => number): number | undefined => {
      const path = join(folder.ledger, name);
      const origin = originOf(path);
      if (origin && origin.format > SEGMENT_FORMAT) throw newerFormat(path, origin.format);
      const isCopiedIn = origin === undefined ? hasArrived(folder, name) : origin.store !== folder.id;
      return isCopiedIn ? arrivalOf(folder, name, now) : undefined;
    };

    const scanFrom = (name: string, from: number): ReturnType<typeof scan> =>
      scan(join(folder.ledger, name), from, () => writer.isAlive(writerOf(name)));

    const changeIn = (name: string, known: SegmentState | undefined, isClosed: boolean): Change => {
      const path = join(folder.ledger, name);
      const stats = folder.isShared ? freshStats(path) : statSync(path, { bigint: true });
      const [size, indexed, before] = [Number(stats.size), Number(known?.indexed ?? 0), known?.signature ?? undefined];
      const now = signatureOf(stats);
      const isReplaced = before !== undefined && before !== now;
      const from = isReplaced || !(indexed >= 0 && indexed <= size) ? 0 : indexed;
      return { name, from: from === size ? undefined : from, signature: isClosed && before !== now ? now : undefined };
    };

    const apply = ({ name, from, signature }: Change, now: () => number): Step<void> =>
      Effect.gen(function* () {
        const arrived = from === undefined ? undefined : yield* inLedger(() => arrivalTime(name, now));
        const found = from === undefined ? undefined : yield* inLedger(() => scanFrom(name, from));
        yield* attempt(
          () =>
            index.transaction(() => {
              if (found) addToIndex(index, name, found, arrived);
              if (signature) recordSignature(index, name, signature);
            }),
          indexError,
        );
        if (found?.damaged)
          yield* notes.warn(`Ledger segment ${name} has ${counted(found.damaged, "damaged line")}; the rest is used.`);
      });

    /**
     * Gives the number of entries that the segment has lost. One transaction replaces the rows, so that no other command
     * finds a reply missing meanwhile.
     */
    const indexAgain = (name: string, now: number): number =>
      index.transaction(() => {
        closed.delete(name);
        const before = forgetSegment(index, name);
        if (!existsSync(join(folder.ledger, name))) return before;
        const [found, arrived] = [scanFrom(name, 0), arrivalTime(name, () => now)];
        addToIndex(index, name, found, arrived);
        return before - found.entries.length;
      });

    const repair = yield* Effect.cached(
      Effect.gen(function* () {
        const now = yield* Clock.currentTimeMillis;
        const unsound = yield* attempt(() => unsoundSegments(index), indexError);
        for (const { name } of unsound)
          if ((yield* attempt(() => indexAgain(name, now), inputErrorOr(indexError))) > 0)
            yield* notes.warn(lostReplies(name));
        return unsound.filter(({ isDamaged }) => isDamaged).map(({ name }) => name);
      }).pipe(Effect.uninterruptible),
    );

    const refresh = Effect.gen(function* () {
      // The index is read first, so a segment that it has and the folder lacks is really gone. A writer's folder exists
      // before its segment does, so the writer of a listed segment is missing from the last list only if it has ended.
      const known = yield* attempt(() => indexedSegments(index), indexError);
      const [listed, writers] = yield* inLedger(() => [new Set(listSegments()), readdirSync(folder.writers)] as const);
      const isClosed = (name: string): boolean => !writers.includes(writerOf(name)) || !writer.isAlive(writerOf(name));
      const names = [...listed].filter((name) => !closed.has(name));
      const changes = yield* inLedger(() =>
        names
          .map((name) => changeIn(name, known.get(name), isClosed(name)))
          .filter(({ from, signature }) => from !== undefined || signature !== undefined),
      );
      for (const [name, { signature }] of known)
        if (!listed.has(name) && signature !== GONE) changes.push({ name, from: undefined, signature: GONE });

      const isNewcomer = ({ name, from }: Change): boolean =>
        from !== undefined && originOf(join(folder.ledger, name))?.store !== folder.id && !hasArrived(folder, name);
      const newcomers = new Set(yield* inLedger(() => changes.filter(isNewcomer)));
      const now = yield* Clock.currentTimeMillis;
      for (const change of changes) if (!newcomers.has(change)) yield* apply(change, () => now);
      if (newcomers.size > 0) {
        // A new segment must arrive after every entry that is already here, even if this host's clock is behind.
        yield* repair;
        const stamp = Math.max(now, (yield* attempt(() => lastArrival(index), indexError)) + 1);
        for (const change of newcomers) yield* apply(change, () => stamp);
      }
      for (const name of names) if (!writers.includes(writerOf(name))) closed.add(name);
    });

    return { refresh, repair };
  },
);
