// Reads a file of any size in bounded memory, and tells from a file's metadata when it need not be read again.

import type { BigIntStats } from "node:fs";
import { closeSync, openSync, readSync } from "node:fs";
import type { Readable } from "node:stream";

export const BLOCK_BYTES = 1 << 18;
export const NEWLINE = 0x0a;

/** Keeps the file open until the generator ends, so every block comes from the same file even if it is replaced. */
export function* blocksOf(path: string, start = 0): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    for (let position = start; ; ) {
      const block = Buffer.allocUnsafe(BLOCK_BYTES);
      const length = readSync(file, block, 0, BLOCK_BYTES, position);
      if (length === 0) return;
      position += length;
      yield block.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** Each line keeps its newline, so that the caller can recognise a last line that was cut short. */
export function* linesOf(blocks: Iterable<Buffer>): Generator<Buffer> {
  let unfinished: Buffer[] = [];
  for (const block of blocks) {
    let start = 0;
    for (let end = block.indexOf(NEWLINE); end !== -1; end = block.indexOf(NEWLINE, start)) {
      const piece = block.subarray(start, end + 1);
      yield unfinished.length === 0 ? piece : Buffer.concat([...unfinished, piece]);
      unfinished = [];
      start = end + 1;
    }
    if (start < block.length) unfinished.push(block.subarray(start));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}

export const readRange = (path: string, start: number, length: number): Buffer => {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, start));
  } finally {
    closeSync(file);
  }
};

/** Opens a stream only when it is first read. A stream that fails before it has a listener would end the process. */
export async function* openOnFirstRead(open: () => Readable | Promise<Readable>): AsyncGenerator<Buffer> {
  yield* await open();
}

/** Opens the file again for each block, so a reader can be abandoned at any point without leaking a file handle. */
export function* blocksInRange(path: string, start = 0, end = Number.POSITIVE_INFINITY): Generator<Buffer> {
  for (let position = start; position < end; ) {
    const block = readRange(path, position, Math.min(BLOCK_BYTES, end - position));
    if (block.length === 0) return;
    position += block.length;
    yield block;
  }
}

/** Some file systems record times in steps of two seconds, so an edit within that time may not change them. */
const SETTLING_MILLIS = 2000;

/** Whether the last change is old enough that any further edit will change the file's signature. */
export const hasSettled = ({ mtimeMs, ctimeMs }: BigIntStats, now: number): boolean =>
  now - Math.max(Number(mtimeMs), Number(ctimeMs)) > SETTLING_MILLIS;

/** If a file had settled and its signature is still the same, its content is taken to be unchanged. */
export const signatureOf = ({ size, mtimeNs, ctimeNs, ino }: BigIntStats): string =>
  [size, mtimeNs, ctimeNs, ino].join(" ");
