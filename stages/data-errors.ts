// Errors about a benchmark's data. A stage knows a file only by its input's label, so these put the user's own name for
// the file in its place. They mark whatever may be patient text.

import { isPrivate } from "../base/access.ts";
import { InputError, inputError, type Place } from "../base/errors.ts";
import { columnsIn } from "../base/formats/field-path.ts";
import { fromData } from "../base/marked-text.ts";
import { within } from "../base/user-file.ts";
import { counted, didYouMean, listed, quoted } from "../base/wording.ts";
import type { RowFacts } from "./instances/read-split.ts";
import type { Benchmark } from "./run-spec.ts";
import { UnknownField } from "./task.ts";

/**
 * Lists the columns for an error message, unless that could show patient text. If a file lacks its header row, its
 * "columns" are the first patient's cells.
 */
export const columnsListed = ({ access }: Pick<Benchmark, "access">, columns: readonly string[]): string =>
  isPrivate(access) || columns.some((name) => name.length > 40)
    ? ""
    : ` (it has ${columns.slice(0, 12).map(quoted).join(", ")})`;

const placeInData = ({ sources }: Benchmark, place: Place): Place => {
  const [label, ...member] = place.file?.split("/") ?? [];
  const source = sources.find(({ part }) => part.label === label);
  if (source === undefined) return place;
  const { origin, shown } = source;
  if (member.length === 0) return { ...place, file: shown };
  // A file may be named for a patient. Its name is the user's own text only if the benchmark file gives it.
  const path = member.join("/");
  const name = path === source.part.files ? path : fromData(path);
  return { ...place, file: origin.kind === "files" ? within(origin.folder, name).shown : `${shown}/${name}` };
};

export const noSuchField = (
  benchmark: Benchmark,
  { key, path, columns }: Pick<UnknownField, "key" | "path" | "columns">,
): InputError => {
  const [place, data] = [benchmark.placeOf(...key), benchmark.sources[0].shown];
  if (columnsIn(path).some((name) => name !== path && columns.includes(name)))
    return inputError(
      place,
      `no row of ${data} has anything at ${quoted(path)}.`,
      '"titer onboard" shows what its cells hold.',
    );
  const guess = didYouMean(columnsIn(path).at(-1) ?? path, columns) ?? didYouMean(path, columns);
  return inputError(
    place,
    `no column ${quoted(path)} in ${data}${guess ? "" : columnsListed(benchmark, columns)}.`,
    guess ?? `Set "${key[0]}" to a column that it has.`,
  );
};

export const inData =
  (benchmark: Benchmark) =>
  <E>(error: E | UnknownField): Exclude<E, UnknownField> | InputError => {
    if (error instanceof UnknownField) return noSuchField(benchmark, error);
    return error instanceof InputError
      ? inputError(placeInData(benchmark, error.place), error.problem, error.fix)
      : (error as Exclude<E, UnknownField>);
  };

/** These names of splits say nothing about a row, so they are shown for any benchmark. */
const USUAL_SPLIT = /^(train|test|val|valid|validation|dev)$/i;

/** The error for rows that have no answer, or `undefined` if every row has one. */
export const unlabelled = (benchmark: Benchmark, facts: RowFacts): InputError | undefined => {
  const { rows, emptyAnswers, firstEmpty } = facts;
  if (firstEmpty === null) return undefined;
  if (emptyAnswers < rows)
    return inputError(
      placeInData(benchmark, { file: firstEmpty.file, ...(firstEmpty.line !== null && { line: firstEmpty.line }) }),
      `${firstEmpty.row} has no answer${emptyAnswers > 1 ? `, like ${counted(emptyAnswers - 1, "other")}` : ""}.`,
      'Fill it in, or leave such rows out with "filter".',
    );
  const marked = (split: string): string =>
    benchmark.otherSplits.includes(split) || USUAL_SPLIT.test(split) ? split : fromData(split);
  const others = [...benchmark.otherSplits, ...facts.otherSplits];
  const validation = others.find((split) => /^(val|dev)/i.test(split));
  const elsewhere =
    others.length > 0
      ? `one of its other splits, ${listed(others.map(marked))}`
      : "its validation split, if it has one";
  return inputError(
    benchmark.placeOf("split"),
    `${benchmark.split === null ? benchmark.sources[0].shown : `the split ${quoted(benchmark.split)}`} has no labels: all ${rows} answers are empty or -1.`,
    validation ? `Set "split: ${marked(validation)}".` : `Check "answer", or use ${elsewhere}.`,
  );
};
