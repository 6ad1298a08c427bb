// The ledger: every reply that was paid for, and other results that are costly to make again. Nothing in it expires or
// is overwritten.
import { join } from "node:path";
import * as Context from "effect/Context";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as FiberId from "effect/FiberId";
import * as Layer from "effect/Layer";
import type { Access } from "../base/access.ts";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import { Warnings } from "../base/warnings.ts";
import type { RequestKey } from "./digest.ts";
import { ledgerReadError, type StoreError, storeError } from "./errors.ts";
import { assertWritable, StoreFolder } from "./folder.ts";
import type { EntryKind, EntryOf, LedgerEntry, ReplyEntry } from "./ledger-entry.ts";
import { addToIndex, type Location, locationsOf } from "./ledger-index.ts";
import { ledgerRefresh, lostReplies } from "./ledger-refresh.ts";
import { reservedSpaceAt } from "./reserved-space.ts";
import { SEGMENT_FORMAT, SEGMENT_SUFFIX } from "./segment.ts";
import { SegmentReader } from "./segment-reader.ts";
import { SegmentWriter } from "./segment-writer.ts";
import { Index } from "./sqlite-index.ts";
import { Writer } from "./writer.ts";

/** The benchmark whose text an entry may quote. It decides who may see the entry, and which purge deletes it. */
export type Owner = { readonly benchmark: string; readonly access: Access | null };

/**
 * How long recording waits. An entry that is "written" already survives a kill, and a look-up of it waits for the
 * index, so the caller can send its next call at once.
 */
type Until = "written" | "indexed";

export type LedgerError = InputError | StoreError;

interface LedgerCore {
  /** Of several entries under one key, gives the one that reached this store first. */
  readonly findEntry: <Kind extends EntryKind>(
    kind: Kind,
    key: RequestKey,
  ) => Effect.Effect<EntryOf<Kind> | undefined, LedgerError>;
  /** Gives every entry of that kind under the key, in the order in which they reached this store. */
  readonly findEntries: <Kind extends EntryKind>(
    kind: Kind,
    key: RequestKey,
  ) => Effect.Effect<EntryOf<Kind>[], LedgerError>;
  readonly recordEntry: (owner: Owner, entry: LedgerEntry, until?: Until) => Effect.Effect<void, StoreError>;
  /** Reserves disk space for the replies in flight. Once a write has failed it fails too, so no more calls are sent. */
  readonly makeRoom: Effect.Effect<void, StoreError>;
  /** Waits until every recorded entry would survive a power cut. */
  readonly flush: Effect.Effect<void, StoreError>;
  /** Indexes the entries that this index lacks: another host's, or those of a process that died before indexing them. */
  readonly refresh: Effect.Effect<void, LedgerError>;
}

/** `findEntry`, `findEntries` and `recordEntry` for replies. They never give an entry of another kind. */
interface ReplyMethods {
  readonly find: (key: RequestKey) => Effect.Effect<ReplyEntry | undefined, LedgerError>;
  readonly findAll: (key: RequestKey) => Effect.Effect<ReplyEntry[], LedgerError>;
  readonly record: (owner: Owner, reply: ReplyEntry, until?: Until) => Effect.Effect<void, StoreError>;
}

export class Ledger extends Context.Tag("Ledger")<Ledger, LedgerCore & ReplyMethods>() {}

/** Code that wraps a ledger replaces its core methods and calls this, so that the wrapping applies to every kind. */
export const withReplyMethods = (core: LedgerCore): Ledger["Type"] => ({
  ...core,
  find: (key) => core.findEntry("reply", key),
  findAll: (key) => core.findEntries("reply", key),
  record: (owner, reply, until) => core.recordEntry(owner, { ...reply, kind: "reply" }, until),
});

export const LedgerLive: Layer.Layer<Ledger, LedgerError, StoreFolder | Index | Writer | Warnings> = Layer.scoped(
  Ledger,
  Effect.gen(function* () {
    const folder = yield* StoreFolder;
    const index = yield* Index;
    const writer = yield* Writer;
    const notes = yield* Warnings;
    const { refresh, repair } = yield* ledgerRefresh;
    // This can't wait for a look-up: a reply that is new to the index may win over one that a cached output used.
    yield* refresh;
    let isCaughtUp = false;
    // The check of every row does wait, so that a rerun with no change stays quick.
    const caughtUp = yield* Effect.cached(
      Effect.uninterruptible(
        Effect.map(Effect.andThen(repair, refresh), () => {
          isCaughtUp = true;
        }),
      ),
    );

    const segments = new Map<string, { readonly name: string; readonly file: SegmentWriter }>();
    const opened: SegmentWriter[] = [];
    const reservedSpace = reservedSpaceAt(writer.scratchFile());
    let [segmentCount, failure]: [number, unknown] = [0, undefined];
    yield* Effect.addFinalizer(() => Effect.promise(() => Promise.allSettled(opened.map((file) => file.close()))));

    const reader = yield* Effect.acquireRelease(
      Effect.sync(() => new SegmentReader(folder.ledger)),
      (open) => Effect.ignore(attempt(() => open.close(), ledgerReadError)),
    );

    /**
     * Entries that are written and not yet indexed. If indexing fails the key stays here, so that a look-up fails
     * instead of reporting the entry as missing.
     */
    const unindexed = new Map<string, Deferred.Deferred<unknown, StoreError>>();

    /** This avoids `Effect.gen` for speed. It runs for every request, and several times for each call. */
    const lookUp = <Kind extends EntryKind, A>(
      kind: Kind,
      key: RequestKey,
      pick: (entries: EntryOf<Kind>[]) => A,
    ): Effect.Effect<A, LedgerError> =>
      Effect.suspend(() => {
        if (!isCaughtUp) return Effect.flatMap(caughtUp, () => lookUp(kind, key, pick));
        const indexed = unindexed.get(key);
        if (indexed) return Effect.flatMap(Deferred.await(indexed), () => lookUp(kind, key, pick));
        const [entries, lost]: [EntryOf<Kind>[], string[]] = [[], []];
        try {
          for (const location of locationsOf(index, key)) {
            const entry = reader.entryAt(location);
            if (entry?.key !== key) lost.push(lostReplies(location.segment));
            else if (entry.kind === kind) entries.push(entry as EntryOf<Kind>);
          }
        } catch (cause) {
          return ledgerReadError(cause);
        }
        return lost.length === 0
          ? Effect.succeed(pick(entries))
          : Effect.as(Effect.forEach(lost, notes.warn), pick(entries));
      });

    const findEntries: LedgerCore["findEntries"] = (kind, key) => lookUp(kind, key, (entries) => entries);

    const findEntry: LedgerCore["findEntry"] = (kind, key) => lookUp(kind, key, (entries) => entries[0]);

    const append = (owner: Owner, entry: LedgerEntry): Location => {
      const id = JSON.stringify([owner.benchmark, owner.access]);
      let segment = segments.get(id);
      if (segment === undefined) {
        assertWritable(folder);
        const name = `${writer.id}-${segmentCount++}${SEGMENT_SUFFIX}`;
        const header = { format: SEGMENT_FORMAT, store: folder.id, benchmark: owner.benchmark, access: owner.access };
        segment = { name, file: new SegmentWriter(join(folder.ledger, name), header) };
        segments.set(id, segment);
        opened.push(segment.file);
      }
      return { segment: segment.name, ...segment.file.append(entry) };
    };

    /** If the disk is full, it frees the reserved space and writes the entry to a new segment. */
    const appendOrUseReserve = (owner: Owner, entry: LedgerEntry): Location => {
      try {
        return append(owner, entry);
      } catch (cause) {
        failure = cause;
        reservedSpace.release();
        segments.clear();
        return append(owner, entry);
      }
    };

    const makeRoom = attempt(() => {
      assertWritable(folder);
      if (failure !== undefined) throw failure;
      reservedSpace.reserve();
    }, storeError("record replies"));

    const flush = Effect.asVoid(
      attempt(() => Promise.all([...segments.values()].map(({ file }) => file.flush())), storeError("record replies")),
    );

    /**
     * Set once an entry has failed to be indexed. From then on segments are marked as unread, so that the next command
     * scans them and finds that entry.
     */
    let hasGap = false;

    const indexSoon = (
      { key, at }: LedgerEntry,
      { segment, start, length }: Location,
    ): Effect.Effect<unknown, StoreError> => {
      const indexed = Deferred.unsafeMake<unknown, StoreError>(FiberId.none);
      unindexed.set(key, indexed);
      index.grouped.writeLater(
        () => addToIndex(index, segment, { entries: [{ key, at, start, length }], end: hasGap ? 0 : start + length }),
        (outcome) => {
          if (Exit.isFailure(outcome)) hasGap = true;
          else unindexed.delete(key);
          Deferred.unsafeDone(indexed, outcome);
        },
      );
      return Deferred.await(indexed);
    };

    const recordEntry = (owner: Owner, entry: LedgerEntry, until: Until = "indexed"): Effect.Effect<void, StoreError> =>
      Effect.flatMap(
        attempt(() => indexSoon(entry, appendOrUseReserve(owner, entry)), storeError("record a reply")),
        (indexed) => (until === "indexed" ? Effect.asVoid(indexed) : Effect.void),
      );

    return withReplyMethods({ findEntry, findEntries, recordEntry, makeRoom, flush, refresh });
  }),
);
