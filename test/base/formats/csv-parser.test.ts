import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CsvParser } from "../../../base/formats/csv-parser.ts";

const MARKS = ['"', '"', '""', ",", ";", "\t", "\n", "\r", "\r\n", " ", "\u00a0", "a", "é"];

test("the parser gives the cells that csv-parse gives, wherever the text is cut into pieces", () => {
  const piece = fc.string({ unit: fc.constantFrom(...MARKS), maxLength: 6 });
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom(",", ";", "\t"), fc.boolean(), (pieces, delimiter, padded) => {
      const parser = new CsvParser({ delimiter, padded, lenient: true });
      for (const text of pieces) parser.write(text);
      const byLibrary = () =>
        parse(pieces.join(""), {
          delimiter,
          record_delimiter: ["\r\n", "\n", "\r"],
          relax_column_count: true,
          relax_quotes: true,
          ltrim: padded,
        });
      if (parser.end() === "never closed") expect(byLibrary).toThrow("Quote Not Closed");
      else expect(parser.rows.map(({ cells }) => cells)).toEqual(byLibrary());
    }),
    { numRuns: 2000 },
  );
});
