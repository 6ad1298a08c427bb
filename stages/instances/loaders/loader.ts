// What a built-in loader is, and the helpers that loaders share. A loader makes one table from all of a benchmark's
// files, for data that a mapping can't describe.

import { inputError, type Place } from "../../../base/errors.ts";
import { openTable } from "../../../base/formats/open.ts";
import type { Table, TableRow } from "../../../base/formats/table.ts";
import { counted, quoted } from "../../../base/wording.ts";

export type LoaderCall = { readonly name: string; readonly options: Readonly<Record<string, string>> };

export interface StoredFile {
  /** Its path within its folder or archive, or else its own name. */
  readonly name: string;
  readonly path: string;
  /** The label of its encoding, if the benchmark declares one. */
  readonly encoding?: string | undefined;
  /** The name that an error message uses for it. */
  readonly label: string;
}

export interface BuiltInLoader {
  /** What a benchmark file calls it. */
  readonly name: `${"helm" | "titer"}.${string}`;
  /** The files come source by source, and by name within each. It throws an `InputError` that quotes no cell. */
  readonly load: (
    files: readonly StoredFile[],
    options: LoaderCall["options"],
  ) => Promise<Pick<Table, "columns" | "rows" | "inferred">>;
}

type GeneratedTable = Awaited<ReturnType<BuiltInLoader["load"]>>;

/**
 * Counts something that a loader left out or changed. Two calls of `note("file", "left out")` are reported as "2 files
 * left out".
 */
export type Note = (noun: string, finding: string, count?: number) => void;

export const generatedTable = async <const Column extends string>(
  columns: readonly Column[],
  make: (note: Note) => AsyncIterable<Record<Column, string>>,
): Promise<GeneratedTable> => {
  const findings = new Map<string, { noun: string; count: number }>();
  const note: Note = (noun, finding, count = 1) => {
    if (count > 0) findings.set(finding, { noun, count: count + (findings.get(finding)?.count ?? 0) });
  };
  async function* rows(): AsyncGenerator<TableRow> {
    for await (const fields of make(note)) yield { line: undefined, fields };
  }
  const inferred = (): string[] =>
    [...findings].map(([finding, { noun, count }]) => `${counted(count, noun)} ${finding}`);
  return { columns, rows: rows(), inferred };
};

interface RowMapping<From extends string, To extends string> {
  /** What the file must be, for an error message. */
  readonly file: string;
  readonly from: readonly From[];
  readonly to: readonly To[];
  readonly map: (row: Readonly<Record<From, string>>, place: Place) => Record<To, string>;
}

/** Makes a row from each row of one file. */
export const mappedTable = async <const From extends string, const To extends string>(
  [file, ...others]: readonly StoredFile[],
  { file: wanted, from, to, map }: RowMapping<From, To>,
): Promise<GeneratedTable> => {
  if (file === undefined || others.length > 0) throw inputError({}, "it must be one file.", `Name ${wanted}.`);
  const table = await openTable(file.path, file.name, { encoding: file.encoding, expected: from });
  const absent = from.find((column) => !table.columns.includes(column));
  if (absent !== undefined) throw inputError({}, `it has no column ${quoted(absent)}.`, `Name ${wanted}.`);
  async function* rows(): AsyncGenerator<TableRow> {
    for await (const { line, fields } of table.rows) {
      const row = Object.fromEntries(from.map((column) => [column, fields[column] ?? ""])) as Record<From, string>;
      yield { line, fields: map(row, line === undefined ? {} : { line }) };
    }
  }
  return { columns: to, rows: rows(), inferred: table.inferred };
};

export const yesOrNo = (holds: boolean): string => (holds ? "yes" : "no");

type Options = LoaderCall["options"];

export const textOption = (options: Options, name: string): string => {
  const value = options[name];
  if (value === undefined) throw inputError({ file: "loader_options" }, `${quoted(name)} is missing.`, "Add it.");
  return value;
};

export const countOption = (options: Options, name: string): number => {
  const value = textOption(options, name);
  if (!/^[1-9]\d{0,11}$/.test(value))
    throw inputError({ file: `${name}=${value}` }, "it must be a whole number, 1 or more.", "Correct the value.");
  return Number(value);
};

export const isCorrected = ({ variant }: Options): boolean => variant === "corrected";

/** Slots are filled in one pass, so a value that looks like a slot stays text. */
export const fillSlots = (wording: string, values: Options): string =>
  wording.replace(/\{(\w+)\}/g, (typed, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? "") : typed));
