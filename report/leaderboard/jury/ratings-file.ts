// Reads a file of ratings by people, and works out what each of its columns means.

import { readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { attempt } from "../../../base/attempt.ts";
import { InputError, inFile, inputError } from "../../../base/errors.ts";
import { findColumn } from "../../../base/formats/columns.ts";
import { openTable } from "../../../base/formats/open.ts";
import { type UserFile, unreadable } from "../../../base/user-file.ts";
import { warnIfShown } from "../../../base/warnings.ts";
import { type BlobDigest, digestOf } from "../../../cache/digest.ts";
import { ITEM, RATER } from "./items.ts";

/**
 * The accepted headings for each column: first the one in Titer's rating sheet, then those in the MedHELM paper's file.
 */
const HEADINGS = {
  item: [ITEM],
  rater: [RATER, "username"],
  instance: ["instance", "instance_id"],
  model: ["model", "model_key"],
  benchmark: ["benchmark", "dataset_name"],
} as const;

type Key = keyof typeof HEADINGS;

export interface RatingsRow {
  readonly place: InputError["place"];
  /** A value is empty if the file has no such column. Only `rater` never is. */
  readonly keys: Readonly<Record<Key, string>>;
  readonly cells: Readonly<Record<string, string>>;
}

export interface RatingsFile {
  readonly shown: string;
  readonly digest: BlobDigest;
  /** Whether the project file lists it. */
  readonly isDeclared: boolean;
  readonly columns: readonly string[];
  /**
   * Pairs of a column of ratings and the column with the jury's scores for it. Empty if the file has no jury scores.
   */
  readonly scored: readonly { readonly rating: string; readonly jury: string }[];
  readonly rows: readonly RatingsRow[];
}

const juryColumnPairs = (columns: readonly string[]): RatingsFile["scored"] =>
  columns.flatMap((rating) => {
    const jury = findColumn(`llm_${rating}`, columns) ?? findColumn(`jury_${rating}`, columns);
    return jury === undefined ? [] : [{ rating, jury }];
  });

/** People often write their name in the first row only. If a file has no name or several, its own name stands in. */
const withRaters = (rows: readonly RatingsRow[], shown: string): RatingsRow[] => {
  const [name = shown, other] = new Set(rows.map(({ keys }) => keys.rater).filter(Boolean));
  const unnamed = other === undefined ? name : shown;
  return rows.map((row) => ({ ...row, keys: { ...row.keys, rater: row.keys.rater || unnamed } }));
};

const read = async (
  { path, shown }: UserFile,
  isDeclared: boolean,
): Promise<RatingsFile & { readonly inferred: readonly string[] }> => {
  const table = await openTable(path, shown, { expected: Object.values(HEADINGS).flat() });
  const { columns, headerLine } = table;
  const found = Object.entries(HEADINGS).map(
    ([key, names]) => [key, names.flatMap((name) => findColumn(name, columns) ?? [])[0]] as const,
  );
  if (!found.some(([key, column]) => (key === "item" || key === "instance") && column !== undefined))
    throw inputError(
      headerLine === undefined ? {} : { line: headerLine },
      `it has no column "${ITEM}" or "instance", to say which reply a row rates.`,
      'Start from a sheet that "titer jury --sheet" writes, and keep its headings.',
    );
  const rows: RatingsRow[] = [];
  for await (const { line, fields } of table.rows) {
    const keys = found.map(([key, column]) => [key, column === undefined ? "" : (fields[column] ?? "").trim()]);
    rows.push({
      place: { file: shown, ...(line !== undefined && { line }) },
      keys: Object.fromEntries(keys) as RatingsRow["keys"],
      cells: fields,
    });
  }
  return {
    shown,
    digest: digestOf(readFileSync(path)) as BlobDigest,
    isDeclared,
    columns,
    scored: juryColumnPairs(columns),
    rows: withRaters(rows, shown),
    inferred: table.inferred(),
  };
};

export const readRatingsFile = (file: UserFile, isDeclared: boolean): Effect.Effect<RatingsFile, InputError> =>
  attempt(
    () => read(file, isDeclared),
    (cause) => (cause instanceof InputError ? inFile(file.shown)(cause) : unreadable(file, cause)),
  ).pipe(
    Effect.tap(({ inferred }) =>
      inferred.length > 0 ? warnIfShown(`${file.shown}: ${inferred.join("; ")}.`) : Effect.void,
    ),
  );
