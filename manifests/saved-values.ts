// Copies of results' per-instance values in the results folder. They are only numbers, so they can be committed, and a
// clone with no store can then rank and compare those results.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import { type UserFile, unwritable } from "../base/user-file.ts";
import type { Warnings } from "../base/warnings.ts";
import { type Blob, type BlobStore, Blobs, blobOf, blobPath, blobsIn, layered, readBlob } from "../cache/blobs.ts";
import { writeDurably } from "../cache/durable-file.ts";
import type { StoreError } from "../cache/errors.ts";
import type { ReadError } from "../cache/records.ts";
import { type CitedBlob, citedBlobs } from "./cited.ts";
import type { Manifest } from "./manifest.ts";

/** Git on Windows would otherwise change the files' line endings, and so their digests. */
const GIT_ATTRIBUTES = Buffer.from("* -text\n");

const writeIfChanged = (path: string, bytes: Buffer): void => {
  if (existsSync(path) && readFileSync(path).equals(bytes)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeDurably(path, bytes);
};

/** Saves content that holds no text in the folder, under its digest. */
export const saveBlob = (folder: UserFile, bytes: Buffer): Effect.Effect<Blob, InputError> =>
  attempt(
    (): Blob => {
      const blob = blobOf(bytes);
      writeIfChanged(join(folder.path, ".gitattributes"), GIT_ATTRIBUTES);
      writeIfChanged(blobPath(folder.path, blob.digest), bytes);
      return blob;
    },
    (cause) => unwritable(folder, cause),
  );

export const textFreeBlobs = (manifest: Manifest): CitedBlob[] =>
  citedBlobs(manifest).filter(({ holdsText }) => !holdsText);

/** Copies each of a result's outputs that holds no text into the folder. */
export const saveValues = (folder: UserFile, manifest: Manifest): Effect.Effect<void, InputError | ReadError, Blobs> =>
  Effect.forEach(
    textFreeBlobs(manifest),
    (blob) => Effect.flatMap(readBlob(blob), (bytes) => saveBlob(folder, bytes)),
    {
      discard: true,
    },
  );

/** Lets the job read a blob from one of the folders if the store lacks it. Such a blob is checked by its digest too. */
export const withSavedValues = <A, E, R>(
  folders: readonly UserFile[],
  job: Effect.Effect<A, E, R>,
): Effect.Effect<A, E, Exclude<R, Blobs> | Blobs | Warnings> =>
  Effect.gen(function* () {
    const store = yield* Blobs;
    // Nothing is written to these stores, and `layered` keeps them from removing a damaged file of the user's.
    const saved = yield* Effect.forEach(folders, ({ path }) =>
      Effect.map(
        blobsIn(path, () => path),
        (blobs) => ({ path, blobs: layered(blobs, undefined) }),
      ),
    );
    const holderOf = (blob: Blob): Effect.Effect<BlobStore, StoreError> => {
      const copy = saved.find(({ path }) => existsSync(blobPath(path, blob.digest)));
      return copy === undefined
        ? Effect.succeed(store)
        : Effect.map(store.inspect(blob), (state) => (state === "absent" ? copy.blobs : store));
    };
    return yield* Effect.provideService(job, Blobs, {
      ...store,
      has: (blob) => Effect.flatMap(holderOf(blob), ({ has }) => has(blob)),
      inspect: (blob) => Effect.flatMap(holderOf(blob), ({ inspect }) => inspect(blob)),
      verifiedPath: (blob) => Effect.flatMap(holderOf(blob), ({ verifiedPath }) => verifiedPath(blob)),
    });
  });
