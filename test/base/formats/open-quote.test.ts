import { expect, test } from "vitest";
import { csvRows } from "../../../base/formats/csv-rows.ts";

const LINES = 'one line, with ""quotes""\nand another line\n';

const rowsOf = async (pieces: string[]) => {
  const rows = [];
  for await (const { cells } of csvRows(() => pieces, { delimiter: "," })) rows.push(cells);
  return rows;
};

test.each([
  [["end"], "2: a quote in this row is never closed."],
  [['x"', '"y'], "2: a quote in this row is never closed."],
  [[LINES.repeat(30_000), '"later, cell",x\n'], "2: a quote that opens in this row runs on into the next rows."],
])("a stray quote %# is reported where it opens", (ending, message) =>
  expect(rowsOf(['a,b\n"stray,x\n', LINES, LINES, LINES, ...ending])).rejects.toThrow(message),
);

test.each([[['"', ",x\n"]], [['""', '",x']], [['"', '"",x\n']]])(
  "a long cell that ends in %j is read",
  async (ending) => {
    const [, [cell, other]] = await rowsOf(['a,b\n"start\n', LINES, LINES, LINES, ...ending]);
    expect([cell.split("\n").length, other]).toEqual([8, "x"]);
  },
);
