// Fetches one benchmark's replies from a remote store. They count as arriving after everything that is already here, so
// they never win over a local reply.
import { randomBytes } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { getOrCreate } from "../../base/collections.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { linesOf } from "../../base/file-reading.ts";
import { newerFormat } from "../../base/versioned.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { digestOf, hexOf, type RequestKey } from "../../cache/digest.ts";
import { syncFolder } from "../../cache/durable-file.ts";
import { storeError, storeWriteError } from "../../cache/errors.ts";
import { StoreFolder } from "../../cache/folder.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import type { LedgerEntry } from "../../cache/ledger-entry.ts";
import { lastPurgeOf } from "../../cache/purges.ts";
import {
  checksumIn,
  decodeEntry,
  decodeHeader,
  encodeLine,
  type Header,
  SEGMENT_FORMAT,
  SEGMENT_SUFFIX,
} from "../../cache/segment.ts";
import type { Store } from "../../cache/store.ts";
import { Writer } from "../../cache/writer.ts";
import { FROM_REMOTE, type RemoteSegment } from "./layout.ts";
import type { Remote } from "./open.ts";
import { receiptsFor } from "./receipts.ts";

const GROUP_BYTES = 32 << 20;
const CONCURRENCY = 8;

interface PullOptions {
  readonly benchmark: string;
  /** In the order in which their replies should win. */
  readonly objects: readonly RemoteSegment[];
  /** When the benchmark was last purged from the remote store. */
  readonly purgedAt: number;
  /** Whether to also take replies from before the benchmark was purged from this store. */
  readonly restore?: boolean;
}

interface Fetched {
  readonly replies: number;
  readonly bytes: number;
  /** The names of the objects that were rejected as damaged. */
  readonly damaged: readonly string[];
}

interface Contents {
  readonly header: Header;
  readonly lines: readonly { readonly line: Buffer; readonly entry: LedgerEntry }[];
}

/** Gives undefined if the object is damaged, or belongs to another benchmark. */
const contentsOf = (text: string, { hex }: RemoteSegment, benchmark: string): Contents | undefined => {
  const bytes = Buffer.from(text);
  if (hexOf(digestOf(bytes)) !== hex || !text.endsWith("\n")) return undefined;
  const [first, ...rest] = linesOf([bytes]);
  const header = first && decodeHeader(first);
  if (header && header.format > SEGMENT_FORMAT) return { header, lines: [] };
  const lines = rest.flatMap((line) => {
    const entry = decodeEntry(line);
    return entry ? [{ line, entry }] : [];
  });
  return header?.benchmark === benchmark && lines.length === rest.length ? { header, lines } : undefined;
};

/** Splits the objects into groups that are small enough to hold in memory. */
const groupsOf = (objects: readonly RemoteSegment[]): RemoteSegment[][] => {
  const groups: RemoteSegment[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const object of objects) {
    if (bytes + object.bytes > GROUP_BYTES) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)?.push(object);
    bytes += object.bytes;
  }
  return groups;
};

/** Adds the lines to the ledger, as one new segment for each access. */
const addToLedger = (
  benchmark: string,
  byAccess: ReadonlyMap<string | null, Buffer[]>,
): Effect.Effect<void, LedgerError, Store> =>
  Effect.gen(function* () {
    const [folder, writer, ledger] = yield* Effect.all([StoreFolder, Writer, Ledger]);
    for (const [access, lines] of byAccess) {
      yield* attempt(() => {
        const [scratch, name] = [writer.scratchFile(), `${writer.id}-r${randomBytes(6).toString("hex")}`];
        const header = encodeLine({ format: SEGMENT_FORMAT, store: FROM_REMOTE, benchmark, access });
        writeFileSync(scratch, Buffer.concat([header, ...lines]), { flush: true });
        renameSync(scratch, join(folder.ledger, name + SEGMENT_SUFFIX));
        syncFolder(folder.ledger);
      }, storeError("record pulled replies"));
    }
    if (byAccess.size > 0) yield* ledger.refresh;
  });

export const pullObjects = (
  remote: Remote,
  { benchmark, objects, purgedAt, restore }: PullOptions,
): Effect.Effect<Fetched, LedgerError, Store | Warnings> =>
  Effect.gen(function* () {
    const [folder, ledger] = yield* Effect.all([StoreFolder, Ledger]);
    const purgedHere = restore || objects.length === 0 ? 0 : yield* lastPurgeOf(benchmark);
    const receipts = receiptsFor(folder, benchmark);
    const fetched = { replies: 0, bytes: 0, damaged: [] as string[] };

    for (const group of groupsOf(objects)) {
      const texts = yield* Effect.forEach(group, ({ name, bytes }) => remote.get(name, bytes), {
        concurrency: CONCURRENCY,
      });
      // If the remote store has two replies to one request, the second is written after the first. Every store that
      // pulls both then uses the same one.
      const [firsts, seconds] = [new Map<string | null, Buffer[]>(), new Map<string | null, Buffer[]>()];
      const [answered, taken, done] = [new Set<string>(), new Set<string>(), new Map<string, string[]>()];
      for (const [at, object] of group.entries()) {
        const text = texts[at];
        // The object was purged after it was listed.
        if (text === undefined) continue;
        const contents = contentsOf(text, object, benchmark);
        if (contents === undefined) {
          fetched.damaged.push(object.name);
          continue;
        }
        const { header, lines } = contents;
        if (header.format > SEGMENT_FORMAT) return yield* newerFormat(`${remote.shown}/${object.name}`, header.format);
        for (const { line, entry } of lines) {
          if (entry.at <= purgedAt || taken.has(checksumIn(line))) continue;
          const known = yield* ledger.findEntries(entry.kind, entry.key as RequestKey);
          if (known.some(({ at, body }) => at === entry.at && body === entry.body)) continue;
          if (entry.at <= purgedHere) {
            yield* warn(
              `${benchmark} was purged from this store, so its earlier replies are not pulled. To have them back, name it to "titer store pull".`,
            );
            continue;
          }
          taken.add(checksumIn(line));
          getOrCreate(answered.has(entry.key) ? seconds : firsts, header.access, () => []).push(line);
        }
        for (const { entry } of lines) answered.add(entry.key);
        done.set(
          object.hex,
          lines.map(({ line }) => checksumIn(line)),
        );
        fetched.bytes += object.bytes;
      }
      yield* Effect.uninterruptible(Effect.andThen(addToLedger(benchmark, firsts), addToLedger(benchmark, seconds)));
      yield* attempt(() => {
        for (const [hex, checksums] of done) receipts.keep(hex, checksums);
      }, storeWriteError);
      fetched.replies += taken.size;
    }
    return fetched;
  });

export const damagedObject = ({ shown }: Remote, name: string): InputError =>
  inputError(
    { file: `${shown}/${name}` },
    "this object is damaged or was altered, so none of its replies is used.",
    'Delete it. Then "titer store push", from a store that has its replies, puts them back.',
  );
