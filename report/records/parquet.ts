// Writes a flat table as Parquet. Each batch of rows is one row group, so the file is never held in memory whole.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { Blobs } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { FlatTable } from "./instance-table.ts";

/**
 * Every Parquet file starts with "PAR1". The mark after it tells an earlier export from a file of the user's own.
 * Readers never see it, because they find the data by the offsets in the file's footer.
 */
const MARK = "titer";
export const PARQUET_SIGNATURE = `PAR1${MARK}`;

const PARQUET_TYPES = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  integer: { type: "INT32" },
  number: { type: "DOUBLE" },
} as const;

export const tableAsParquet = ({ columns, rows }: FlatTable): Stream.Stream<Buffer, ReadError, Blobs> =>
  Stream.flatMap(
    Effect.promise(() => import("hyparquet-writer")),
    ({ ByteWriter, ParquetWriter }) => {
      const writer = new ByteWriter();
      const schema = [
        { name: "root", num_children: columns.length },
        ...columns.map(({ name, type }) => ({ name, repetition_type: "OPTIONAL" as const, ...PARQUET_TYPES[type] })),
      ];
      const file = new ParquetWriter({ writer, schema, statistics: false });
      writer.appendBytes(Buffer.from(MARK));
      const takeBytes = (): Buffer => {
        const bytes = Buffer.from(writer.getBuffer());
        writer.index = 0;
        return bytes;
      };
      const rowGroups = Stream.map(rows, (batch) => {
        const columnData = columns.map(({ name }, index) => ({ name, data: batch.map((row) => row[index]) }));
        void file.write({ columnData, rowGroupSize: batch.length });
        return takeBytes();
      });
      const footer = Stream.sync(() => {
        void file.finish();
        return takeBytes();
      });
      return Stream.concat(rowGroups, footer);
    },
  );
