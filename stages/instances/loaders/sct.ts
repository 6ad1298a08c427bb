// SCT-Bench's cases, each with the experts' weights for the five ratings.

import { inputError } from "../../../base/errors.ts";
import { blocksOf } from "../../../base/file-reading.ts";
import type { TableRow } from "../../../base/formats/table.ts";
import { floatOf } from "../../../base/python.ts";
import { counted, quoted } from "../../../base/wording.ts";
import type { BuiltInLoader } from "./loader.ts";

const TEXTS = ["sct_stem", "question", "additional_info"];
const RATINGS = ["-2", "-1", "0", "+1", "+2"];
const WEIGHTS = RATINGS.map((rating) => rating.replace("+", ""));
const FIX = "Name SCT-Bench's CSV file.";

/** Pacific AI's fork of MedHELM drops the bytes that aren't UTF-8. A U+FFFD that the file itself has is kept. */
const lossyText = (bytes: Buffer): string =>
  bytes
    .toString("latin1")
    .split("\xef\xbf\xbd")
    .map((piece) => Buffer.from(piece, "latin1").toString().replaceAll("\ufffd", ""))
    .join("\ufffd");

const recordsIn = async (text: string): Promise<string[][]> => {
  const { parse } = await import("csv-parse/sync");
  try {
    return parse(text.replace(/\r\n?/g, "\n"), {
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
    });
  } catch {
    throw inputError({}, "it is not valid CSV.", FIX);
  }
};

export const sct: BuiltInLoader = {
  name: "helm.sct",
  load: async ([file, ...others]) => {
    if (file === undefined || others.length > 0) throw inputError({}, "it must be one file.", FIX);
    const bytes = Buffer.concat([...blocksOf(file.path)]);
    const text = lossyText(bytes);
    const [header = [], ...records] = await recordsIn(text);
    const absent = [...TEXTS, ...WEIGHTS].find((column) => !header.includes(column));
    if (absent !== undefined) throw inputError({}, `it has no column ${quoted(absent)}.`, FIX);
    let incomplete = 0;

    async function* rows(): AsyncGenerator<TableRow> {
      for (const [index, record] of records.entries()) {
        const cell = (column: string): string => record[header.indexOf(column)] ?? "";
        if (TEXTS.some((column) => cell(column) === "")) {
          incomplete++;
          continue;
        }
        const weights = WEIGHTS.map((column) => floatOf(cell(column)));
        if (!weights.every((weight) => weight >= 0))
          throw inputError({}, `row ${index + 1} has a weight that is not a number, 0 or more.`, FIX);
        const fields = {
          ...Object.fromEntries(TEXTS.map((column) => [column, cell(column)])),
          expert_distribution: JSON.stringify(weights),
          rating: RATINGS[weights.indexOf(Math.max(...weights))] ?? "",
        };
        yield { line: undefined, fields };
      }
    }
    const dropped = bytes.length - Buffer.byteLength(text);
    return {
      columns: [...TEXTS, "expert_distribution", "rating"],
      rows: rows(),
      inferred: (): string[] => [
        ...(dropped > 0 ? [`${counted(dropped, "byte")} left out for not being UTF-8`] : []),
        ...(incomplete > 0 ? [`${counted(incomplete, "row")} left out for an empty text`] : []),
      ],
    };
  },
};
