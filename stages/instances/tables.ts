// Opens each data file of a source.

import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { InputError, inputError } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { USE_A_LOADER } from "../../base/formats/file-type.ts";
import { openTable } from "../../base/formats/open.ts";
import type { ReadOptions, Table } from "../../base/formats/table.ts";
import { fromData, setting } from "../../base/marked-text.ts";
import type { Loader } from "../../base/plugin-types.ts";
import { matchingGlob } from "../../base/time-limit.ts";
import { counted, listed, quoted } from "../../base/wording.ts";
import { type Blob, type Blobs, pathOfBlob, readBlob } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import type { PluginCode } from "../plugin.ts";
import { loadedTable } from "./loaded-table.ts";
import { asReadingError, isArchiveBlob, type Member, unpack } from "./members.ts";

/** How to read one source. */
export type SourcePart = {
  /**
   * The label of the input that holds the source. An error names its file as this label, then a slash and any member.
   */
  readonly label: string;
  /** The file's name, or only the part of it that affects how its rows are read. */
  readonly name: string;
  /** A glob of the members to read. */
  readonly files: string | null;
  readonly split: string | null;
  /** The label of its text's encoding, if the benchmark declares one. */
  readonly encoding?: string;
};

export interface OpenTable {
  readonly part: SourcePart;
  /** Empty where the source is the file itself. */
  readonly member: string;
  readonly table: Table;
}

export interface Opened {
  readonly tables: readonly OpenTable[];
  /** The names of the members that are not read. */
  readonly others: readonly string[];
}

const DATA_NAME = /\.(csv|tsv|json|jsonl|ndjson|xlsx|parquet|feather)$/i;

/** Names the file in an error from a reader that saw only its bytes. */
export const inMember =
  ({ label }: SourcePart, member: string) =>
  <E>(error: E): E | InputError =>
    error instanceof InputError && error.place.file === undefined
      ? inputError({ ...error.place, file: member === "" ? label : `${label}/${member}` }, error.problem, error.fix)
      : error;

export const memberFilter = async (
  { files }: Pick<SourcePart, "files">,
  anyName: boolean,
): Promise<(name: string) => boolean> => {
  if (files === null) return (name: string): boolean => anyName || DATA_NAME.test(name);
  const matches = (await import("picomatch")).default(files, { dot: true });
  return (name: string): boolean => matchingGlob(files, () => matches(name) || matches(`${name}.gz`));
};

const noMembers = ({ files }: SourcePart, others: readonly string[]): InputError =>
  inputError(
    {},
    `${files === null ? "it holds no data file" : `no file in it matches ${quoted(files)}`}${others.length > 0 ? `, only ${fromData(listed(others, 4))}` : ""}.`,
    `Pick its files with ${setting('"files"')}, and for one row per text file set ${setting('"format: text"')}.${others.some((name) => /\.xml$/i.test(name)) ? ` ${USE_A_LOADER}` : ""}`,
  );

export const openTables = (
  part: SourcePart,
  blob: Blob,
  reading: ReadOptions,
  loader?: PluginCode<Loader>,
): Effect.Effect<Opened, InputError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const { encoding = reading.encoding } = part;
    const open = (file: Member, member: string): Effect.Effect<OpenTable, InputError | ReadError, Blobs> =>
      Effect.gen(function* () {
        const [path, bytes] = [yield* pathOfBlob(file.blob), loader && (yield* readBlob(file.blob))];
        const table = yield* attempt(
          () =>
            loader && bytes
              ? loadedTable(loader, file.name, bytes, encoding)
              : openTable(path, file.name, { ...reading, encoding }),
          asReadingError,
        );
        return { part, member, table };
      }).pipe(Effect.mapError(inMember(part, member)));

    const whole = { name: part.name, blob };
    if (!(yield* isArchiveBlob(blob))) {
      if (part.files !== null)
        return yield* inputError({}, "it is one file, not a folder or an archive.", `Remove ${setting('"files"')}.`);
      return { tables: [yield* open(whole, "")], others: [] };
    }
    const wanted = yield* Effect.promise(() => memberFilter(part, loader !== undefined || reading.format === "text"));
    let { members, others } = yield* unpack(whole, wanted);
    // A lone file is the data, whatever it is called.
    if (members.length === 0 && others.length === 1 && part.files === null)
      ({ members, others } = yield* unpack(whole, () => true));
    if (members.length === 0) return yield* noMembers(part, others);
    return { tables: yield* Effect.forEach(members, (file) => open(file, file.name)), others };
  }).pipe(Effect.mapError(inMember(part, "")));

/** What was inferred, once the rows are read. It names no member, as a file may be named for a patient. */
export const inferredIn = ({ tables, others }: Opened): string[] => {
  const findings = new Map<string, number>();
  for (const finding of tables.flatMap(({ table }) => table.inferred()))
    findings.set(finding, (findings.get(finding) ?? 0) + 1);
  return [
    ...(tables.length > 1 || others.length > 0
      ? [`${counted(tables.length, "file")} read${others.length > 0 ? `, and ${others.length} passed over` : ""}`]
      : []),
    ...[...findings].map(([finding, files]) =>
      tables.length > 1 ? `${finding} in ${counted(files, "file")}` : finding,
    ),
  ];
};

/** The columns of all the tables, each spelled as in the first file that has it. */
export const allColumns = (tables: readonly OpenTable[]): string[] => {
  const columns = [...(tables[0]?.table.columns ?? [])];
  for (const { table } of tables)
    columns.push(...table.columns.filter((name) => findColumn(name, columns) === undefined));
  return columns;
};
