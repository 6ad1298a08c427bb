// Opens a data file of any format as a table.
import { extname } from "node:path";
import { inputError } from "../input-error.ts";
import { openCsv } from "./csv-table.ts";
import { openJson } from "./json-table.ts";
import { foreignBinary, foreignText, headOf, isFeather, isParquet, isZip, looksLikeJson } from "./signatures.ts";
import { FORMATS, type Format, type Reading, type Table } from "./table.ts";
import { openText } from "./text-table.ts";

interface Reader {
  readonly open: (path: string, reading: Reading, name: string) => Promise<Table>;
  readonly extensions?: readonly string[];
  /** For a binary format, which is known by its bytes whatever its name. */
  readonly hasMagic?: (head: string) => boolean;
}

const READERS: Readonly<Record<Format, Reader>> = {
  csv: { open: openCsv, extensions: [".csv"] },
  tsv: { open: openCsv, extensions: [".tsv"] },
  json: { open: (path, reading) => openJson(path, reading, false), extensions: [".json"] },
  jsonl: { open: (path, reading) => openJson(path, reading, true), extensions: [".jsonl", ".ndjson"] },
  xlsx: { open: async (path, reading) => (await import("./xlsx-table.ts")).openXlsx(path, reading), hasMagic: isZip },
  parquet: { open: async (path) => (await import("./parquet-table.ts")).openParquet(path), hasMagic: isParquet },
  feather: { open: async (path) => (await import("./feather-table.ts")).openFeather(path), hasMagic: isFeather },
  text: { open: (path, _, name) => openText(path, name) },
};

/** `name` is the user's name for the file, and may be "". Throws an `InputError` that has the line and not the file. */
export const openTable = async (path: string, name: string, reading: Reading): Promise<Table> => {
  const head = headOf(path);
  const byMagic = FORMATS.find((format) => READERS[format].hasMagic?.(head));
  const byName = FORMATS.find((format) => READERS[format].extensions?.includes(extname(name).toLowerCase()));
  // MedHELM reads its data as CSV, whatever the file is called.
  const isMedHelms = byName?.startsWith("json") && /^(?![\s\xef\xbb\xbf]*[[{`])[^\n]*correct_answer/.test(head);
  const format = reading.format ?? byMagic ?? (isMedHelms ? "csv" : byName) ?? (looksLikeJson(head) ? "json" : "csv");
  const foreign = foreignBinary(head) ?? (format === "text" ? undefined : foreignText(head));
  if (foreign) throw foreign;
  if (format !== byMagic && (byMagic !== undefined || READERS[format].hasMagic)) {
    throw inputError(
      {},
      `its format is given as ${format}, which it is not.`,
      "Leave the format out to have it inferred.",
    );
  }
  return READERS[format].open(path, reading, name);
};
