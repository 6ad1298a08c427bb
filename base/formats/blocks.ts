// Reads a file without holding it open, so that a reader can be abandoned at any point.
import { readRange } from "../file-reading.ts";

const BLOCK_BYTES = 1 << 18;

export function* blocksIn(path: string, start = 0, end = Number.POSITIVE_INFINITY): Generator<Buffer> {
  for (let position = start; position < end; ) {
    const block = readRange(path, position, Math.min(BLOCK_BYTES, end - position));
    if (block.length === 0) return;
    position += block.length;
    yield block;
  }
}
