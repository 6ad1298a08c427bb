// Reads a Feather file, which is Arrow's file format, one record batch at a time.

import { statSync } from "node:fs";
import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompress } from "fzstd";
import { inputError } from "../errors.ts";
import { readRange } from "../file-reading.ts";
import { fromData } from "../marked-text.ts";
import { counted, formatBytes, quoted } from "../wording.ts";
import { cellWriter } from "./feather-cells.ts";
import { damaged } from "./file-type.ts";
import { LIMITS } from "./limits.ts";
import { decompressLz4 } from "./lz4.ts";
import type { Table, TableRow } from "./table.ts";

const MAGIC = "ARROW1";
const MESSAGE_MARK = Buffer.from([0xff, 0xff, 0xff, 0xff]);
const RECORD_BATCH = 3;
const EXACT_VALUES = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };

const checkBatch = (bytes: number, rows = 0): void => {
  if (bytes <= LIMITS.rowGroupBytes && rows <= LIMITS.rowGroupRows) return;
  const problem = `a record batch is over ${formatBytes(LIMITS.rowGroupBytes)} or ${counted(LIMITS.rowGroupRows, "row")}.`;
  throw inputError({}, problem, "Save it with a smaller chunksize.");
};

const decodeMessages = (messages: Uint8Array[]): ReturnType<typeof tableFromIPC> => {
  let expanded = 0;
  const codecOf = (expand: typeof decompressLz4): Parameters<typeof setCompressionCodec>[1] => ({
    encode: (bytes: Uint8Array): Uint8Array => bytes,
    decode: (bytes: Uint8Array, length: number): Uint8Array => {
      expanded += length;
      checkBatch(expanded);
      return expand(bytes, length);
    },
  });
  setCompressionCodec(CompressionType.LZ4_FRAME, codecOf(decompressLz4));
  setCompressionCodec(
    CompressionType.ZSTD,
    codecOf((bytes, length) => decompress(bytes, new Uint8Array(length))),
  );
  const table = tableFromIPC(messages, EXACT_VALUES);
  checkBatch(expanded, table.numRows);
  return table;
};

/** The position of a field in a FlatBuffer's root table. A field with its default value is not stored, and has none. */
const fieldAt = (buffer: Buffer, index: number): number | undefined => {
  const table = buffer.readUInt32LE(0);
  const offsets = table - buffer.readInt32LE(table);
  const slot = 4 + 2 * index;
  const offset = slot < buffer.readUInt16LE(offsets) ? buffer.readUInt16LE(offsets + slot) : 0;
  return offset === 0 ? undefined : table + offset;
};

/**
 * Splits the file into its messages: the schema, then dictionaries and record batches. Given the whole file, flechette
 * would decompress every batch at once, so it is given one batch at a time.
 */
function* messagesOf(path: string): Generator<{ bytes: Uint8Array; isBatch: boolean }> {
  const tailAt = statSync(path).size - MAGIC.length - 4;
  const tail = readRange(path, Math.max(0, tailAt), MAGIC.length + 4);
  if (tail.toString("latin1", 4) !== MAGIC) throw new Error("no footer");
  const footerAt = tailAt - tail.readUInt32LE(0);
  const footer = readRange(path, Math.max(0, footerAt), Math.min(tailAt, tailAt - footerAt));
  const listAt = fieldAt(footer, 3);
  let batchesLeft = listAt === undefined ? 0 : footer.readUInt32LE(listAt + footer.readUInt32LE(listAt));
  for (let at = readRange(path, 0, 72).indexOf(MESSAGE_MARK); at < footerAt; ) {
    const prefix = readRange(path, Math.max(0, at), 8);
    const headerLength = prefix.readUInt32LE(4);
    if (prefix.indexOf(MESSAGE_MARK) !== 0 || at + headerLength > footerAt) throw new Error("no message");
    if (headerLength === 0) break;
    const header = readRange(path, at + 8, headerLength);
    const [typeAt, bodyLengthAt] = [fieldAt(header, 1), fieldAt(header, 3)];
    const length = 8 + headerLength + (bodyLengthAt === undefined ? 0 : Number(header.readBigUInt64LE(bodyLengthAt)));
    if (at + length > footerAt) throw new Error("cut short");
    checkBatch(length);
    const isBatch = header[typeAt ?? -1] === RECORD_BATCH;
    yield { bytes: readRange(path, at, length), isBatch };
    batchesLeft -= Number(isBatch);
    at += length;
  }
  if (batchesLeft !== 0) throw new Error("batches are missing");
}

const tableOf = (path: string): Table => {
  const [schema] = messagesOf(path);
  if (schema === undefined) throw new Error("no schema");
  const { fields } = decodeMessages([schema.bytes]).schema;
  const columns = fields.map(({ name }) => name);
  const duplicate = columns.find((name, index) => columns.indexOf(name) !== index);
  if (duplicate !== undefined)
    throw inputError({}, `two columns are named ${fromData(quoted(duplicate))}.`, "Rename one of them.");
  const writers = fields.map(({ name, type }) => ({ name, cellOf: cellWriter(type, name) }));

  async function* rows(): AsyncGenerator<TableRow> {
    const schemaAndDictionaries: Uint8Array[] = [];
    try {
      for (const { bytes, isBatch } of messagesOf(path)) {
        if (!isBatch) {
          schemaAndDictionaries.push(bytes);
          continue;
        }
        const batch = decodeMessages([...schemaAndDictionaries, bytes]);
        for (let row = 0; row < batch.numRows; row++) {
          const cells = writers.map(({ name, cellOf }, index) => [name, cellOf(batch.getChildAt(index).at(row))]);
          yield { line: undefined, fields: Object.fromEntries(cells) };
        }
      }
    } catch (cause) {
      throw damaged("Feather", cause);
    }
  }
  return { format: "feather", columns, headerLine: undefined, rows: rows(), inferred: () => [] };
};

export const openFeather = (path: string): Table => {
  try {
    return tableOf(path);
  } catch (cause) {
    throw damaged("Feather", cause);
  }
};
