// MEDEC's notes, each with the sentence in error and its correction, or the word for none.

import { inputError } from "../../../base/errors.ts";
import { strip } from "../../../base/python.ts";
import { type BuiltInLoader, mappedTable } from "./loader.ts";

const COLUMNS = ["Sentences", "Error Flag", "Error Sentence ID", "Corrected Sentence"];

/** Python turns every line end into \n as it reads a text file. */
const tidied = (cell = ""): string => strip(cell.replace(/\r\n?/g, "\n"));

export const medec: BuiltInLoader = {
  name: "helm.medec",
  load: (files) =>
    mappedTable(files, {
      file: "MEDEC's CSV file",
      from: COLUMNS,
      to: ["note", "reference"],
      map: (row, place) => {
        const [note = "", flag, sentence, correction] = COLUMNS.map((column) => tidied(row[column]));
        if (flag !== "0" && flag !== "1") throw inputError(place, '"Error Flag" is not 0 or 1.', "Correct the row.");
        const hasError = flag === "1" && correction !== "NA" && sentence !== "-1";
        return { note, reference: hasError ? `${sentence} ${correction}` : "CORRECT" };
      },
    }),
};
