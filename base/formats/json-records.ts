// Follows a path such as `exams.*.data` through a JSON file, and gives the records at its end.

import { InputError, inputError } from "../errors.ts";
import { setting } from "../marked-text.ts";
import { TOP_LEVEL } from "./json-layout.ts";
import type { JsonScanner } from "./json-scanner.ts";
import { MAX_ROW_LENGTH, rowTooLong } from "./limits.ts";

type Cells = Map<string, string>;

export interface JsonRecord {
  readonly line: number;
  readonly cells: Cells;
  /** Cells from outside the record, nearest first: its key, and the scalars of each object that a `*` matched. */
  readonly inherited: readonly Cells[];
}

/**
 * What a pass over the file learns. An object's fields may come after its list of rows, so the first pass saves them in
 * `lateFields`, and the second pass adds them to those rows.
 */
export class ScanState {
  readonly inheritedNames = new Set<string>();
  readonly lateFields = new Map<number, Cells>();
  readonly entriesWithoutRows = new Set<number>();
  pathFound = false;
  topLevelValues = 0;
}

const KEY_COLUMN = "_key";

const recordAt = (json: JsonScanner, inherited: readonly Cells[]): JsonRecord => {
  const mark = json.peek();
  const { line } = json;
  if (mark !== "{") {
    json.skip();
    throw inputError(
      { line },
      "this record is not an object.",
      `Write each row like {"question": "…"}, or set ${setting("records")} to the path of the rows.`,
    );
  }
  const cells: Cells = new Map();
  let length = 0;
  for (const key of json.keys()) {
    const cell = json.cell();
    cells.set(key, cell);
    length += key.length + cell.length;
    if (length > MAX_ROW_LENGTH) throw rowTooLong(line);
  }
  return { line, cells, inherited };
};

/**
 * Reports any error at the line where `read` starts. In JSON Lines, a line that was cut short is only noticed on the
 * next one.
 */
export const withErrorsAtStartLine = <A>(json: JsonScanner, read: () => A): A => {
  const { line } = json;
  try {
    return read();
  } catch (cause) {
    throw cause instanceof InputError ? inputError({ line }, cause.problem, cause.fix) : cause;
  }
};

/** The rest of a path after `key`, or `undefined` if the path doesn't start with it. The key itself may hold dots. */
const pathAfter = (path: string, key: string): string | undefined =>
  `${path}.`.startsWith(`${key}.`) ? path.slice(key.length + 1) : undefined;

/** With no path, each top-level value is a record, as in JSON Lines. */
export function* recordsOf(json: JsonScanner, path: string | undefined, state: ScanState): Generator<JsonRecord> {
  let entries = 0;
  let listsFound = 0;

  function* rowsHere(inherited: readonly Cells[]): Generator<JsonRecord> {
    const keyed = json.peek() === "{";
    listsFound++;
    state.pathFound = true;
    if (keyed) state.inheritedNames.add(KEY_COLUMN);
    for (const key of json.keys())
      yield recordAt(json, keyed ? [new Map([[KEY_COLUMN, key]]), ...inherited] : inherited);
  }

  function* follow(rest: string, inherited: readonly Cells[], entry?: number): Generator<JsonRecord> {
    const isEntry = entry !== undefined && json.peek() === "{";
    const listsBefore = listsFound;
    if (!json.atContainer()) json.skip();
    else if (rest === "") yield* rowsHere(inherited);
    else {
      const own: Cells = new Map(isEntry ? state.lateFields.get(entry) : []);
      const late: Cells = new Map();
      const passedDown = isEntry ? [own, ...inherited] : inherited;
      const afterWildcard = pathAfter(rest, "*");
      for (const key of json.keys()) {
        const next = afterWildcard ?? pathAfter(rest, key);
        if (isEntry && !json.atContainer()) (listsFound > listsBefore ? late : own).set(key, json.cell());
        else if (next === undefined) json.skip();
        else yield* follow(next, passedDown, afterWildcard === undefined ? undefined : entries++);
      }
      if (isEntry && late.size > 0) state.lateFields.set(entry, late);
      if (listsFound > listsBefore) for (const name of [...own.keys(), ...late.keys()]) state.inheritedNames.add(name);
    }
    if (entry !== undefined && listsFound === listsBefore) state.entriesWithoutRows.add(entry);
  }

  for (state.topLevelValues = 0; json.peek() !== ""; state.topLevelValues++) {
    if (path === undefined) yield withErrorsAtStartLine(json, () => recordAt(json, []));
    else if (!json.atContainer()) throw json.unexpected("an object, a list or the end of the file");
    else yield* follow(path === TOP_LEVEL ? "" : path, []);
  }
}
