// Reads a file of scores made elsewhere, and finds the one for a reply.

import * as Effect from "effect/Effect";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import { type InputError, inFile, inputError, messageOf } from "../../base/errors.ts";
import { findColumn } from "../../base/formats/columns.ts";
import { openTable } from "../../base/formats/open.ts";
import type { Table } from "../../base/formats/table.ts";
import { fromData } from "../../base/marked-text.ts";
import { strip } from "../../base/python.ts";
import { listed, quoted } from "../../base/wording.ts";
import { type Blob, type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { digestOfJson } from "../../cache/digest.ts";
import * as Records from "../../cache/records.ts";
import type { Instance, Range } from "../records.ts";

export type ScoreFile = {
  readonly metric: string;
  readonly range: Range;
  /** The source's label, for errors, and as much of its name as tells its format. */
  readonly label: string;
  readonly name: string;
  /** The data's fields. */
  readonly fields: readonly string[];
};

interface ScoreQuery {
  readonly model: string;
  readonly fields: Instance["fields"];
  readonly prompt: string;
  readonly reply: string;
  readonly trial: number;
}

interface ScoreLookup {
  readonly take: (query: ScoreQuery) => number | undefined;
  /** How many of a model's scores were never taken. */
  readonly countUnused: (model: string) => number;
  /** Fails if the file's columns can't tell two different rows of the data apart. */
  readonly checkAgainst: (
    rows: Records.Records<Instance>,
  ) => Effect.Effect<void, InputError | Records.ReadError, Blobs>;
}

interface ScoreColumns {
  readonly model: string;
  readonly reply: string;
  readonly score: string;
  readonly trial: string | undefined;
  readonly prompt: string | undefined;
  /**
   * The columns that the file shares with the data, which identify the instance. An id like "id3" is not used, because
   * it changes when a row is added.
   */
  readonly shared: readonly { readonly column: string; readonly field: string }[];
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NAME_THE_INSTANCE = 'Add a column of the data that tells its rows apart, or "prompt" with the whole prompt.';

const findColumns = ({ columns }: Table, { metric, fields }: ScoreFile): ScoreColumns => {
  const needed = (...names: string[]): string => {
    const [found] = names.flatMap((name) => findColumn(name, columns) ?? []);
    if (found !== undefined) return found;
    throw inputError(
      {},
      `it has no column ${names.map(quoted).join(" or ")}.`,
      "Each row needs the model's name, the text of its reply, and the score.",
    );
  };
  const own = {
    model: needed("model"),
    reply: needed("reply"),
    score: needed(metric, "score"),
    trial: findColumn("trial", fields) ? undefined : findColumn("trial", columns),
    prompt: findColumn("prompt", fields) ? undefined : findColumn("prompt", columns),
  };
  const shared = columns.flatMap((column) => {
    const field = findColumn(column, fields);
    return field === undefined || Object.values(own).includes(column) ? [] : [{ column, field }];
  });
  if (shared.length === 0 && own.prompt === undefined)
    throw inputError({}, "no column says which instance a score is for.", NAME_THE_INSTANCE);
  return { ...own, shared };
};

/** The key ignores line ends and the white space around a cell, because spreadsheets and rating tools change them. */
const keyOf = (cells: readonly string[]): string =>
  digestOfJson(cells.map((cell) => strip(cell).replace(/\r\n?/g, "\n")));

const scoreIn = (cell: string, [lowest, highest]: Range, place: InputError["place"]): number => {
  const score = NUMBER.test(cell) ? Number(cell) : Number.NaN;
  if (!Number.isFinite(score))
    throw inputError(place, "this score is not a number.", "Fix it, or leave the cell empty for no score.");
  if (score < lowest || score > highest)
    throw inputError(
      place,
      `this score is outside the range of ${lowest} to ${highest}.`,
      'Fix it, or change "range".',
    );
  // Adding 0 turns -0, which JSON can't hold, into 0.
  return score + 0;
};

const read = async (config: ScoreFile, path: string): Promise<ScoreLookup> => {
  const table = await openTable(path, config.name, { expected: ["model", "reply"] });
  const columns = findColumns(table, config);
  const found = new Map<string, { readonly model: string; readonly score: number; taken: boolean }>();
  for await (const { fields, line } of table.rows) {
    const cell = (column: string | undefined): string => (column === undefined ? "" : (fields[column] ?? "")).trim();
    if (cell(columns.score) === "") continue;
    const place = line === undefined ? {} : { line };
    const score = scoreIn(cell(columns.score), config.range, place);
    const named = [columns.model, columns.reply, columns.trial, columns.prompt];
    const key = keyOf(
      [...named, ...columns.shared.map(({ column }) => column)].map((column) => (column && fields[column]) ?? ""),
    );
    if ((found.get(key)?.score ?? score) !== score)
      throw inputError(
        place,
        "an earlier row gives this reply another score.",
        "Keep one. For several raters, give their mean, or attach a metric for each.",
      );
    found.set(key, { model: cell(columns.model), score, taken: false });
  }

  const sharedCells = (fields: Instance["fields"]): string[] => columns.shared.map(({ field }) => fields[field] ?? "");
  const take: ScoreLookup["take"] = ({ model, fields, prompt, reply, trial }) => {
    const named = [model, reply, columns.trial ? String(trial) : "", columns.prompt ? prompt : ""];
    const row = found.get(keyOf([...named, ...sharedCells(fields)]));
    if (row) row.taken = true;
    return row?.score;
  };
  const checkAgainst: ScoreLookup["checkAgainst"] = (rows) =>
    Effect.gen(function* () {
      if (columns.prompt !== undefined) return;
      const seen = new Map<string, { readonly id: string; readonly content: string }>();
      let duplicates: string | undefined;
      yield* Records.forEach(Records.read(rows), ({ id, fields }) => {
        const [key, content] = [keyOf(sharedCells(fields)), keyOf(Object.values(fields))];
        const first = seen.get(key) ?? { id, content };
        if (first.content !== content) duplicates ??= `${first.id} and ${id}`;
        seen.set(key, first);
      });
      const names = listed(columns.shared.map(({ column }) => quoted(column)));
      if (duplicates)
        yield* inputError(
          { file: config.label },
          `instances ${duplicates} have the same ${fromData(names)}.`,
          NAME_THE_INSTANCE,
        );
    });
  return {
    take,
    countUnused: (model: string): number =>
      [...found.values()].filter((row) => row.model === model && !row.taken).length,
    checkAgainst,
  };
};

export const openScores = (
  config: ScoreFile,
  file: Blob,
): Effect.Effect<ScoreLookup, InputError | Records.ReadError, Blobs> =>
  Effect.flatMap(pathOfBlob(file), (path) =>
    attempt(
      () => read(config, path),
      inputErrorOr((cause) => inputError({}, `it can't be read (${fromData(messageOf(cause))}).`, "Check the file.")),
    ).pipe(Effect.mapError(inFile(config.label))),
  );
