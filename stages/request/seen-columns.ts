// Finds the columns that an application or a column of outputs is given, and keeps the answer out of them.

import * as Either from "effect/Either";
import { type InputError, inputError } from "../../base/errors.ts";
import { CORRECT_ANSWER, findColumn, INCORRECT_ANSWERS } from "../../base/formats/columns.ts";
import { type FieldPath, findPath } from "../../base/formats/field-path.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import { columnsSeenBy } from "../../models/applications/application.ts";
import { transportOf } from "../../models/transport.ts";
import { EXPECTED_CALLS } from "../expected-calls.ts";
import type { Instance } from "../records.ts";
import type { Benchmark, RunSpec } from "../run-spec.ts";
import type { Mapping } from "../task.ts";

/** Each name as the model's entry writes it, with the column as the data spells it. */
export type SeenColumns = readonly (readonly [name: string, column: string])[];

export type DataColumns = {
  readonly columns: readonly string[];
  /** The column that the answer comes from, and every declared field that may read the same part of it. */
  readonly answerColumns: readonly string[];
  readonly optionColumns: readonly string[];
};

/** Follows a path through the benchmark's declared fields, to the place in the data that it reads. */
const sourceOf = ({ fields }: Mapping, path: string, columns: readonly string[]): FieldPath | undefined => {
  const found = findPath(path, columns);
  const declared = fields.find(([name]) => name === found?.column);
  if (found === undefined || declared === undefined) return found;
  const source = findPath(declared[1], columns);
  return source && { column: source.column, steps: [...source.steps, ...found.steps] };
};

/** Whether a declared field reads another key of the answer's cell, as `qa.question` does beside `qa.answer`. */
const isBesideAnswer = (mapping: Mapping, column: string, columns: readonly string[]): boolean => {
  const [own, answer] = [column, mapping.answer ?? CORRECT_ANSWER].map((path) => sourceOf(mapping, path, columns));
  const isKey = (step: string | undefined): boolean => step !== undefined && /^[^*[]/.test(step);
  return own?.steps.some((step, at) => isKey(step) && isKey(answer?.steps[at]) && step !== answer?.steps[at]) ?? false;
};

const revealsAnswer = ({ mapping, jury }: Benchmark, column: string, data: DataColumns): boolean => {
  const { columns, answerColumns } = data;
  const holdsAnswer = (name: string): boolean =>
    answerColumns.includes(name) && !isBesideAnswer(mapping, name, columns);
  const beside = mapping.fields.find(([name]) => name === column)?.[2].beside;
  const alsoSecret = [
    CORRECT_ANSWER,
    INCORRECT_ANSWERS,
    EXPECTED_CALLS,
    ...(jury?.checklist ? [jury.checklist.field] : []),
    ...(answerColumns.includes("value") ? mapping.unpivot : []),
  ];
  return (
    holdsAnswer(column) ||
    (typeof beside === "string" && holdsAnswer(findPath(beside, columns)?.column ?? beside)) ||
    alsoSecret.some((name) => findPath(name, columns)?.column === column)
  );
};

/** A prompt that shows a model the answer only gets a warning. An application could simply copy it, so it is refused. */
export const checkSlots = (
  { benchmark, model }: Pick<RunSpec, "benchmark" | "model">,
  data: DataColumns,
  shownColumns: readonly string[],
): Either.Either<void, InputError> => {
  if (!transportOf(model).isApplication) return Either.void;
  const { template } = benchmark;
  const shown = shownColumns.find((column) => revealsAnswer(benchmark, column, data));
  return shown === undefined
    ? Either.void
    : Either.left(
        inputError(
          template.place ?? { file: template.shown },
          `the prompt shows ${quoted(shown)}, which holds the answer, and ${model.name} is an application.`,
          "Take that slot out.",
        ),
      );
};

const movesOptions = ({ mapping, perturbations }: Benchmark): boolean =>
  mapping.shuffle !== null || perturbations.some(({ settings }) => settings.name === "option_order");

export const seenColumns = (
  { benchmark, model }: Pick<RunSpec, "benchmark" | "model">,
  data: DataColumns,
  hidden: readonly string[],
): Either.Either<SeenColumns, InputError> =>
  Either.all(
    columnsSeenBy(model).map((name) => {
      const key = model.api === "column" ? "column" : "sees";
      const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
        Either.left(
          inputError(
            model.api === "tool" ? benchmark.placeOf("tools") : { file: "titer.yaml" },
            `"${key}" of ${model.name} names ${quoted(name)}, ${problem}.`,
            fix,
          ),
        );
      if (model.api === "column" && benchmark.dialogue)
        return fail(`but one cell can't take the turns of ${benchmark.name}`, "Use another kind of model.");
      if (model.api === "column" && benchmark.perturbations.length > 0)
        return fail(
          `but its cells answer only the original rows of ${benchmark.name}, so no answer could ever flip`,
          "Run it without perturbations, or use a model that can be asked again.",
        );
      const column = findColumn(name, data.columns);
      const parent = column ?? findPath(name, data.columns)?.column;
      if (parent !== undefined && revealsAnswer(benchmark, parent, data))
        return fail(
          `which holds the answer in ${benchmark.name}`,
          `Name another column. To pass on another part of the same cell, declare it under "fields" in ${benchmark.file.shown}.`,
        );
      if (column !== undefined && hidden.includes(column))
        return fail(`which ${benchmark.name} shows only to a simulated participant`, "Name another column.");
      if (model.api !== "tool" && data.optionColumns.includes(column ?? "") && movesOptions(benchmark))
        return fail(
          `which has options in the data's order, while ${benchmark.name} shows them in another, so the wrong letters would be scored`,
          `Read the options from the prompt, or run it with "shuffle: false" and without option_order.`,
        );
      if (column !== undefined) return Either.right([name, column] as const);
      return fail(
        `which is not a column of ${benchmark.sources[0].shown}`,
        didYouMean(name, data.columns) ??
          `Name a column, or a field that ${benchmark.file.shown} declares under "fields".`,
      );
    }),
  );

export const seenFields = (seen: SeenColumns, { fields }: Instance): Instance["fields"] =>
  Object.fromEntries(seen.map(([name, column]) => [name, fields[column] ?? ""]));
