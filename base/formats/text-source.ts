// Reads a text file of any size and encoding: as pieces of text for a parser, or whole as a table of one row.

import { statSync } from "node:fs";
import * as Either from "effect/Either";
import { decoderFor, type Encoding, encodingOf } from "../encoding.ts";
import { inputError } from "../errors.ts";
import { blocksInRange, linesOf, NEWLINE } from "../file-reading.ts";
import { LIMITS, MAX_ROW_LENGTH } from "./limits.ts";
import type { Table, TableRow } from "./table.ts";

interface TextSource {
  /** Each call reads the file again from its start. */
  readonly pieces: () => Iterable<string>;
  readonly inferred: readonly string[];
}

const MAX_BLOCKS_PER_LINE = 32;

const startsCharacter = (byte: number): boolean => (byte & 0xc0) !== 0x80;

/**
 * Minified JSON is a single line, so a very long line is cut into parts and never held whole. Those cuts are subtracted
 * from the line number in an error.
 */
const encodingOfFile = (path: string): Encoding => {
  const cutLines: number[] = [];
  let linesSeen = 0;
  function* blocks(): Generator<Buffer> {
    let blocksInLine = 0;
    for (const block of blocksInRange(path)) {
      blocksInLine = block.includes(NEWLINE) ? 0 : blocksInLine + 1;
      if (blocksInLine < MAX_BLOCKS_PER_LINE) {
        yield block;
        continue;
      }
      const cut = Math.max(0, block.findIndex(startsCharacter));
      blocksInLine = 0;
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
  const decode = await decoderFor(encoding);
  return { pieces: () => decode(blocksInRange(path)), inferred: encoding === "UTF-8" ? [] : [`read as ${encoding}`] };
};

/** Reads the whole file as one row, for data that is a folder of notes. */
export const openText = async (path: string, name: string): Promise<Table> => {
  if (statSync(path).size > MAX_ROW_LENGTH) {
    throw inputError({}, `it is over ${LIMITS.rowMegabytes} MB, too large for one row.`, "Check its format.");
  }
  const { pieces, inferred } = await textSource(path);
  async function* rows(): AsyncGenerator<TableRow> {
    yield { line: 1, fields: { file: name, text: [...pieces()].join("").replace(/\r\n?/g, "\n") } };
  }
  return {
    format: "text",
    columns: ["file", "text"],
    headerLine: undefined,
    rows: rows(),
    inferred: () => [...inferred],
  };
};
