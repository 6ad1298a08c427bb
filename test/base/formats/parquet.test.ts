import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { folder } from "../../support/folder.ts";
import { read, refusal } from "./files.ts";

const parquet = (options: object) => Buffer.from(parquetWriteBuffer(options));

const optional = (name: string, more: object) => ({ name, repetition_type: "OPTIONAL", ...more });
const text = (name: string) => optional(name, { type: "BYTE_ARRAY", converted_type: "UTF8" });
const column = (schema: object[], data: unknown[]) =>
  parquet({ schema: [{ name: "root", num_children: 1 }, ...schema], columnData: [{ name: "c", data }] });

test.each([
  ["007", [text("c")], "007"],
  ["9223372036854775807", [optional("c", { type: "INT64" })], 2n ** 63n - 1n],
  ["0.1", [optional("c", { type: "FLOAT" })], 0.1],
  ["true", [optional("c", { type: "BOOLEAN" })], true],
  ["-1.10", [optional("c", { type: "INT64", converted_type: "DECIMAL", scale: 2, precision: 9 })], -1.1],
  [
    "-0.05",
    [
      optional("c", {
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: 16,
        converted_type: "DECIMAL",
        scale: 2,
        precision: 30,
      }),
    ],
    -0.05,
  ],
  ["2024-01-02", [optional("c", { type: "INT32", converted_type: "DATE" })], new Date("2024-01-02")],
  [
    "2024-01-02T03:04:10.5Z",
    [optional("c", { type: "INT64", converted_type: "TIMESTAMP_MILLIS" })],
    new Date("2024-01-02T03:04:10.5Z"),
  ],
  [
    "[0.1,null]",
    [
      optional("c", { converted_type: "LIST", num_children: 1 }),
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      optional("element", { type: "FLOAT" }),
    ],
    [0.1, null],
  ],
  [
    '{"bytes":"data:application/octet-stream;base64,iVA=","2":"a.png"}',
    [optional("c", { num_children: 2 }), optional("bytes", { type: "BYTE_ARRAY" }), text("2")],
    { bytes: Uint8Array.of(0x89, 0x50), 2: "a.png" },
  ],
])("a column gives %s, and an empty cell for null", async (cell, schema, value) => {
  expect(await read(column(schema, [value, null]), "named.csv")).toMatchObject({
    format: "parquet",
    rows: [[cell], [""]],
    lines: [undefined, undefined],
  });
});

test("any rows survive any row groups and compression", async () => {
  const dir = folder();
  const rows = fc.array(fc.tuple(fc.string({ unit: "grapheme" }), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)), {
    minLength: 1,
  });
  const codecs = fc.constantFrom("SNAPPY", "GZIP", "UNCOMPRESSED");
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 1, max: 5 }), codecs, async (pairs, rowGroupSize, codec) => {
      const columnData = [
        { name: "q", type: "STRING", data: pairs.map(([q]) => q) },
        { name: "__proto__", type: "INT64", data: pairs.map(([, id]) => id) },
      ];
      const file = parquet({ columnData, rowGroupSize, codec, compressors: { GZIP: (bytes) => gzipSync(bytes) } });
      expect((await read(file, "", {}, dir)).rows).toEqual(pairs.map((pair) => pair.map(String)));
    }),
    { numRuns: 30 },
  );
});

test("a file that is cut short is refused", async () => {
  const file = column([text("c")], ["SECRET"]);
  expect(await refusal(read(file.subarray(0, -9)))).toContain("this Parquet file is damaged or cut short.");
});

test("a page that has lost its size is refused", async () => {
  const file = column([text("c")], ["SECRET"]);
  // After the magic come the page's type and its two sizes, each as a tag and one byte.
  file[8] = 0x12;
  expect(await refusal(read(file))).toContain("this Parquet file is damaged");
});
