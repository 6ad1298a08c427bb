// Reads a whole text file as one row, for data that is a folder of notes.
import { statSync } from "node:fs";
import { inputError } from "../input-error.ts";
import { LIMITS, MOST_ROW_LENGTH } from "./limits.ts";
import type { Table, TableRow } from "./table.ts";
import { textSource } from "./text-source.ts";

export const openText = async (path: string, name: string): Promise<Table> => {
  if (statSync(path).size > MOST_ROW_LENGTH) {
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
