// Reads a loader's files, so that an error names the one at fault.

import { inFile, inputError } from "../../../base/errors.ts";
import { openTable } from "../../../base/formats/open.ts";
import { textSource } from "../../../base/formats/text-source.ts";
import { quoted } from "../../../base/wording.ts";
import type { StoredFile } from "./loader.ts";

export const baseName = ({ name }: StoredFile): string => name.slice(name.lastIndexOf("/") + 1);

export const fileNamed = (files: readonly StoredFile[], name: string): StoredFile => {
  const [file, other] = files.filter((each) => [name, `${name}.gz`].includes(baseName(each)));
  if (file === undefined || other !== undefined)
    throw inputError({}, `the data must have exactly one ${name}.`, 'Check "source".');
  return file;
};

export const reading = <A>(file: StoredFile, read: (path: string) => Promise<A>): Promise<A> =>
  read(file.path).catch((cause: unknown) => {
    throw inFile(file.label)(cause);
  });

/** Line ends become "\n", as when Python reads a text file. */
export const textOf = (file: StoredFile): Promise<string> =>
  reading(file, async (path) => [...(await textSource(path, file.encoding)).pieces()].join("").replace(/\r\n?/g, "\n"));

/** `visit` may throw `BadCell`. */
export const eachRow = <const Column extends string>(
  file: StoredFile,
  format: "csv" | "tsv" | "parquet",
  needed: readonly Column[],
  visit: (cells: Readonly<Record<Column, string>>) => void,
): Promise<void> =>
  reading(file, async (path) => {
    const { columns, rows } =
      format === "parquet"
        ? await (await import("../../../base/formats/parquet-table.ts")).openParquet(path, needed)
        : await openTable(path, file.name, { format, encoding: file.encoding, expected: needed });
    const absent = needed.find((name) => !columns.includes(name));
    if (absent !== undefined)
      throw inputError({}, `it has no column ${quoted(absent)}.`, "Use the file as its authors publish it.");
    let number = 0;
    for await (const { line, fields } of rows) {
      number++;
      try {
        visit(fields as Record<Column, string>);
      } catch (cause) {
        if (!(cause instanceof BadCell)) throw cause;
        const [place, row] = line === undefined ? [{}, `row ${number}`] : [{ line }, "this row"];
        throw inputError(place, `${quoted(cause.column)} in ${row} is not ${cause.expected}.`, "Correct the cell.");
      }
    }
  });

export class BadCell extends Error {
  constructor(
    readonly column: string,
    readonly expected: string,
  ) {
    super();
  }
}

/** Tables are joined on numbers, which one export may write as 7 and another as 7.0. */
export const idIn = <Column extends string>(cells: Readonly<Record<Column, string>>, column: Column): string => {
  const id = /^\s*0*(\d+)(?:\.0*)?\s*$/.exec(cells[column])?.[1];
  if (id === undefined) throw new BadCell(column, "a whole number");
  return id;
};
