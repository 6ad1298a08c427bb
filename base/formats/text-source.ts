// A text file of any size and encoding, as pieces that can be read again from the start.
import { StringDecoder } from "node:string_decoder";
import * as Either from "effect/Either";
import { type Encoding, encodingOf } from "../encoding.ts";
import { linesOf, NEWLINE, readRange } from "../file-reading.ts";
import { inputError } from "../input-error.ts";
import { blocksIn } from "./blocks.ts";

interface TextSource {
  readonly pieces: () => Iterable<string>;
  readonly inferred: readonly string[];
}

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const MOST_BLOCKS_IN_A_LINE = 32;

const startsCharacter = (byte: number): boolean => (byte & 0xc0) !== 0x80;

/** Minified JSON is one line, so a long line is checked in parts rather than held whole. */
const encodingOfFile = (path: string): Encoding => {
  const cutLines: number[] = [];
  let linesSeen = 0;
  function* blocks(): Generator<Buffer> {
    let unbroken = 0;
    for (const block of blocksIn(path)) {
      unbroken = block.includes(NEWLINE) ? 0 : unbroken + 1;
      if (unbroken < MOST_BLOCKS_IN_A_LINE) {
        yield block;
        continue;
      }
      const cut = Math.max(0, block.findIndex(startsCharacter));
      unbroken = 0;
      cutLines.push(linesSeen + 1);
      yield* [block.subarray(0, cut), Buffer.of(NEWLINE), block.subarray(cut)];
    }
  }
  function* lines(): Generator<Buffer> {
    for (const line of linesOf(blocks())) {
      linesSeen++;
      yield line;
    }
  }
  return Either.getOrThrowWith(encodingOf(lines()), ({ place: { line = 1 }, problem, fix }) =>
    inputError({ line: line - cutLines.filter((cut) => cut < line).length }, problem, fix),
  );
};

export const textSource = async (path: string): Promise<TextSource> => {
  const encoding = encodingOfFile(path);
  if (encoding === "UTF-8") {
    function* pieces(): Generator<string> {
      // Several times as fast as TextDecoder, which Node 20 sends through ICU when it streams.
      const decoder = new StringDecoder();
      const marked = readRange(path, 0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
      for (const block of blocksIn(path, marked ? BYTE_ORDER_MARK.length : 0)) yield decoder.write(block);
    }
    return { pieces, inferred: [] };
  }
  const iconv = (await import("iconv-lite")).default;
  function* pieces(): Generator<string> {
    const decoder = iconv.getDecoder(encoding);
    for (const block of blocksIn(path)) yield decoder.write(block);
    yield decoder.end() ?? "";
  }
  return { pieces, inferred: [`read as ${encoding}`] };
};
