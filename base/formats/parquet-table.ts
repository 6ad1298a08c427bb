// Reads a Parquet file one row group at a time.

import { statSync } from "node:fs";
import { brotliDecompressSync, crc32, gunzipSync } from "node:zlib";
import { decompress } from "fzstd";
import type { ColumnMetaData } from "hyparquet";
import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type RowGroup,
} from "hyparquet";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { inputError } from "../errors.ts";
import { readRange } from "../file-reading.ts";
import { fromData } from "../marked-text.ts";
import { counted, formatBytes, quoted } from "../wording.ts";
import { damaged } from "./file-type.ts";
import { LIMITS } from "./limits.ts";
import { asStored, cellOf, isoTimestamp, safeName, textOfBytes } from "./parquet-cells.ts";
import type { Table, TableRow } from "./table.ts";

const isWithin = (size: unknown, most: number): boolean => typeof size === "number" && size >= 0 && size <= most;

/** Checks a column's pages before hyparquet reads them. It trusts their sizes, so a damaged page could make it loop. */
const checkPages = async (file: AsyncBuffer, column: ColumnMetaData): Promise<void> => {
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

const COMPRESSORS: Compressors = {
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: Math.max(1, length) }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: Math.max(1, length) }),
  ZSTD: (input, length) => decompress(input, new Uint8Array(length)),
};
const CODECS = ["UNCOMPRESSED", "SNAPPY", ...Object.keys(COMPRESSORS)];

const PARSERS = {
  stringFromBytes: textOfBytes,
  timestampFromNanoseconds: (count: bigint): string => isoTimestamp(count, "NANOS"),
};

const fileAt = (path: string): AsyncBuffer => {
  const byteLength = statSync(path).size;
  const slice = (start: number, end = byteLength): ArrayBuffer =>
    new Uint8Array(readRange(path, start, Math.min(end, byteLength) - start)).buffer;
  return { byteLength, slice };
};

const checkGroup = ({ num_rows, columns }: RowGroup): void => {
  const chunks = columns.flatMap(({ meta_data }) => meta_data ?? []);
  const unknown = chunks.find(({ codec }) => !CODECS.includes(codec));
  if (unknown) throw inputError({}, `it is compressed with ${unknown.codec}.`, "Save it with snappy, gzip or zstd.");
  const bytes = chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
  if (bytes > LIMITS.rowGroupBytes || num_rows > LIMITS.rowGroupRows) {
    const problem = `a row group is over ${formatBytes(LIMITS.rowGroupBytes)} or ${counted(LIMITS.rowGroupRows, "row")}.`;
    throw inputError({}, problem, "Save it with a smaller row_group_size.");
  }
};

const checkFile = ({ schema, row_groups }: FileMetaData, columns: readonly string[]): void => {
  const variant = schema.find(({ logical_type }) => logical_type?.type === "VARIANT");
  if (variant) throw inputError({}, `${fromData(quoted(variant.name))} has the type VARIANT.`, "Save it as JSON text.");
  const duplicate = columns.find((name, index) => columns.indexOf(name) !== index);
  if (duplicate !== undefined)
    throw inputError({}, `two columns are named ${fromData(quoted(duplicate))}.`, "Rename one of them.");
  for (const group of row_groups) checkGroup(group);
};

const withSafeNames = (group: RowGroup): RowGroup => ({
  ...group,
  columns: group.columns.map(({ meta_data, ...chunk }) => ({
    ...chunk,
    ...(meta_data && { meta_data: { ...meta_data, path_in_schema: meta_data.path_in_schema.map(safeName) } }),
  })),
});

const valuesIn = async (
  file: AsyncBuffer,
  whole: FileMetaData,
  group: RowGroup,
  only?: string[],
): Promise<unknown[][]> => {
  const metadata = {
    ...whole,
    schema: whole.schema.map(asStored),
    num_rows: group.num_rows,
    row_groups: [withSafeNames(group)],
  };
  for (const { meta_data } of group.columns) if (meta_data) await checkPages(file, meta_data);
  let values: unknown[][] = [];
  const onComplete = (rows: unknown[][]): void => {
    values = rows;
  };
  const picked = only && { columns: only.map(safeName) };
  await parquetRead({ file, metadata, ...picked, compressors: COMPRESSORS, parsers: PARSERS, utf8: false, onComplete });
  if (values.length !== Number(group.num_rows)) throw new Error("rows are missing");
  return values;
};

const tableOf = async (file: AsyncBuffer, only?: readonly string[]): Promise<Table> => {
  const metadata = await parquetMetadataAsync(file, { geoparquet: false });
  const children = parquetSchema(metadata).children.filter(({ element }) => only?.includes(element.name) ?? true);
  const columns = children.map(({ element }) => element.name);
  checkFile(metadata, columns);
  async function* rows(): AsyncGenerator<TableRow> {
    try {
      for (const group of metadata.row_groups) {
        for (const values of await valuesIn(file, metadata, group, only && columns)) {
          const cells = children.map((node, index) => [node.element.name, cellOf(values[index], node)]);
          yield { line: undefined, fields: Object.fromEntries(cells) };
        }
      }
    } catch (cause) {
      throw damaged("Parquet", cause);
    }
  }
  return { format: "parquet", columns, headerLine: undefined, rows: rows(), inferred: () => [] };
};

/** With `only`, the other columns are not decoded. */
export const openParquet = (path: string, only?: readonly string[]): Promise<Table> =>
  tableOf(fileAt(path), only).catch((cause: unknown) => {
    throw damaged("Parquet", cause);
  });
