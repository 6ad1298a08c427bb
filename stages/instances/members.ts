// Unpacks the files in a source that is an archive, including archives inside it.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { isArchive, membersOf } from "../../base/formats/archive.ts";
import { type Blob, Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { type StoreError, storeError } from "../../cache/errors.ts";
import type { ReadError } from "../../cache/records.ts";

export interface Member {
  readonly name: string;
  readonly blob: Blob;
}

interface Unpacked {
  /** Sorted by name. */
  readonly members: readonly Member[];
  /** The names of those that weren't wanted. */
  readonly others: readonly string[];
}

const ARCHIVE_NAME = /\.(zip|tar|tgz|gz)$/i;
/** How deep archives may be nested. It is enough for a folder of zip files that hold gzipped files. */
const MAX_DEPTH = 3;

export const asReadingError: (cause: unknown) => InputError | StoreError = inputErrorOr(
  storeError("read the stored copy of the data"),
);

export const isArchiveBlob = (blob: Blob): Effect.Effect<boolean, InputError | ReadError, Blobs> =>
  Effect.flatMap(pathOfBlob(blob), (path) => attempt(() => isArchive(path), asReadingError));

/** Members become blobs, so that private text is copied nowhere outside the store. */
export const unpack = (
  archive: Member,
  wanted: (name: string) => boolean,
): Effect.Effect<Unpacked, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const blobs = yield* Blobs;
    const members: Member[] = [];
    const others: string[] = [];
    const open = (
      { name, blob }: Member,
      folder: string,
      depth: number,
    ): Effect.Effect<void, InputError | ReadError, Blobs> =>
      Effect.flatMap(pathOfBlob(blob), (path) =>
        Stream.runForEach(Stream.fromAsyncIterable(membersOf(path, name), asReadingError), (entry) =>
          Effect.gen(function* () {
            const inner = folder + entry.name;
            const nested = depth < MAX_DEPTH && ARCHIVE_NAME.test(inner);
            if (!nested && !(yield* attempt(() => wanted(inner), asReadingError))) return void others.push(inner);
            const copy = yield* blobs.put(Stream.fromAsyncIterable(entry.content, asReadingError));
            if (!nested || !(yield* isArchiveBlob(copy))) return void members.push({ name: inner, blob: copy });
            // A gzipped file keeps its own path. Any other archive is treated as a folder of that name.
            const isGzip = /(?<!\.tar)\.gz$/i.test(inner);
            yield* open({ name: inner, blob: copy }, isGzip ? "" : `${inner}/`, depth + 1);
          }),
        ),
      );
    yield* open(archive, "", 1);
    return { members: members.sort((a, b) => (a.name < b.name ? -1 : 1)), others: others.sort() };
  });
