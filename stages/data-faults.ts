// Checks, before any call, that a benchmark's templates, metrics and attached scores fit its data. Errors name the
// user's own files, which a stage knows only by its inputs' labels.
import { isPrivate } from "../base/access.ts";
import { columnsIn } from "../base/formats/field-path.ts";
import { InputError, inputError, type Place } from "../base/input-error.ts";
import { within } from "../base/user-file.ts";
import { didYouMean, quoted } from "../base/wording.ts";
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

export const placeInData = ({ sources }: Benchmark, place: Place): Place => {
  const [label, ...member] = place.file?.split("/") ?? [];
  const source = sources.find(({ part }) => part.label === label);
  if (source === undefined) return place;
  const { origin, shown } = source;
  if (member.length === 0) return { ...place, file: shown };
  return {
    ...place,
    file: origin.kind === "files" ? within(origin.folder, member.join("/")).shown : `${shown}/${member.join("/")}`,
  };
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
