// Reads one split of a benchmark's data as instances, and accounts for every row that it leaves out.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import { CORRECT_ANSWER, findColumn } from "../../base/formats/columns.ts";
import { columnsIn } from "../../base/formats/field-path.ts";
import type { ReadOptions, TableRow } from "../../base/formats/table.ts";
import { fromData } from "../../base/marked-text.ts";
import type { Loader } from "../../base/plugin-types.ts";
import { counted, listed, quoted } from "../../base/wording.ts";
import type { Blob, Blobs } from "../../cache/blobs.ts";
import type { StoreError } from "../../cache/errors.ts";
import * as Records from "../../cache/records.ts";
import { countFields, type FieldCounts } from "../extraction.ts";
import type { PluginCode } from "../plugin.ts";
import type { Instance } from "../records.ts";
import { type FileSettings, type Mapping, UnknownField } from "../task.ts";
import { joinAlignedFiles } from "./aligned-lines.ts";
import type { Fault } from "./choices.ts";
import type { LoaderCall } from "./loaders/loader.ts";
import { openLoaded } from "./loaders/open.ts";
import { asReadingError } from "./members.ts";
import { flatMapRows } from "./pattern-limit.ts";
import { findRepeats, KEEP_REPEATS, type Repeats } from "./repeats.ts";
import { idChecker } from "./row-ids.ts";
import { rowMapper } from "./row-mapper.ts";
import { allColumns, inferredIn, inMember, type OpenTable, openTables, type SourcePart } from "./tables.ts";

export type SplitConfig = FileSettings &
  Mapping & {
    readonly parts: readonly SourcePart[];
    readonly split: string | null;
    readonly idFields: readonly string[];
    /** The plug-in that reads the files. */
    readonly loader: PluginCode<Loader> | null;
    readonly builtInLoader: LoaderCall | null;
  };

export type SplitError = InputError | UnknownField;

export type RowFacts = {
  readonly rows: number;
  readonly columns: readonly string[];
  readonly headerLine: number | null;
  readonly hasAnswer: boolean;
  /** The columns that reveal the answer, and those that hold the options. */
  readonly answerColumns: readonly string[];
  readonly optionColumns: readonly string[];
  readonly emptyAnswers: number;
  /** For an extraction, the fields of the expected JSON. */
  readonly answerFields?: FieldCounts;
  readonly firstEmpty: { readonly file: string; readonly line: number | null; readonly row: string } | null;
  /** The other values of the split's field. */
  readonly otherSplits: readonly string[];
  /** The number of rows in the split named by `shares_cap_with`, if there is one. */
  readonly sharingCap?: number;
  /** What was inferred or left out while reading, by the source's label. */
  readonly inferred: Readonly<Record<string, readonly string[]>>;
};

export interface Split {
  readonly instances: Records.Batches<Instance, SplitError | StoreError>;
  /** Run this only after the last instance has been read. */
  readonly facts: Effect.Effect<RowFacts, SplitError | StoreError>;
}

const MAX_SPLITS_NAMED = 8;

const asError = (cause: unknown): SplitError | StoreError =>
  cause instanceof UnknownField ? cause : asReadingError(cause);

const readingOf = (config: SplitConfig): ReadOptions => {
  const { format, sheet, headerRow, records, conversation, fields, input, answer, options } = config;
  const named = [
    answer ?? CORRECT_ANSWER,
    ...input,
    ...(conversation === null ? [] : [conversation]),
    ...[options ?? []].flat(),
    ...fields.map(([, path]) => path),
    ...config.unpivot,
  ];
  return {
    format: format ?? undefined,
    sheet: sheet ?? undefined,
    headerRow: headerRow ?? undefined,
    records: records ?? undefined,
    expected: [...new Set(named.flatMap(columnsIn))],
  };
};

const fileOf = ({ part, member }: OpenTable): string => (member === "" ? part.label : `${part.label}/${member}`);

/** JSON leaves out a key that has no value. In a table, a column that one file lacks is more likely misnamed. */
const hasOptionalColumns = ({ table }: OpenTable): boolean => table.format === "json" || table.format === "jsonl";

/** Returns a function that gives one file's cells the column names that all the files share. */
const alignerOf = (open: OpenTable, columns: readonly string[]): ((row: TableRow) => TableRow["fields"]) => {
  const own = columns.map((name) => findColumn(name, open.table.columns));
  const absent = columns[own.indexOf(undefined)];
  if (absent !== undefined && !hasOptionalColumns(open))
    throw inputError(
      { file: fileOf(open) },
      `it has no column ${fromData(quoted(absent))}, as another of the data's files has.`,
      'Give them the same columns, or pick some with "files".',
    );
  return own.every((name, index) => name === columns[index] && name === open.table.columns[index])
    ? ({ fields }: TableRow): TableRow["fields"] => fields
    : ({ fields }: TableRow): TableRow["fields"] =>
        Object.fromEntries(
          columns.map((name, index) => [name, own[index] === undefined ? "" : (fields[own[index]] ?? "")]),
        );
};

/** Names a row in an error. Its number is needed where a line doesn't identify it, as in minified JSON or Parquet. */
const rowName = ({ table }: OpenTable, number: number): string =>
  table.headerLine === undefined ? `row ${number}` : "this row";

/** Names a row in an error about a later one, which may be in another file. */
const earlierRowName = (open: OpenTable, { line }: TableRow, number: number, isOnlyFile: boolean): string =>
  (open.table.headerLine === undefined || line === undefined ? `row ${number}` : `line ${line}`) +
  (isOnlyFile ? "" : ` of ${fromData(open.member || open.part.label)}`);

/** Throws `UnknownField`. */
const idColumnsOf = ({ idFields }: SplitConfig, columns: readonly string[]): string[] =>
  idFields.map((path) => {
    const column = findColumn(path, columns);
    if (column === undefined) throw new UnknownField({ key: ["id_field"], path, columns });
    return column;
  });

const readRows = (
  config: SplitConfig,
  inputs: Readonly<Record<string, Blob>>,
  repeats: Repeats,
): Effect.Effect<Split & { collapseColumns: readonly string[] }, SplitError | Records.ReadError, Blobs> =>
  Effect.gen(function* () {
    const { builtInLoader, parts, alignedLines, rowNumber, sharesCapWith } = config;
    const sources = builtInLoader
      ? [yield* openLoaded(builtInLoader, parts, inputs)]
      : yield* Effect.forEach(parts, (part) =>
          openTables(part, inputs[part.label] as Blob, readingOf(config), config.loader ?? undefined),
        );
    const opened = sources.map((source, index) => ({ ...source, label: parts[index]?.label ?? "" }));
    const files = opened.flatMap((source) => source.tables);
    const tables =
      alignedLines.length === 0 ? files : [yield* attempt(() => joinAlignedFiles(files, alignedLines), asError)];
    const columns = allColumns(tables);
    const mapper = yield* attempt(() => rowMapper(config, columns), asError);
    const idColumns = yield* attempt(() => idColumnsOf(config, mapper.columns), asError);
    const checkId = Arr.isNonEmptyArray(idColumns) ? idChecker(idColumns) : undefined;
    const tally = { rows: 0, emptyAnswers: 0, filtered: 0, elsewhere: 0, sharingCap: 0 };
    const otherSplits = new Set<string>();
    const answerFields = config.task === "extraction" ? new Map<string, number>() : undefined;
    let firstEmpty: RowFacts["firstEmpty"] = null;

    const isKept = ({ split }: SourcePart, fields: Instance["fields"]): boolean => {
      const own = split ?? mapper.splitOf(fields) ?? config.split;
      if (own !== config.split) {
        tally.elsewhere++;
        if (own === sharesCapWith && mapper.passes(fields)) tally.sharingCap++;
        if (otherSplits.size < MAX_SPLITS_NAMED && own) otherSplits.add(own);
        return false;
      }
      if (mapper.passes(fields)) return true;
      tally.filtered++;
      return false;
    };

    const instancesIn = (open: OpenTable): AsyncGenerator<Instance> => {
      const aligned = alignerOf(open, columns);
      let number = 0;
      return flatMapRows(config, open.table.rows, function* (row: TableRow): Generator<Instance> {
        number++;
        const inRow = ({ problem, fix }: Fault): InputError =>
          inputError(row.line === undefined ? {} : { line: row.line }, `${rowName(open, number)} ${problem}`, fix);
        for (const mapped of mapper.withFields(aligned(row))) {
          const fields = Either.getOrThrowWith(mapped, inRow);
          if (!isKept(open.part, fields)) continue;
          const kept = repeats.merged({ fields, ...Either.getOrThrowWith(mapper.references(fields), inRow) });
          if (kept === undefined) continue;
          if (kept.correct?.trim() === "" && tally.emptyAnswers++ === 0)
            firstEmpty = { file: fileOf(open), line: row.line ?? null, row: rowName(open, number) };
          if (answerFields) countFields(answerFields, kept.correct ?? "");
          const id = `id${tally.rows++}`;
          const numbered = rowNumber === null ? kept.fields : { ...kept.fields, [rowNumber]: `${tally.rows}` };
          const fault = checkId?.(numbered, earlierRowName(open, row, number, tables.length === 1));
          if (fault) throw inRow(fault);
          yield { id, ...kept, fields: numbered };
        }
      });
    };

    async function* batches(): AsyncGenerator<Instance[]> {
      let [batch, characters]: [Instance[], number] = [[], 0];
      for (const open of tables) {
        try {
          for await (const instance of instancesIn(open)) {
            for (const cell of Object.values(instance.fields)) characters += cell.length;
            if (batch.push(instance) < Records.BATCH_SIZE && characters < Records.BATCH_BYTES) continue;
            yield batch;
            [batch, characters] = [[], 0];
          }
        } catch (cause) {
          throw inMember(open.part, open.member)(cause);
        }
      }
      yield batch;
    }

    const headerLine = tables[0]?.table.headerLine;
    const noRows = (): InputError => {
      const place: Place = { file: opened[0]?.label ?? "" };
      if (tally.filtered > 0)
        return inputError(place, `the filter leaves out all ${counted(tally.filtered, "row")}.`, 'Check "filter".');
      if (tally.elsewhere > 0)
        return inputError(
          place,
          `no row is in the split ${quoted(config.split ?? "")}.`,
          `Name one that it has: ${otherSplits.size > 0 ? fromData(listed([...otherSplits].map(quoted))) : "none"}.`,
        );
      return headerLine === undefined
        ? inputError(place, "it has no rows.", "Add at least one.")
        : inputError({ ...place, line: headerLine }, "there are no rows below the header.", "Add at least one.");
    };

    const facts = (): RowFacts => {
      const lacking = tables.filter(({ table }) => table.columns.length < columns.length).length;
      const ofAll = [
        ...(lacking > 0 ? [`keys that other files have are taken as empty in ${counted(lacking, "file")}`] : []),
        ...mapper.gaps(),
        ...(tally.elsewhere > 0
          ? [`${counted(tally.elsewhere, "row")} not in the split ${quoted(config.split ?? "")}`]
          : []),
        ...(tally.filtered > 0 ? [`${counted(tally.filtered, "row")} left out by the filter`] : []),
        ...repeats.inferred(),
      ];
      if (tally.rows === 0) throw noRows();
      return {
        rows: tally.rows,
        columns: mapper.columns,
        headerLine: headerLine ?? null,
        hasAnswer: mapper.hasAnswer,
        answerColumns: mapper.answerColumns,
        optionColumns: mapper.optionColumns,
        emptyAnswers: tally.emptyAnswers,
        ...(answerFields && { answerFields: [...answerFields] }),
        firstEmpty,
        otherSplits: [...otherSplits],
        ...(sharesCapWith !== null && sharesCapWith !== config.split && { sharingCap: tally.sharingCap }),
        inferred: Object.fromEntries(
          opened.map((source, index) => [source.label, [...inferredIn(source), ...(index === 0 ? ofAll : [])]]),
        ),
      };
    };

    return {
      instances: Stream.fromAsyncIterable(batches(), asError),
      facts: attempt(facts, asError),
      collapseColumns: mapper.collapseColumns,
    };
  });

export const readSplit = (
  config: SplitConfig,
  inputs: Readonly<Record<string, Blob>>,
): Effect.Effect<Split, SplitError | Records.ReadError, Blobs> =>
  Effect.gen(function* () {
    if (config.collapse.length === 0) return yield* readRows(config, inputs, KEEP_REPEATS);
    // Rows that are about to be merged may share an id.
    const all = yield* readRows({ ...config, idFields: [] }, inputs, KEEP_REPEATS);
    return yield* readRows(config, inputs, yield* findRepeats(all.instances, all.collapseColumns));
  });
