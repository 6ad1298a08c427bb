// Reads parallel text files as one table. Each file is a column, and each line number is a row.

import { inputError } from "../../base/errors.ts";
import type { Table, TableRow } from "../../base/formats/table.ts";
import { counted } from "../../base/wording.ts";
import type { OpenTable } from "./tables.ts";

const linesIn = async ({ table }: OpenTable): Promise<string[]> => {
  let text = "";
  for await (const { fields } of table.rows) text += fields.text;
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
};

/** Throws an `InputError`. */
export const joinAlignedFiles = (files: readonly OpenTable[], columns: readonly string[]): OpenTable => {
  const [first] = files;
  if (first === undefined || files.length !== columns.length)
    throw inputError(
      { file: first?.part.label ?? "" },
      `"aligned_lines" names ${counted(columns.length, "column")}, and there ${files.length === 1 ? "is" : "are"} ${counted(files.length, "file")}.`,
      "Give one file for each.",
    );
  async function* rows(): AsyncGenerator<TableRow> {
    const sides = await Promise.all(files.map(linesIn));
    const lengths = sides.map(({ length }) => length);
    if (new Set(lengths).size > 1)
      throw inputError(
        {},
        `the aligned files have ${lengths.join(" and ")} lines.`,
        "Give each one line for each row, even if it is empty.",
      );
    for (let index = 0; index < (lengths[0] ?? 0); index++)
      yield {
        line: index + 1,
        fields: Object.fromEntries(columns.map((name, side) => [name, sides[side]?.[index] ?? ""])),
      };
  }
  const table: Table = { ...first.table, columns, rows: rows() };
  return { ...first, table };
};
