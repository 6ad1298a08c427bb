// Blobs: files that are named by the digest of their content. A blob gets its name only once it is fully written, and
// it is verified before anything reads it.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Stream from "effect/Stream";
import { attempt } from "../base/attempt.ts";
import { blocksOf } from "../base/file-reading.ts";
import { Warnings } from "../base/warnings.ts";
import { type BlobDigest, digestOf, finish, hasher, hexOf, shortId } from "./digest.ts";
import { linkIfAbsent } from "./durable-file.ts";
import { DamagedBlob, type StoreError, storeReadError, storeWriteError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import { Writer } from "./writer.ts";

export type Blob = { readonly digest: BlobDigest; readonly bytes: number };

export type BlobState = "sound" | "damaged" | "absent";

export interface BlobStore {
  readonly put: <E, R>(content: Stream.Stream<Uint8Array, E, R>) => Effect.Effect<Blob, E | StoreError, R>;
  readonly putBytes: (content: Uint8Array) => Effect.Effect<Blob, StoreError>;
  /** Checks that the blob exists and has the right size, without opening it. Removes it if the size is wrong. */
  readonly has: (blob: Blob) => Effect.Effect<boolean, StoreError>;
  /** Checks every byte, and never removes the blob. */
  readonly inspect: (blob: Blob) => Effect.Effect<BlobState, StoreError>;
  /**
   * Checks every byte before it gives the path. A reader that found the damage only at the end of the file would
   * already have paid for calls.
   */
  readonly verifiedPath: (blob: Blob) => Effect.Effect<string, DamagedBlob | StoreError>;
}

export class Blobs extends Context.Tag("Blobs")<Blobs, BlobStore>() {}

export const blobOf = (content: Uint8Array): Blob => ({
  digest: digestOf(content) as BlobDigest,
  bytes: content.length,
});

export const digestOfFile = (path: string): string => {
  const hash = hasher();
  for (const block of blocksOf(path)) hash.update(block);
  return finish(hash);
};

export const blobPath = (root: string, digest: string): string => join(root, hexOf(digest).slice(0, 2), hexOf(digest));

/**
 * Keeps an existing blob unless it is damaged, because replacing a file on NFS fails other hosts that are reading it.
 */
const placeUnlessPresent = (scratch: string, path: string): void => {
  if (!linkIfAbsent(scratch, path) && hexOf(digestOfFile(path)) !== basename(path)) renameSync(scratch, path);
  rmSync(scratch, { force: true });
};

/** How a finished scratch file becomes a blob. */
interface Placement {
  /** Whether it is synced to the disk first, so that it survives a power cut. */
  readonly isSynced: boolean;
  readonly place: (scratch: string, path: string) => void;
}

const LOCAL: Placement = { isSynced: true, place: renameSync };
const SHARED: Placement = { isSynced: true, place: placeUnlessPresent };

/** For a folder that is deleted when its job ends. Linux would sync a file that replaced another, so none does. */
export const TEMPORARY: Placement = {
  isSynced: false,
  place: (scratch, path) => (existsSync(path) ? rmSync(scratch) : renameSync(scratch, path)),
};

/** A blob store in the folder `root`. */
export const blobsIn = (
  root: string,
  scratchFile: () => string,
  { isSynced, place }: Placement = LOCAL,
): Effect.Effect<BlobStore, never, Warnings> =>
  Effect.gen(function* () {
    const notes = yield* Warnings;
    const verified = new Set<BlobDigest>();
    const pathOf = ({ digest }: Blob): string => blobPath(root, digest);

    const discard = (blob: Blob): Effect.Effect<void, StoreError> =>
      attempt(() => rmSync(pathOf(blob), { force: true }), storeWriteError).pipe(
        Effect.andThen(notes.warn(`The stored output ${shortId(blob.digest)} was damaged, so it is made again.`)),
      );

    const put = <E, R>(content: Stream.Stream<Uint8Array, E, R>): Effect.Effect<Blob, E | StoreError, R> =>
      Effect.gen(function* () {
        const scratch = scratchFile();
        const hash = hasher();
        let bytes = 0;
        yield* Effect.acquireUseRelease(
          attempt(() => open(scratch, "wx"), storeWriteError),
          (file) =>
            Stream.runForEach(content, (piece) => {
              hash.update(piece);
              bytes += piece.length;
              return attempt(() => file.appendFile(piece), storeWriteError);
            }).pipe(Effect.andThen(isSynced ? attempt(() => file.sync(), storeWriteError) : Effect.void)),
          (file) => Effect.ignore(attempt(() => file.close(), storeWriteError)),
        );
        const blob = { digest: finish(hash) as BlobDigest, bytes };
        yield* attempt(() => {
          mkdirSync(dirname(pathOf(blob)), { recursive: true });
          place(scratch, pathOf(blob));
        }, storeWriteError);
        verified.add(blob.digest);
        return blob;
      });

    const has = (blob: Blob): Effect.Effect<boolean, StoreError> =>
      Effect.gen(function* () {
        const size = yield* attempt(() => statSync(pathOf(blob), { throwIfNoEntry: false })?.size, storeReadError);
        if (size !== undefined && size !== blob.bytes) yield* discard(blob);
        return size === blob.bytes;
      });

    const putBytes = (content: Uint8Array): Effect.Effect<Blob, StoreError> => {
      const blob = blobOf(content);
      return Effect.flatMap(has(blob), (kept) => (kept ? Effect.succeed(blob) : put(Stream.make(content))));
    };

    const inspect = (blob: Blob): Effect.Effect<BlobState, StoreError> =>
      attempt(() => {
        const size = statSync(pathOf(blob), { throwIfNoEntry: false })?.size;
        if (size === undefined) return "absent";
        if (size !== blob.bytes) return "damaged";
        if (!verified.has(blob.digest) && digestOfFile(pathOf(blob)) !== blob.digest) return "damaged";
        verified.add(blob.digest);
        return "sound";
      }, storeReadError);

    const verifiedPath = (blob: Blob): Effect.Effect<string, DamagedBlob | StoreError> =>
      Effect.flatMap(inspect(blob), (state) =>
        state === "sound"
          ? Effect.succeed(pathOf(blob))
          : Effect.andThen(discard(blob), new DamagedBlob({ digest: blob.digest })),
      );

    return { put, putBytes, has, inspect, verifiedPath };
  });

/**
 * Reads from `own` and then from `below`, and writes only to `own`. It never removes a damaged blob, so an audit leaves
 * the evidence in place.
 */
export const layered = (own: BlobStore, below: BlobStore | undefined): BlobStore => {
  const inspect: BlobStore["inspect"] = (blob) =>
    Effect.flatMap(own.inspect(blob), (state) =>
      state === "absent" && below ? below.inspect(blob) : Effect.succeed(state),
    );
  const has = (blob: Blob): Effect.Effect<boolean, StoreError> =>
    Effect.map(inspect(blob), (state) => state === "sound");
  const verifiedPath: BlobStore["verifiedPath"] = (blob) =>
    Effect.gen(function* () {
      if ((yield* own.inspect(blob)) === "sound") return yield* own.verifiedPath(blob);
      if (below && (yield* has(blob))) return yield* below.verifiedPath(blob);
      return yield* new DamagedBlob({ digest: blob.digest });
    });
  return { ...own, has, inspect, verifiedPath };
};

export const BlobsLive: Layer.Layer<Blobs, never, StoreFolder | Writer | Warnings> = Layer.effect(
  Blobs,
  Effect.gen(function* () {
    const [folder, writer] = yield* Effect.all([StoreFolder, Writer]);
    const stored = yield* blobsIn(folder.blobs, writer.scratchFile, folder.isShared ? SHARED : LOCAL);
    if (folder.overlay === undefined) return stored;
    return layered(yield* blobsIn(join(folder.overlay, "blobs"), writer.scratchFile), stored);
  }),
);

export const pathOfBlob = (blob: Blob): Effect.Effect<string, DamagedBlob | StoreError, Blobs> =>
  Effect.flatMap(Blobs, (blobs) => blobs.verifiedPath(blob));

/** Reads a whole blob into memory, so use it only for one that is known to be small. */
export const readBlob = (blob: Blob): Effect.Effect<Buffer, DamagedBlob | StoreError, Blobs> =>
  Effect.flatMap(pathOfBlob(blob), (path) => attempt(() => readFileSync(path), storeReadError));

/** Whether every one of the blobs is present and matches its digest. */
export const allSound = (wanted: readonly Blob[]): Effect.Effect<boolean, StoreError, Blobs> =>
  Effect.flatMap(Blobs, ({ inspect }) =>
    Effect.every(wanted, (blob) => Effect.map(inspect(blob), (state) => state === "sound")),
  );
