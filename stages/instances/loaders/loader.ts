// A built-in loader makes one table of all a benchmark's files, where a mapping isn't enough.
import type { Table } from "../../../base/formats/table.ts";

export type LoaderCall = { readonly name: string; readonly options: Readonly<Record<string, string>> };

export interface StoredFile {
  /** Its way within its folder or archive, or else its own name. */
  readonly name: string;
  readonly path: string;
  /** What an error gives as its file. */
  readonly label: string;
}

export interface BuiltInLoader {
  /** What a benchmark file calls it. */
  readonly name: `helm.${string}`;
  /** The files come source by source, and by name within each. It throws an `InputError` that quotes no cell. */
  readonly load: (
    files: readonly StoredFile[],
    options: LoaderCall["options"],
  ) => Promise<Pick<Table, "columns" | "rows" | "inferred">>;
}
