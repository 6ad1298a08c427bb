// Opens a data file of any format as a table.
import { extname } from "node:path";
import { inputError } from "../errors.ts";
import { headOf, isFeather, isParquet, isZip, looksLikeJson, unsupportedBinary, unsupportedText } from "./file-type.ts";
import { openJson } from "./json-table.ts";
import { FORMATS, type Format, type ReadOptions, type Table } from "./table.ts";
import { openText } from "./text-source.ts";

interface Reader {
  readonly open: (path: string, options: ReadOptions, name: string) => Promise<Table>;
  readonly extensions?: readonly string[];
  /** Recognises a binary format by its first bytes, whatever the file is called. */
  readonly hasMagic?: (head: string) => boolean;
}

/** The CSV parser is loaded only when a CSV file is read, as are the libraries of the binary formats. */
const openCsv: Reader["open"] = async (path, options) => (await import("./csv-table.ts")).openCsv(path, options);

const READERS: Readonly<Record<Format, Reader>> = {
  csv: { open: openCsv, extensions: [".csv"] },
  tsv: { open: openCsv, extensions: [".tsv"] },
  json: { open: (path, options) => openJson(path, options, false), extensions: [".json"] },
  jsonl: { open: (path, options) => openJson(path, options, true), extensions: [".jsonl", ".ndjson"] },
  xlsx: { open: async (path, options) => (await import("./xlsx-table.ts")).openXlsx(path, options), hasMagic: isZip },
  parquet: { open: async (path) => (await import("./parquet-table.ts")).openParquet(path), hasMagic: isParquet },
  feather: { open: async (path) => (await import("./feather-table.ts")).openFeather(path), hasMagic: isFeather },
  text: { open: (path, { encoding }, name) => openText(path, name, encoding) },
};

/**
 * `name` is the user's name for the file, and may be "". An `InputError` from here has the line but not the file, which
 * the caller adds with `inFile`.
 */
export const openTable = async (path: string, name: string, options: ReadOptions): Promise<Table> => {
  const head = headOf(path);
  const byMagic = FORMATS.find((format) => READERS[format].hasMagic?.(head));
  const byName = FORMATS.find((format) => READERS[format].extensions?.includes(extname(name).toLowerCase()));
  // MedHELM reads its data as CSV, whatever the file is called.
  const isMisnamedCsv = byName?.startsWith("json") && /^(?![\s\xef\xbb\xbf]*[[{`])[^\n]*correct_answer/.test(head);
  const format =
    options.format ?? byMagic ?? (isMisnamedCsv ? "csv" : byName) ?? (looksLikeJson(head) ? "json" : "csv");
  const unsupported = unsupportedBinary(head) ?? (format === "text" ? undefined : unsupportedText(head, name));
  if (unsupported) throw unsupported;
  if (format !== byMagic && (byMagic !== undefined || READERS[format].hasMagic)) {
    throw inputError(
      {},
      `its format is given as ${format}, which it is not.`,
      "Leave the format out to have it inferred.",
    );
  }
  return READERS[format].open(path, options, name);
};
