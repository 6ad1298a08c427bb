// Lists the files in a folder or a zip, and refuses one that is unsafe before reading any of it.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { CheckFailed, checkFailed } from "../../base/check-failed.ts";
import { onceRead } from "../../base/file-reading.ts";
import { messageOf } from "../../base/input-error.ts";
import type { UserFile } from "../../base/user-file.ts";
import { grouped, quoted, size } from "../../base/wording.ts";

export interface ArchiveEntry {
  readonly path: string;
  readonly content: () => AsyncIterable<Buffer>;
}

const MOST_ENTRIES = 100_000;
const MOST_EXPANSION = 100;
const ALWAYS_ALLOWED_BYTES = 64_000_000;

const refusal = (why: string): CheckFailed => checkFailed(`It is not safe to open: ${why}.`);

const notPlain = (path: string): CheckFailed => refusal(`${quoted(path)} is a link or a device`);

const tooMany = (): CheckFailed => refusal(`it has over ${grouped(MOST_ENTRIES)} entries`);

export const unopenable = (cause: unknown): CheckFailed =>
  cause instanceof CheckFailed
    ? cause
    : checkFailed(`It is damaged, or not safe to open: ${messageOf(cause).replace(/\.$/, "")}.`);

export const folderEntries = ({ path: root }: UserFile): Effect.Effect<ArchiveEntry[], CheckFailed> =>
  Effect.try({
    try: (): ArchiveEntry[] => {
      const entries: ArchiveEntry[] = [];
      const folders = [""];
      for (const folder of folders) {
        for (const found of readdirSync(join(root, folder), { withFileTypes: true })) {
          const path = folder + found.name;
          if (found.isDirectory()) folders.push(`${path}/`);
          else if (found.isFile())
            entries.push({ path, content: () => onceRead(() => createReadStream(join(root, path))) });
          else throw notPlain(path);
          if (entries.length + folders.length > MOST_ENTRIES) throw tooMany();
        }
      }
      return entries;
    },
    catch: unopenable,
  });

/** A zip keeps a Unix mode for each entry. The allowed file types are none stated, a regular file and a folder. */
const FILE_TYPE = 0o170000;
const PLAIN_TYPES = [0, 0o100000, 0o040000];

/** yauzl itself refuses a name that is absolute or contains "..", and an entry that is larger than its stated size. */
const listZip = async (zip: ZipFile, zipBytes: number): Promise<ArchiveEntry[]> => {
  if (zip.entryCount > MOST_ENTRIES) throw tooMany();
  const limit = Math.max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * zipBytes);
  const entries = new Map<string, Entry>();
  let expanded = 0;
  for await (const entry of zip.eachEntry()) {
    const { fileName, externalFileAttributes, uncompressedSize } = entry;
    if (!PLAIN_TYPES.includes((externalFileAttributes >>> 16) & FILE_TYPE)) throw notPlain(fileName);
    if (entries.has(fileName)) throw refusal(`${quoted(fileName)} is in it twice`);
    expanded += uncompressedSize;
    if (expanded > limit)
      throw refusal(
        `it expands past the limit of ${size(limit)}, which is ${size(ALWAYS_ALLOWED_BYTES)} or ${MOST_EXPANSION} times its size`,
      );
    if (!fileName.endsWith("/")) entries.set(fileName, entry);
  }
  return [...entries].map(([path, entry]) => ({
    path,
    content: () => onceRead(() => zip.openReadStreamPromise(entry)),
  }));
};

export const zipEntries = ({ path }: UserFile): Effect.Effect<ArchiveEntry[], CheckFailed, Scope.Scope> =>
  Effect.flatMap(
    Effect.acquireRelease(
      Effect.tryPromise({ try: () => openPromise(path, { autoClose: false }), catch: unopenable }),
      (zip) => Effect.sync(() => zip.close()),
    ),
    (zip) => Effect.tryPromise({ try: () => listZip(zip, statSync(path).size), catch: unopenable }),
  );
