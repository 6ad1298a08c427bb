// The BagIt 1.0 format (RFC 8493): a payload under data/, and files beside it that list its checksums. It is written by
// hand because the files are blobs in the store, and `verify` needs their bytes to repeat exactly.
import * as Effect from "effect/Effect";
import { type CheckFailed, checkFailed } from "../../base/errors.ts";
import { listed } from "../../base/wording.ts";
import { type Blob, Blobs, readBlob } from "../../cache/blobs.ts";
import { hexOf } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import type { ReadError } from "../../cache/records.ts";

/** A bag's files by their paths, which use forward slashes. */
export type BagFiles = ReadonlyMap<string, Blob>;

export const PAYLOAD = "data/";
export const DECLARATION = "bagit.txt";
/** The digest of this file is the bundle's id. */
export const CHECKSUMS = "manifest-sha256.txt";
const TAG_CHECKSUMS = "tagmanifest-sha256.txt";
const MAX_TEXT_BYTES = 32 * 2 ** 20;

export const sortedByPath = (files: BagFiles): [string, Blob][] => [...files].sort(([a], [b]) => (a < b ? -1 : 1));

const checksumsOf = (files: BagFiles): string =>
  sortedByPath(files)
    .map(([path, { digest }]) => `${hexOf(digest)}  ${path}\n`)
    .join("");

export const putText = (text: string): Effect.Effect<Blob, StoreError, Blobs> =>
  Effect.flatMap(Blobs, (blobs) => blobs.putBytes(Buffer.from(text)));

/**
 * Adds BagIt's tag files. The paths in `payload` are relative to data/, and those in the result to the folder above it.
 */
export const makeBag = (payload: BagFiles, date: string): Effect.Effect<BagFiles, StoreError, Blobs> =>
  Effect.gen(function* () {
    const files = new Map([...payload].map(([path, blob]) => [PAYLOAD + path, blob]));
    const bytes = [...files.values()].reduce((sum, blob) => sum + blob.bytes, 0);
    const checksums = yield* putText(checksumsOf(files));
    const tags = new Map([
      [DECLARATION, yield* putText("BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")],
      [
        "bag-info.txt",
        yield* putText(
          `Bagging-Date: ${date}\nExternal-Identifier: ${checksums.digest}\nPayload-Oxum: ${bytes}.${files.size}\n`,
        ),
      ],
      [CHECKSUMS, checksums],
    ]);
    return new Map([...files, ...tags, [TAG_CHECKSUMS, yield* putText(checksumsOf(tags))]]);
  });

/** Reads a required file into memory. It fails if the file is far larger than it would be in any real bundle. */
export const readSmall = (bag: BagFiles, path: string): Effect.Effect<Buffer, CheckFailed | ReadError, Blobs> => {
  const blob = bag.get(path);
  if (blob === undefined) return checkFailed(`${path} is missing.`);
  return blob.bytes > MAX_TEXT_BYTES ? checkFailed(`${path} is too large to be what Titer wrote.`) : readBlob(blob);
};

/**
 * Checks the files against the bag's checksums. This finds damage but not tampering, as anyone can rewrite checksums.
 */
export const checksumErrors = (bag: BagFiles): Effect.Effect<string[], CheckFailed | ReadError, Blobs> =>
  Effect.gen(function* () {
    const expected = new Map<string, string>();
    for (const list of [CHECKSUMS, TAG_CHECKSUMS]) {
      for (const line of (yield* readSmall(bag, list)).toString().split(/\r?\n/).filter(Boolean)) {
        const [, hex, path] = /^([0-9a-f]{64})\s+(.+)$/.exec(line) ?? [];
        if (hex === undefined || path === undefined || expected.has(path))
          return yield* checkFailed(`${list} is damaged.`);
        expected.set(path, `sha256:${hex}`);
      }
    }
    const faults = {
      Missing: [...expected.keys()].filter((path) => !bag.has(path)),
      "Changed since the checksums were written": [...expected].flatMap(([path, digest]) =>
        bag.has(path) && bag.get(path)?.digest !== digest ? [path] : [],
      ),
      "Not listed in the checksums": [...bag.keys()].filter((path) => path !== TAG_CHECKSUMS && !expected.has(path)),
    };
    return Object.entries(faults).flatMap(([fault, paths]) =>
      paths.length > 0 ? [`${fault}: ${listed(paths)}.`] : [],
    );
  });
