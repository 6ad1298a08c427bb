// MEDEC's notes, each with the sentence in error and its correction, or the word for none.

import { inputError } from "../../../base/errors.ts";
import { openTable } from "../../../base/formats/open.ts";
import type { TableRow } from "../../../base/formats/table.ts";
import { strip } from "../../../base/python.ts";
import { quoted } from "../../../base/wording.ts";
import type { BuiltInLoader } from "./loader.ts";

const COLUMNS = ["Sentences", "Error Flag", "Error Sentence ID", "Corrected Sentence"];

/** Python turns every line end into \n as it reads a text file. */
const tidied = (cell = ""): string => strip(cell.replace(/\r\n?/g, "\n"));

export const medec: BuiltInLoader = {
  name: "helm.medec",
  load: async ([file, ...others]) => {
    if (file === undefined || others.length > 0) throw inputError({}, "it must be one file.", "Name MEDEC's CSV file.");
    const table = await openTable(file.path, file.name, { encoding: file.encoding, expected: COLUMNS });
    const absent = COLUMNS.find((column) => !table.columns.includes(column));
    if (absent !== undefined) throw inputError({}, `it has no column ${quoted(absent)}.`, "Name MEDEC's CSV file.");
    async function* rows(): AsyncGenerator<TableRow> {
      for await (const { line, fields } of table.rows) {
        const [note = "", flag, sentence, correction] = COLUMNS.map((column) => tidied(fields[column]));
        if (flag !== "0" && flag !== "1")
          throw inputError(line === undefined ? {} : { line }, '"Error Flag" is not 0 or 1.', "Correct the row.");
        const hasError = flag === "1" && correction !== "NA" && sentence !== "-1";
        yield { line, fields: { note, reference: hasError ? `${sentence} ${correction}` : "CORRECT" } };
      }
    }
    return { columns: ["note", "reference"], rows: rows(), inferred: table.inferred };
  },
};
