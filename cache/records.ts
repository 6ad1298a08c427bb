// Blobs of JSON lines. They are written and read one batch at a time, so that no blob is ever held in memory whole.
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Stream from "effect/Stream";
import { attempt } from "../base/attempt.ts";
import { sortedEntries } from "../base/collections.ts";
import { forEachConcurrently } from "../base/concurrency.ts";
import { blocksOf, linesOf } from "../base/file-reading.ts";
import { type Blob, Blobs } from "./blobs.ts";
import { type DamagedBlob, type StoreError, storeReadError } from "./errors.ts";

export const BATCH_SIZE = 256;
/** A batch of long records ends at this size. The garbage collector frees a small batch at far less cost than a large one. */
export const BATCH_BYTES = 1 << 19;
/** A batch whose records each wait for a call needs this many records for each call in flight, to keep them all busy. */
const RECORDS_PER_CALL = 8;
/** Even such a batch ends at this size, which records with images or video can reach. */
const MAX_BATCH_BYTES = 1 << 25;

/**
 * The lowest concurrency within a batch. Some items only wait for an equal item's call, and they must not use up the
 * slots.
 */
const MIN_CONCURRENCY = 64;

declare const recordType: unique symbol;
/** A blob with one `A` on each line. The extra field exists only for the type checker. */
export type Records<A> = Blob & { readonly [recordType]?: A };

export type Batches<A, E = never, R = never> = Stream.Stream<readonly A[], E, R>;

export type ReadError = DamagedBlob | StoreError;

type RecordOf<Source> = Source extends Records<infer A> ? A : never;
type Joined<Sources> = { readonly [Name in keyof Sources]: RecordOf<NonNullable<Sources[Name]>> };

export const write = <A, E, R>(batches: Batches<A, E, R>): Effect.Effect<Records<A>, E | StoreError, R | Blobs> =>
  Effect.flatMap(Blobs, (blobs) =>
    blobs.put(
      Stream.map(batches, (batch) => Buffer.concat(batch.map((record) => Buffer.from(`${JSON.stringify(record)}\n`)))),
    ),
  );

const nextBatch = (
  readers: readonly { readonly name: string; readonly lines: Iterator<Buffer> }[],
  inFlight: number,
): unknown[] => {
  const batch: unknown[] = [];
  const byteLimit = (): number => (batch.length < inFlight * RECORDS_PER_CALL ? MAX_BATCH_BYTES : BATCH_BYTES);
  for (let bytes = 0; batch.length < BATCH_SIZE && bytes < byteLimit(); ) {
    const entries: [string, unknown][] = [];
    for (const { name, lines } of readers) {
      const line = lines.next();
      if (line.done) continue;
      bytes += line.value.length;
      entries.push([name, JSON.parse(line.value.toString())]);
    }
    if (entries.length === 0) break;
    if (entries.length < readers.length) throw new Error("outputs differ in length");
    batch.push(Object.fromEntries(entries));
  }
  return batch;
};

/**
 * Reads blobs of equal length side by side. Each item holds one record of each, under the names in sorted order. A stage
 * that makes calls gives `inFlight`, the most that it makes at once.
 */
export const join = <Sources extends Readonly<Record<string, Records<unknown>>>>(
  sources: Sources,
  inFlight = 0,
): Batches<Joined<Sources>, ReadError, Blobs> =>
  Stream.unwrapScoped(
    Effect.gen(function* () {
      const blobs = yield* Blobs;
      const readers = yield* Effect.forEach(sortedEntries(sources), ([name, blob]) =>
        Effect.acquireRelease(
          Effect.map(blobs.verifiedPath(blob), (path) => ({ name, lines: linesOf(blocksOf(path)) })),
          ({ lines }) => Effect.sync(() => lines.return(undefined)),
        ),
      );
      const pull = attempt(() => nextBatch(readers, inFlight) as Joined<Sources>[], storeReadError);
      return Stream.unfoldEffect(undefined, () =>
        Effect.map(pull, (batch) => (batch.length === 0 ? Option.none() : Option.some([batch, undefined] as const))),
      );
    }),
  );

export const read = <A>(source: Records<A>, inFlight = 0): Batches<A, ReadError, Blobs> =>
  Stream.map(join({ source }, inFlight), (batch) => batch.map((item) => item.source as A));

/** Reads every record into memory, so use it only for an output that is known to be small. */
export const readAll = <A>(source: Records<A>): Effect.Effect<A[], ReadError, Blobs> =>
  Stream.runFold(read(source), [] as A[], (all, batch) => [...all, ...batch]);

export const forEach = <A, E, R>(batches: Batches<A, E, R>, visit: (record: A) => void): Effect.Effect<void, E, R> =>
  Stream.runForEach(batches, (batch) =>
    Effect.sync(() => {
      for (const record of batch) visit(record);
    }),
  );

export const map = <A, B, E, R>(batches: Batches<A, E, R>, convert: (record: A) => B): Batches<B, E, R> =>
  Stream.map(batches, (batch) => batch.map((record) => convert(record)));

/** Keeps the order. Batches overlap, so that one slow item doesn't leave the rest idle. */
export const mapConcurrently = <A, B, E, R, E2, R2>(
  batches: Batches<A, E, R>,
  convert: (record: A) => Effect.Effect<B, E2, R2>,
  atLeast: number,
): Batches<B, E | E2, R | R2> =>
  Stream.mapEffect(batches, (batch) => forEachConcurrently(batch, convert, Math.max(atLeast, MIN_CONCURRENCY)), {
    concurrency: Math.ceil(atLeast / BATCH_SIZE) + 1,
  });
