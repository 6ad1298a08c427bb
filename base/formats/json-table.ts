// Reads JSON and JSON Lines as a table. It takes one pass to find the columns, since any record may add one, and
// another to read the rows.

import { inputError } from "../errors.ts";
import { setting } from "../marked-text.ts";
import { counted, listed, quoted } from "../wording.ts";
import { hintsFrom } from "./header.ts";
import { isRowOfLines, recordsIn, type Shape, shapeOf, TOP_LEVEL } from "./json-layout.ts";
import { type JsonRecord, recordsOf, ScanState, withErrorsAtStartLine } from "./json-records.ts";
import { JsonScanner } from "./json-scanner.ts";
import { LIMITS } from "./limits.ts";
import type { ReadOptions, Table, TableRow } from "./table.ts";
import { textSource } from "./text-source.ts";

/** Infers the path to the rows. Returns `undefined` if each top-level value is a row. */
const inferPath = (json: JsonScanner, namedAsLines: boolean, { format, expected }: ReadOptions): string | undefined => {
  if (json.peek() === "[") return TOP_LEVEL;
  if (json.peek() === "") throw inputError({ line: 1 }, "the file is empty.", "Add at least one record.");
  if (json.peek() !== "{" || format === "jsonl") return undefined;
  const { line } = json;
  const readShape = (): Shape => shapeOf(json);
  const top = namedAsLines ? withErrorsAtStartLine(json, readShape) : readShape();
  const isOneLine = json.line === line;
  if (json.peek() !== "") return undefined;
  const hints = hintsFrom(expected);
  return namedAsLines && isOneLine && isRowOfLines(top, hints) ? undefined : recordsIn(top, hints);
};

const columnsOf = (records: Iterable<JsonRecord>, state: ScanState): string[] => {
  const names = new Set<string>();
  for (const { line, cells } of records) {
    for (const name of cells.keys()) names.add(name);
    if (names.size > LIMITS.columns) {
      const problem = `the records have over ${counted(LIMITS.columns, "different key")}.`;
      throw inputError({ line }, problem, `Set ${setting("records")} to the path of the rows.`);
    }
  }
  return [...new Set([...names, ...state.inheritedNames])];
};

export const openJson = async (path: string, options: ReadOptions, namedAsLines: boolean): Promise<Table> => {
  const text = await textSource(path, options.encoding);
  const scanner = (): JsonScanner => new JsonScanner(text.pieces());
  const records = options.records ?? inferPath(scanner(), namedAsLines, options);
  const state = new ScanState();
  const columns = columnsOf(recordsOf(scanner(), records, state), state);
  if (records !== undefined && !state.pathFound) {
    const fix = `Check the path in ${setting("records")}, or leave it out to have it inferred.`;
    throw inputError({}, `it has no list or object at ${quoted(records)}.`, fix);
  }

  const missingKeys = new Map<string, number>();
  const cellOf = ({ cells, inherited }: JsonRecord, column: string): string => {
    const cell = cells.get(column) ?? inherited.find((outer) => outer.has(column))?.get(column);
    if (cell === undefined) missingKeys.set(column, (missingKeys.get(column) ?? 0) + 1);
    return cell ?? "";
  };
  async function* rows(): AsyncGenerator<TableRow> {
    for (const record of recordsOf(scanner(), records, state)) {
      yield {
        line: record.line,
        fields: Object.fromEntries(columns.map((column) => [column, cellOf(record, column)])),
      };
    }
  }

  const isLines = state.topLevelValues > 1 || (records === undefined && namedAsLines);
  const isNested = records !== undefined && records !== TOP_LEVEL;
  const isGuess = options.records === undefined;
  const { size: withoutRows } = state.entriesWithoutRows;
  const inferred = (): string[] =>
    [
      ...text.inferred,
      isGuess && isNested && `rows taken from ${quoted(records)}`,
      isGuess && !isNested && state.inheritedNames.size > 0 && "rows taken from the values of the top-level object",
      records === undefined && !isLines && "the top-level object read as one row",
      withoutRows > 0 && `${counted(withoutRows, "entry", "entries")} with no rows at that path skipped`,
      missingKeys.size > 0 &&
        `missing keys read as empty: ${listed([...missingKeys].map(([key, count]) => `${quoted(key)} in ${counted(count, "row")}`))}`,
    ].filter((finding) => finding !== false);

  return {
    format: isLines ? "jsonl" : "json",
    columns,
    headerLine: undefined,
    ...(isNested && { records }),
    rows: rows(),
    inferred,
  };
};
