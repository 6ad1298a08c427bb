// Guesses which fields hold a question's options, and how the answer refers to one of them.
import * as Either from "effect/Either";
import { checkedOptions, rightOption } from "../../stages/instances/choices.ts";
import { optionsIn } from "../../stages/instances/option-cells.ts";
import { ANSWER_FORMS, type AnswerForm, LETTERS } from "../../stages/task.ts";
import { ANSWER_NAMES, DISTRACTOR_NAMES, OPTION_NAMES, snakeCase } from "./field-names.ts";
import { cellsAt, type Field, matchingFields, type RowData, textKeyOf } from "./fields.ts";

/** Finds the longest series of columns such as A, B, C or opa, opb or choice_1, choice_2. */
const seriesIn = (columns: readonly string[]): string[] => {
  const byWords = new Map(columns.map((column) => [snakeCase(column).replaceAll("_", ""), column]));
  const counts = [
    LETTERS.map((letter) => letter.toLowerCase()),
    ...[0, 1].map((first) => LETTERS.map((_, index) => String(first + index))),
  ];
  const runs = ["", "op", "opt", "option", "choice", "answer", "ending"].flatMap((stem) =>
    counts.map((marks) => {
      const length = marks.findIndex((mark) => !byWords.has(stem + mark));
      return marks.slice(0, Math.max(0, length)).flatMap((mark) => byWords.get(stem + mark) ?? []);
    }),
  );
  return runs.filter((run) => run.length > 1).sort((a, b) => b.length - a.length)[0] ?? [];
};

/**
 * `isSure` is true if the fields' names say that they are options. Text that only looks like lettered options may be
 * anything.
 */
export const guessOptions = (fields: readonly Field[]): { paths: string[]; isSure: boolean } => {
  const answers = matchingFields(fields, ANSWER_NAMES);
  const distractors = matchingFields(fields, DISTRACTOR_NAMES);
  if (distractors.length > 0 && answers[0])
    return { paths: [answers[0], ...distractors].map(({ name }) => name), isSure: true };
  // A field named "answers" holds the options only if another field says which is right. Otherwise it holds the right
  // answers.
  const [field] = matchingFields(fields, OPTION_NAMES).filter(
    (each) => each.shape !== "empty" && (!answers.includes(each) || (answers.length > 1 && each.shape !== "text")),
  );
  if (field) {
    const texts = fields.find(({ name }) => name === `${field.name}.text`);
    const path = field.shape === "objects" ? `${field.name}.*.${textKeyOf(field)}` : (texts ?? field).name;
    return { paths: [path], isSure: !answers.includes(field) };
  }
  const series = seriesIn(fields.map(({ name }) => name));
  if (series.length > 0) return { paths: series, isSure: series.length > 2 };
  return {
    paths: fields
      .filter(({ shape }) => shape === "lettered")
      .slice(0, 1)
      .map(({ name }) => name),
    isSure: false,
  };
};

export const optionsByRow = (paths: readonly string[], data: RowData): string[][] => {
  const cells = paths.map((path) => cellsAt(path, data));
  return data.rows.map((_, row) => {
    const own = cells.flatMap((each) => each[row] ?? []);
    return Either.getOrElse(
      checkedOptions(paths.length > 1 || paths[0]?.includes("*") ? own : optionsIn(own[0] ?? "")),
      () => [],
    );
  });
};

/**
 * Finds the answer forms (letter, index and so on) under which the most answers name an option. `share` is the share of
 * labelled rows that then do.
 */
export const guessAnswerForms = (
  answers: readonly string[],
  options: readonly string[][],
): { forms: AnswerForm[]; share: number } => {
  const readings = ANSWER_FORMS.map((form) => {
    const right = answers.map((answer, row) => Either.getOrNull(rightOption(answer, options[row] ?? [], form)));
    return { form, reading: JSON.stringify(right), fits: right.filter((option) => option !== null).length };
  });
  const most = Math.max(...readings.map(({ fits }) => fits));
  const best = readings.filter(
    ({ fits, reading }, index) => fits === most && readings.findIndex((other) => other.reading === reading) === index,
  );
  return {
    forms: best.map(({ form }) => form),
    share: most / (answers.filter((answer) => answer !== "" && answer !== "-1").length || 1),
  };
};
