// Writes a bundle as a folder or a zip. It appears either complete or not at all, and it never overwrites anything.

import { randomUUID } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import * as Effect from "effect/Effect";
import { ZipFile } from "yazl";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { BLOCK_BYTES } from "../../base/file-reading.ts";
import { isFile, type UserFile, unwritable } from "../../base/user-file.ts";
import { type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { type BagFiles, sortedByPath } from "./bag.ts";
import { signatureOf } from "./signature.ts";

interface Copy {
  readonly path: string;
  readonly from: string;
  readonly size: number;
}

interface BundleOptions {
  /** The name of the single top-level folder in a zip. */
  readonly top: string;
  /** True if the bundle has text that is not marked public. Only its owner may then read it. */
  readonly isPrivate: boolean;
  /** The text of the signature to write beside it, if it is signed. */
  readonly signature?: string | undefined;
}

const writeFolder = (copies: readonly Copy[], target: string, { isPrivate }: BundleOptions): void => {
  mkdirSync(target, { mode: isPrivate ? 0o700 : 0o777 });
  for (const { path, from } of copies) {
    mkdirSync(dirname(join(target, path)), { recursive: true });
    copyFileSync(from, join(target, path));
    if (isPrivate) chmodSync(join(target, path), 0o600);
  }
};

/**
 * The zip must have the same bytes everywhere. Nothing is compressed, because zlib's output varies between versions. A
 * zip stores local times, so the fixed time is built in the local time zone.
 */
const writeZip = (copies: readonly Copy[], target: string, { top, isPrivate }: BundleOptions): Promise<void> => {
  const zip = new ZipFile();
  const output = createWriteStream(target, { flags: "wx", flush: true, mode: isPrivate ? 0o600 : 0o666 });
  const fail = (cause: Error): unknown => output.destroy(cause);
  zip.on("error", fail);
  // An unzipped file gets the mode that the zip records for it.
  const mode = isPrivate ? 0o100600 : 0o100644;
  const fixed = { mtime: new Date(2000, 0, 1, 12), mode, compress: false, forceDosTimestamp: true };
  for (const { path, from, size } of copies)
    zip.addReadStreamLazy(`${top}/${path}`, { ...fixed, size }, (give) =>
      give(null, createReadStream(from, { highWaterMark: BLOCK_BYTES }).on("error", fail)),
    );
  zip.end();
  return pipeline(zip.outputStream, output);
};

const isZip = ({ path }: UserFile): boolean => /\.zip$/i.test(path);

export const checkTarget = (target: UserFile): Effect.Effect<void, InputError> =>
  Effect.flatMap(
    attempt(
      () => existsSync(target.path) && (isZip(target) || isFile(target.path) || readdirSync(target.path).length > 0),
      (cause) => unwritable(target, cause),
    ),
    (taken) =>
      taken
        ? inputError(
            { file: target.shown },
            "it already exists, and a bundle never overwrites.",
            "Name a new path, or delete this one.",
          )
        : Effect.void,
  );

export const writeBundle = (
  bag: BagFiles,
  target: UserFile,
  options: BundleOptions,
): Effect.Effect<void, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const copies = yield* Effect.forEach(sortedByPath(bag), ([path, blob]) =>
      Effect.map(pathOfBlob(blob), (from) => ({ path, from, size: blob.bytes })),
    );
    const temporary = `${target.path}.${randomUUID()}.tmp`;
    yield* attempt(
      async (): Promise<void> => {
        mkdirSync(dirname(target.path), { recursive: true });
        try {
          if (isZip(target)) await writeZip(copies, temporary, options);
          else writeFolder(copies, temporary, options);
          renameSync(temporary, target.path);
          if (options.signature) writeFileSync(signatureOf(target).path, options.signature, { flag: "wx" });
        } finally {
          rmSync(temporary, { recursive: true, force: true });
        }
      },
      (cause) => unwritable(target, cause),
    ).pipe(Effect.uninterruptible);
  });
