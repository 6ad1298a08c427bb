// Copies a bundle's files from a folder or a zip into the blob store. An unsafe one is refused before any file is read.
// Blobs are stored by digest, so no name in a bundle is ever used as a path to write to.

import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import * as Stream from "effect/Stream";
import { type Entry, fromRandomAccessReaderPromise, type ZipFile } from "yauzl";
import { attempt } from "../../base/attempt.ts";
import { CheckFailed, checkFailed, type InputError, inputError, messageOf } from "../../base/errors.ts";
import { BLOCK_BYTES, openOnFirstRead, readRange } from "../../base/file-reading.ts";
import { RangeReader } from "../../base/formats/zip.ts";
import { isFile, type UserFile, unreadable } from "../../base/user-file.ts";
import { formatBytes, quoted, withCommas } from "../../base/wording.ts";
import { Blobs } from "../../cache/blobs.ts";
import type { StoreError } from "../../cache/errors.ts";
import { type BagFiles, DECLARATION, PAYLOAD } from "./bag.ts";
import { INDEX_PATH } from "./index-file.ts";

export interface ArchiveEntry {
  readonly path: string;
  readonly content: () => AsyncIterable<Buffer>;
}

const MAX_ENTRIES = 100_000;
const MAX_EXPANSION = 100;
const ALWAYS_ALLOWED_BYTES = 64_000_000;

const unsafeError = (why: string): CheckFailed => checkFailed(`It is not safe to open: ${why}.`);

const notRegularFile = (path: string): CheckFailed => unsafeError(`${quoted(path)} is a link or a device`);

const tooManyEntries = (): CheckFailed => unsafeError(`it has over ${withCommas(MAX_ENTRIES)} entries`);

const openError = (cause: unknown): CheckFailed =>
  cause instanceof CheckFailed
    ? cause
    : checkFailed(`It is damaged, or not safe to open: ${messageOf(cause).replace(/\.$/, "")}.`);

export const folderEntries = ({ path: root }: UserFile): Effect.Effect<ArchiveEntry[], CheckFailed> =>
  attempt((): ArchiveEntry[] => {
    const entries: ArchiveEntry[] = [];
    const folders = [""];
    for (const folder of folders) {
      for (const found of readdirSync(join(root, folder), { withFileTypes: true })) {
        const path = folder + found.name;
        if (found.isDirectory()) folders.push(`${path}/`);
        else if (found.isFile())
          entries.push({
            path,
            content: () => openOnFirstRead(() => createReadStream(join(root, path), { highWaterMark: BLOCK_BYTES })),
          });
        else throw notRegularFile(path);
        if (entries.length + folders.length > MAX_ENTRIES) throw tooManyEntries();
      }
    }
    return entries;
  }, openError);

/** A zip keeps a Unix mode for each entry. The allowed file types are none stated, a regular file and a folder. */
const FILE_TYPE = 0o170000;
const ALLOWED_TYPES = [0, 0o100000, 0o040000];

/** yauzl itself refuses a name that is absolute or contains "..", and an entry that is larger than its stated size. */
const listZip = async (zip: ZipFile, zipBytes: number): Promise<ArchiveEntry[]> => {
  if (zip.entryCount > MAX_ENTRIES) throw tooManyEntries();
  const limit = Math.max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * zipBytes);
  const entries = new Map<string, Entry>();
  let expanded = 0;
  for await (const entry of zip.eachEntry()) {
    const { fileName, externalFileAttributes, uncompressedSize } = entry;
    if (!ALLOWED_TYPES.includes((externalFileAttributes >>> 16) & FILE_TYPE)) throw notRegularFile(fileName);
    if (entries.has(fileName)) throw unsafeError(`${quoted(fileName)} is in it twice`);
    expanded += uncompressedSize;
    if (expanded > limit)
      throw unsafeError(
        `it expands past the limit of ${formatBytes(limit)}, which is ${formatBytes(ALWAYS_ALLOWED_BYTES)} or ${MAX_EXPANSION} times its size`,
      );
    if (!fileName.endsWith("/")) entries.set(fileName, entry);
  }
  return [...entries].map(([path, entry]) => ({
    path,
    content: () => openOnFirstRead(() => zip.openReadStreamPromise(entry)),
  }));
};

export const zipEntries = ({ path }: UserFile): Effect.Effect<ArchiveEntry[], CheckFailed, Scope.Scope> =>
  Effect.flatMap(
    Effect.acquireRelease(
      attempt(
        () => fromRandomAccessReaderPromise(new RangeReader(path), statSync(path).size, { autoClose: false }),
        openError,
      ),
      (zip) => Effect.sync(() => zip.close()),
    ),
    (zip) => attempt(() => listZip(zip, statSync(path).size), openError),
  );

/** What Finder and Explorer add on their own. No other file is passed over, since it could show invented scores. */
const FILE_MANAGER_CLUTTER = /(^|\/)(__MACOSX\/(.*\/)?\._[^/]*|\.DS_Store|Thumbs\.db)$/;

/** A folder with either file is taken as a bundle, so that a missing one is reported as damage. */
const MARKER_FILES = [DECLARATION, PAYLOAD + INDEX_PATH];

const notABundle = ({ shown, path }: UserFile): InputError =>
  inputError(
    { file: shown },
    existsSync(path) ? "this is not a bundle." : "there is no such file or folder.",
    `Give a bundle's zip file, or the folder that holds its ${DECLARATION}.`,
  );

export const readBundle = (source: UserFile): Effect.Effect<BagFiles, InputError | CheckFailed | StoreError, Blobs> =>
  Effect.gen(function* () {
    const blobs = yield* Blobs;
    const zipped = isFile(source.path);
    const looksLikeBundle = yield* attempt(
      () =>
        zipped
          ? readRange(source.path, 0, 2).toString() === "PK"
          : MARKER_FILES.some((marker) => existsSync(join(source.path, marker))),
      (cause) => unreadable(source, cause),
    );
    if (!looksLikeBundle) return yield* notABundle(source);

    const entries = (yield* zipped ? zipEntries(source) : folderEntries(source)).filter(
      ({ path }) => !FILE_MANAGER_CLUTTER.test(path),
    );
    const paths = new Set(entries.map(({ path }) => path));
    const top = ["", ...new Set([...paths].map((path) => `${path.split("/")[0]}/`))].find((folder) =>
      MARKER_FILES.some((marker) => paths.has(folder + marker)),
    );
    if (top === undefined) return yield* notABundle(source);
    const stray = [...paths].find((path) => !path.startsWith(top));
    if (stray !== undefined) return yield* checkFailed(`${quoted(stray)} is in the zip, but outside the bundle.`);

    const files = yield* Effect.forEach(entries, ({ path, content }) =>
      blobs
        .put(Stream.fromAsyncIterable(content(), openError))
        .pipe(Effect.map((blob) => [path.slice(top.length), blob] as const)),
    );
    return new Map(files);
  }).pipe(Effect.scoped);
