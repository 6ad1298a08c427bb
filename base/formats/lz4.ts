// Decompresses one LZ4 frame of known size, for Feather files. Checksums are skipped, since Arrow's writers leave them
// out. flechette and Node have no LZ4 decoder, and lz4js fills a damaged block with zeros and reports no error.
const MAGIC = 0x184d2204;
const FLAGS = { dictionary: 0x01, contentSize: 0x08, blockChecksums: 0x10 };
const STORED = 0x80000000;
const SHORTEST_MATCH = 4;

/** Returns the position after the last byte that it wrote. A match may refer back into earlier blocks. */
const decompressBlock = (block: Buffer, output: Uint8Array, start: number): number => {
  let [read, written] = [0, start];
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = block.readUInt8(read++);
    return length;
  };
  for (;;) {
    const token = block.readUInt8(read++);
    const literals = lengthFrom(token >> 4);
    if (read + literals > block.length || written + literals > output.length) throw new Error("literals too long");
    for (const end = read + literals; read < end; ) output[written++] = block[read++] as number;
    if (read === block.length) return written;
    const distance = block.readUInt16LE(read);
    read += 2;
    const end = written + lengthFrom(token & 15) + SHORTEST_MATCH;
    if (distance === 0 || distance > written || end > output.length) throw new Error("match out of range");
    for (; written < end; written++) output[written] = output[written - distance] as number;
  }
};

export const decompressLz4 = ({ buffer, byteOffset, byteLength }: Uint8Array, length: number): Uint8Array => {
  const frame = Buffer.from(buffer, byteOffset, byteLength);
  const flags = frame.readUInt8(4);
  if (frame.readUInt32LE(0) !== MAGIC || flags & FLAGS.dictionary) throw new Error("not an LZ4 frame");
  const output = new Uint8Array(length);
  let [read, written] = [flags & FLAGS.contentSize ? 15 : 7, 0];
  for (let header = frame.readUInt32LE(read); header !== 0; header = frame.readUInt32LE(read)) {
    const block = frame.subarray(read + 4, read + 4 + (header % STORED));
    if (header >= STORED) output.set(block, written);
    written = header >= STORED ? written + block.length : decompressBlock(block, output, written);
    read += 4 + block.length + (flags & FLAGS.blockChecksums ? 4 : 0);
  }
  if (written !== length) throw new Error("bytes are missing");
  return output;
};
