import { int64, list, tableFromArrays, tableToIPC, utf8 } from "@uwdata/flechette";
import { expect, test } from "vitest";
import { decompressLz4 } from "../../../base/formats/lz4.ts";
import { folder } from "../../support/folder.ts";
import { read, refusal } from "./files.ts";

const data = { id: [2n ** 60n + 1n, null, 3n], note: ["007", "SECRET", "007"], codes: [["I10", null], [], null] };
const table = tableFromArrays(data, { types: { id: int64(), codes: list(utf8()) }, maxBatchRows: 2 });
const file = Buffer.from(tableToIPC(table, { format: "file" }));

test("a Feather file is known by its bytes, and its cells are exact", async () => {
  expect(await read(file, "data.csv")).toMatchObject({
    format: "feather",
    columns: ["id", "note", "codes"],
    rows: [
      ["1152921504606846977", "007", '["I10",null]'],
      ["", "SECRET", "[]"],
      ["3", "007", ""],
    ],
  });
});

test("a Feather file that is cut short is refused", async () => {
  const dir = folder();
  for (let length = 8; length < file.length; length += 23)
    expect(await refusal(read(file.subarray(0, length), "", {}, dir))).toContain("damaged or cut short");
});

test("LZ4 matches may overlap and reach into an earlier block, but not past either end", () => {
  // "ab" as it is, then a block with a match of 6 from 2 back and a last literal.
  const frame = (distance: string) =>
    Buffer.from(`04224d184040c0 02000080 6162 05000000 02${distance}00 1021 00000000`.replaceAll(" ", ""), "hex");
  expect(Buffer.from(decompressLz4(frame("02"), 9)).toString()).toBe("abababab!");
  expect(() => decompressLz4(frame("03"), 9)).toThrow();
  for (const length of [7, 8, 10]) expect(() => decompressLz4(frame("02"), length)).toThrow();
  for (let end = 0; end < frame("02").length; end++)
    expect(() => decompressLz4(frame("02").subarray(0, end), 9)).toThrow();
});
