// Reads a text file of any size and encoding: as pieces of text for a parser, or whole as a table of one row.

import { isAscii } from "node:buffer";
import { statSync } from "node:fs";
import * as Either from "effect/Either";
import { decoderFor, type Encoding, encodingOf, meansUtf8, undecodable } from "../encoding.ts";
import { type InputError, inputError } from "../errors.ts";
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
const encodingOfFile = (path: string): Either.Either<Encoding, InputError> => {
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
  return Either.mapLeft(encodingOf(lines()), ({ place: { line = 1 }, problem, fix }) =>
    inputError({ line: line - cutLines.filter((cut) => cut < line).length }, problem, fix),
  );
};

const isAsciiFile = (path: string): boolean => {
  for (const block of blocksInRange(path)) if (!isAscii(block)) return false;
  return true;
};

/** `declared` is the label of an encoding that the user gave. Without it, the encoding is detected. */
export const textSource = async (path: string, declared?: string): Promise<TextSource> => {
  const detected = encodingOfFile(path);
  const isUtf8 = Either.getOrUndefined(detected) === "UTF-8";
  const isDetected = declared === undefined || (isUtf8 && meansUtf8(declared));
  const encoding = isDetected ? Either.getOrThrowWith(detected, (error) => error) : declared;
  const decode = await decoderFor(encoding);
  const pieces = (): Iterable<string> => decode(blocksInRange(path));
  if (isDetected) return { pieces, inferred: isUtf8 ? [] : [`read as ${encoding}`] };
  const error = undecodable(pieces(), encoding);
  if (error) throw error;
  const doubt = isUtf8 && !isAsciiFile(path) ? ", though it looks like UTF-8" : "";
  return { pieces, inferred: [`read as ${encoding}${doubt}`] };
};

/** Reads the whole file as one row, for data that is a folder of notes. */
export const openText = async (path: string, name: string, encoding?: string): Promise<Table> => {
  if (statSync(path).size > MAX_ROW_LENGTH) {
    throw inputError({}, `it is over ${LIMITS.rowMegabytes} MB, too large for one row.`, "Check its format.");
  }
  const { pieces, inferred } = await textSource(path, encoding);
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
