// Reads a definition's task and how its rows become instances. It fills in defaults, and refuses keys that can't go
// together.
import * as Either from "effect/Either";
import { sortedEntries } from "../base/collections.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { quoted } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { type Condition, type FewShot, LETTERS, type Mapping, type Task } from "../stages/task.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

/** Each key that only some tasks take, followed by those tasks. */
const TASKS_BY_KEY: readonly (readonly [keyof BenchmarkFile, ...Task[]])[] = [
  ["options", "multiple_choice"],
  ["shuffle", "multiple_choice"],
  ["show_options", "multiple_choice"],
  ["labels", "classification", "multiple_choice"],
  ["positive_label", "classification"],
  ["multiple_answers", "classification", "multiple_choice"],
  ["answer_as", "classification", "multiple_choice"],
];

export const asList = <Name extends string>(names: Name | readonly Name[] | undefined): Name[] =>
  typeof names === "string" ? [names] : [...(names ?? [])];

export const fewShotOf = ({ few_shot }: BenchmarkFile): FewShot | null =>
  few_shot?.count
    ? {
        count: few_shot.count,
        split: few_shot.split ?? "train",
        seed: few_shot.seed ?? 0,
        ...(few_shot.method === "helm" && { method: "helm" }),
      }
    : null;

const conditionsOf = ({ filter = {} }: BenchmarkFile): Condition[] =>
  sortedEntries(filter).map(([field, wanted]) =>
    typeof wanted === "string" || "length" in wanted
      ? { field, among: asList(wanted), not: [], matches: null }
      : { field, among: null, not: asList(wanted.not), matches: wanted.matches ?? null },
  );

const fieldsOf = ({ fields = {} }: BenchmarkFile): Mapping["fields"] =>
  sortedEntries(fields).map(([name, field]) => {
    const written: Exclude<typeof field, string> = typeof field === "string" ? { from: field } : field;
    const { from, remove = null, clean, map = {}, beside = null, separator = " " } = written;
    return [name, from, { remove, clean: asList(clean), map: sortedEntries(map), beside, separator }];
  });

const isInvalidRegExp = (pattern: string | null): boolean =>
  Either.isLeft(Either.try(() => new RegExp(pattern ?? "", "u")));

export const readMapping = ({ value, placeOf }: YamlFile<BenchmarkFile>): Either.Either<Mapping, InputError> => {
  const fail = (key: readonly string[], problem: string, fix: string): Either.Either<never, InputError> =>
    Either.left(inputError(placeOf(...key), problem, fix));
  const { task, options, labels } = value;
  const [misplaced, neededTask] =
    TASKS_BY_KEY.find(([key, ...tasks]) => value[key] !== undefined && !tasks.some((each) => each === task)) ?? [];
  if (misplaced !== undefined)
    return fail(
      [misplaced],
      `${quoted(misplaced)} doesn't go with this task.`,
      `Set "task: ${neededTask}", or remove it.`,
    );
  if (task === "classification" && labels === undefined)
    return fail(["task"], "a classification needs its labels.", 'List them, like "labels: [yes, no]".');
  if (value.multiple_answers && !labels && !options)
    return fail(["multiple_answers"], "the options are not listed.", 'Add "options" or "labels".');
  if (labels && options) return fail(["labels"], 'it has both "options" and "labels".', "Keep one.");
  if (labels && (labels.length < 2 || new Set(labels.map((label) => label.trim().toLowerCase())).size < labels.length))
    return fail(["labels"], "the labels must be two or more, and differ in more than case.", "Correct the list.");
  if (task === "multiple_choice" && labels && labels.length > LETTERS.length)
    return fail(["labels"], "there are more labels than letters.", 'Set "task: classification".');
  if (value.media_source !== undefined && value.media === undefined)
    return fail(["media_source"], "no field is said to name its files.", 'Add "media".');
  if (value.media !== undefined && fewShotOf(value))
    return fail(["few_shot"], "examples are sent as text, so they would lack their media.", 'Remove "few_shot".');

  const filter = conditionsOf(value);
  const badFilter = filter.find(({ matches }) => isInvalidRegExp(matches));
  if (badFilter) return fail(["filter", badFilter.field], '"matches" is not a regular expression.', "Correct it.");
  const fields = fieldsOf(value);
  const [badField] = fields.find(([, , { remove }]) => isInvalidRegExp(remove)) ?? [];
  if (badField !== undefined) return fail(["fields", badField], '"remove" is not a regular expression.', "Correct it.");
  const { aligned_lines: alignedLines = [] } = value;
  if (alignedLines.length > 0 && (value.format !== "text" || value.loader !== undefined))
    return fail(["aligned_lines"], "only text files have lines to align.", 'Set "format: text", with no "loader".');
  if (new Set(alignedLines).size < alignedLines.length)
    return fail(["aligned_lines"], "two columns have one name.", "Rename one.");

  // Options that are made from the correct answer and the incorrect ones are shuffled by default. The correct one
  // would otherwise always have the same letter.
  const fromIncorrect = task === "multiple_choice" && options === undefined && labels === undefined;
  const { shuffle = fromIncorrect || (Array.isArray(options) && options.includes(value.answer)) } = value;
  const seed = shuffle === false ? null : shuffle === true ? 0 : shuffle;
  return Either.right({
    task: task ?? null,
    alignedLines,
    clean: asList(value.clean),
    unpivot: value.unpivot ?? [],
    fields,
    filter,
    collapse: asList(value.collapse),
    rowNumber: value.row_number ?? null,
    sharesCapWith: value.shares_cap_with ?? null,
    splitField: value.split_field ?? null,
    input: asList(value.input),
    answer: value.answer ?? null,
    answerAs: value.answer_as ?? (options === undefined && (labels || fromIncorrect) ? "text" : null),
    options: options ?? null,
    labels: labels ?? null,
    multipleAnswers: value.multiple_answers ?? false,
    shuffle: seed,
  });
};
