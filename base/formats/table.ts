// What every reader returns: named columns, and rows whose cells are text, as typed.
export const FORMATS = ["csv", "tsv", "json", "jsonl", "xlsx", "parquet", "feather", "text"] as const;

export type Format = (typeof FORMATS)[number];

export interface TableRow {
  /** The line on which the record starts, or the sheet's row. Parquet and Feather have neither. */
  readonly line: number | undefined;
  /** Every column is an own key. JavaScript moves keys like "2" to the front, so take the order from `columns`. */
  readonly fields: Readonly<Record<string, string>>;
}

export interface Table {
  readonly format: Format;
  readonly columns: readonly string[];
  readonly headerLine: number | undefined;
  /** The sheet that is read, in a workbook. */
  readonly sheet?: string;
  /** The path to the rows, in a JSON file that holds them below its top level. */
  readonly records?: string;
  /** The rows can be read only once. The file is open only while they are being read. */
  readonly rows: AsyncIterable<TableRow>;
  /** Notes on what was inferred about the file. They are complete once the rows have been read. */
  readonly inferred: () => string[];
}

/** The user's settings for reading a file. Whatever is left out is inferred. */
export interface ReadOptions {
  readonly format?: Format | undefined;
  /** The label of a text file's encoding, such as "windows-1251". */
  readonly encoding?: string | undefined;
  readonly sheet?: string | undefined;
  /** The header's line, or its row in the sheet, counted from 1. */
  readonly headerRow?: number | undefined;
  /** A dotted path to the rows of a JSON file, in which `*` matches any key: `exams.*.data`. */
  readonly records?: string | undefined;
  /** Columns that the benchmark names. They help to find the header, the separator and the sheet. */
  readonly expected?: readonly string[] | undefined;
}
