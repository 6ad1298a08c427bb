// Checks a column's pages before hyparquet reads them: it trusts their sizes, and a damaged one can make it loop.
import { crc32 } from "node:zlib";
import type { AsyncBuffer, ColumnMetaData } from "hyparquet";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { LIMITS } from "./limits.ts";

const isWithin = (size: unknown, most: number): boolean => typeof size === "number" && size >= 0 && size <= most;

export const checkPages = async (file: AsyncBuffer, column: ColumnMetaData): Promise<void> => {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const bytes = await file.slice(start, start + Number(column.total_compressed_size));
  const reader = { view: new DataView(bytes), offset: 0 };
  let values = 0;
  while (reader.offset < bytes.byteLength - 1) {
    // The fields of PageHeader, by their numbers in Parquet's Thrift definition.
    const {
      field_2: expanded,
      field_3: stored,
      field_4: checksum,
      field_5: v1,
      field_8: v2,
    } = deserializeTCompactProtocol(reader);
    if (!isWithin(stored, bytes.byteLength - reader.offset) || !isWithin(expanded, LIMITS.rowGroupBytes)) {
      throw new Error("wrong page size");
    }
    if (v2 && ![v2.field_5, v2.field_6].every((levelBytes) => isWithin(levelBytes, stored))) {
      throw new Error("wrong size of levels");
    }
    if (checksum !== undefined && crc32(new Uint8Array(bytes, reader.offset, stored)) !== checksum >>> 0) {
      throw new Error("wrong checksum");
    }
    values += (v1 ?? v2)?.field_1 ?? 0;
    reader.offset += stored;
  }
  if (values !== Number(column.num_values)) throw new Error("values are missing");
};
