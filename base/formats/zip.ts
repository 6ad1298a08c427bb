// Lists the files in a zip and streams each one, checking its size and checksum. No file handle is held between reads.

import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import {
  type Entry,
  fromRandomAccessReaderPromise,
  getFileNameLowLevel,
  RandomAccessReader,
  type ZipFile,
} from "yauzl";
import { inputError } from "../errors.ts";
import { blocksInRange, readRange } from "../file-reading.ts";
import { fromData } from "../marked-text.ts";
import { quoted } from "../wording.ts";
import { damaged } from "./file-type.ts";
import { checkEntries, checkExpansion } from "./limits.ts";

export interface ZipEntry {
  readonly name: string;
  readonly isRegular: boolean;
  readonly bytes: number;
  readonly content: () => AsyncIterable<Buffer>;
}

const FILE_TYPE = 0o170000;
const REGULAR_TYPES = [0, 0o100000];
const UTF8_NAMES = 0x800;

/** yauzl's own reader keeps the file open, and reads it in much smaller blocks. */
export class RangeReader extends RandomAccessReader {
  private readonly path: string;

  constructor(path: string) {
    super();
    this.path = path;
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(blocksInRange(this.path, start, end), { objectMode: false });
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    const copied = readRange(this.path, position, length).copy(into, offset);
    setImmediate(done, copied < length ? new Error("it ends early") : null);
  }
}

/** macOS writes names in UTF-8 without setting the flag that says so. */
const nameOf = ({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string =>
  getFileNameLowLevel(generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_NAMES : 0), fileNameRaw, extraFields, false);

async function* contentOf(zip: ZipFile, entry: Entry, name: string): AsyncGenerator<Buffer> {
  if (entry.isEncrypted())
    throw inputError({}, `${fromData(quoted(name))} in it is encrypted.`, "Pack it without a password.");
  if (!entry.canDecodeFileData()) {
    throw inputError(
      {},
      `${fromData(quoted(name))} in it is not compressed with Deflate.`,
      "Unpack it, or pack it as a plain zip.",
    );
  }
  let checksum = 0;
  try {
    for await (const block of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(block, checksum);
      yield block;
    }
    if (checksum !== entry.crc32) throw new Error("wrong checksum");
  } catch (cause) {
    throw damaged("zip", cause);
  }
}

/** Folders are left out. The stated sizes can be trusted, because yauzl stops an entry that grows past its own. */
export const zipEntries = async (path: string): Promise<ZipEntry[]> => {
  const { size } = statSync(path);
  const entries: ZipEntry[] = [];
  let expanded = 0;
  try {
    const options = { autoClose: false, lazyEntries: true, decodeStrings: false };
    const zip = await fromRandomAccessReaderPromise(new RangeReader(path), size, options);
    checkEntries(zip.entryCount);
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry);
      expanded += entry.uncompressedSize;
      checkExpansion(size, expanded);
      if (name.endsWith("/")) continue;
      const isRegular = REGULAR_TYPES.includes((entry.externalFileAttributes >>> 16) & FILE_TYPE);
      entries.push({ name, isRegular, bytes: entry.uncompressedSize, content: () => contentOf(zip, entry, name) });
    }
  } catch (cause) {
    throw damaged("zip", cause);
  }
  return entries;
};
