// Proposes a task from a source's rows: which fields are the input, the options and the answer. Whatever the user has
// chosen is kept as it is.

import * as Either from "effect/Either";
import { type InputError, inputError } from "../../base/errors.ts";
import { CORRECT_ANSWER, findColumn, INCORRECT_ANSWERS } from "../../base/formats/columns.ts";
import { findPath } from "../../base/formats/field-path.ts";
import { childrenOf } from "../../base/formats/nested.ts";
import { fromData } from "../../base/marked-text.ts";
import { didYouMean, listed, quoted } from "../../base/wording.ts";
import { parseTemplate } from "../../stages/adapt/template.ts";
import { expectedJson } from "../../stages/extraction.ts";
import type { AnswerForm, Task } from "../../stages/task.ts";
import {
  ANSWER_NAMES,
  CONTEXT_NAMES,
  looksLikeModelOutput,
  OPTION_NAMES,
  QUESTION_NAMES,
  REVEALING_NAMES,
} from "./field-names.ts";
import { cellsAt, type Field, fieldOf, fieldsOf, matchingFields, type RowData } from "./fields.ts";
import { guessAnswerForms, guessOptions, optionsByRow } from "./guess-options.ts";

export interface Choices {
  readonly task?: Task | undefined;
  readonly input?: readonly string[] | undefined;
  /** Empty for none. */
  readonly options?: readonly string[] | undefined;
  /** Empty for none. */
  readonly answer?: string | undefined;
  readonly answerAs?: AnswerForm | undefined;
}

export interface Proposal {
  readonly fields: readonly Field[];
  readonly task: Task | undefined;
  readonly input: readonly string[];
  readonly options: readonly string[];
  readonly answer: string | undefined;
  /**
   * The ways to read the answer that fit the rows equally well but pick different options. Several mean that it is
   * ambiguous.
   */
  readonly forms: readonly AnswerForm[];
  readonly labels: readonly string[] | undefined;
  /** Whether the input's text already lists the options. */
  readonly showsOptions: boolean;
  /** The number of rows with an answer. */
  readonly labelled: number;
}

const MAX_LABELS = 20;
const MAX_LABEL_WORDS = 5;
const MAX_SHORT_ANSWER_WORDS = 8;

export const answersAt = (path: string, data: RowData): string[] =>
  cellsAt(path, data).map(([cell = ""]) =>
    (childrenOf(cell)?.length === 1 ? (childrenOf(cell)?.[0]?.[1] ?? "") : cell).trim(),
  );

/** Unlike `answersAt`, this leaves an object with one key as it is. */
export const wholeAnswersAt = (path: string, data: RowData): string[] =>
  cellsAt(path, data).flatMap(([cell = ""]) => cell.trim() || []);

/**
 * Data sets often hide a label as -1. So -1 counts as no answer if every answer is -1 or if there are options.
 * Otherwise it is an ordinary answer.
 */
const labelledAmong = (answers: readonly string[], hasOptions: boolean): string[] => {
  const given = answers.filter((answer) => answer !== "");
  return hasOptions || given.every((answer) => answer === "-1") ? given.filter((answer) => answer !== "-1") : given;
};

const labelsOf = (labelled: readonly string[]): string[] =>
  [...new Map(labelled.toReversed().map((answer) => [answer.toLowerCase(), answer])).values()].sort((a, b) =>
    a.localeCompare(b, "en", { numeric: true }),
  );

/** Most, and not all, so that a few broken cells are reported as such. */
const areObjects = (labelled: readonly string[]): boolean =>
  2 * labelled.filter((cell) => cell.startsWith("{") && expectedJson(cell) !== undefined).length > labelled.length;

const guessTask = (labelled: readonly string[]): Task => {
  const { meanWords } = fieldOf("", labelled);
  const { length } = labelsOf(labelled);
  const repeat = length > 1 && length <= MAX_LABELS && 2 * length <= labelled.length;
  if (repeat && meanWords <= MAX_LABEL_WORDS && !labelled.some(childrenOf)) return "classification";
  return meanWords <= MAX_SHORT_ANSWER_WORDS ? "short_answer" : "open_ended";
};

const guessInputs = (fields: readonly Field[]): string[] => {
  const revealing = matchingFields(fields, REVEALING_NAMES);
  const texts = fields.filter(
    (field) => ["text", "lettered", "list"].includes(field.shape) && !revealing.includes(field),
  );
  const [question] = [
    ...matchingFields(texts, QUESTION_NAMES),
    ...texts.filter(({ meanWords }) => meanWords >= 3).sort((a, b) => b.meanWords - a.meanWords),
  ];
  const context = matchingFields(texts, CONTEXT_NAMES).filter((field) => field !== question);
  return question ? [...context, question].map(({ name, shape }) => (shape === "list" ? `${name}.*` : name)) : [];
};

const unknownFieldError = (choices: Choices, { columns }: RowData): InputError | undefined => {
  const { input = [], options = [], answer } = choices;
  const chosen = Object.entries({ input, options, answer: answer ? [answer] : [] });
  const [[flag, path] = []] = chosen.flatMap(([key, paths]) =>
    paths.flatMap((each) => (findPath(each, columns) ? [] : [[key, each]])),
  );
  return path === undefined
    ? undefined
    : inputError(
        { file: `--${flag}` },
        `the data has no field ${quoted(path)}.`,
        didYouMean(path, columns) ?? `It has ${fromData(listed(columns.map(quoted), 20))}.`,
      );
};

export const propose = (data: RowData, choices: Choices): Either.Either<Proposal, InputError> => {
  const unknown = unknownFieldError(choices, data);
  if (unknown) return Either.left(unknown);
  const fields = fieldsOf(data.columns, data.rows);
  const usable = fields.filter(({ name }) => !name.split(".").some(looksLikeModelOutput));
  const mayChoose = (choices.task ?? "multiple_choice") === "multiple_choice";
  const { paths: guessed, isSure } =
    choices.options || !mayChoose ? { paths: choices.options ?? [], isSure: true } : guessOptions(usable);
  const isIn = (paths: readonly string[], { name }: Field): boolean =>
    paths.some((path) => path === name || path.startsWith(`${name}.`));
  const candidates =
    choices.answer === undefined
      ? matchingFields(usable, ANSWER_NAMES)
          .filter((field) => !isIn([...(guessed.length === 1 ? guessed : []), ...(choices.input ?? [])], field))
          .map(({ name, shape }) =>
            shape === "object" && usable.some((inner) => inner.name === `${name}.text`) ? `${name}.text` : name,
          )
      : [choices.answer].filter(Boolean);

  const byRow = guessed.length > 0 ? optionsByRow(guessed, data) : [];
  const [fitting] = (guessed.length > 0 ? candidates : [])
    .map((path) => ({ path, ...guessAnswerForms(answersAt(path, data), byRow) }))
    .filter(({ share }) => share >= 0.5)
    .sort((a, b) => b.share - a.share);
  const [anyLabelled] = candidates.filter((path) => labelledAmong(answersAt(path, data), false).length > 0);
  const answer = fitting?.path ?? anyLabelled ?? candidates[0];
  // Fields that only looked like options are dropped if no answer refers to them.
  const options = fitting || isSure || choices.task || anyLabelled === undefined ? guessed : [];
  const answers = labelledAmong(answer === undefined ? [] : answersAt(answer, data), options.length > 0);

  const hasIncorrect =
    findColumn(INCORRECT_ANSWERS, data.columns) !== undefined && answer === findColumn(CORRECT_ANSWER, data.columns);
  const isExtraction = answer !== undefined && areObjects(wholeAnswersAt(answer, data));
  const guessedTask = anyLabelled === undefined ? undefined : isExtraction ? "extraction" : guessTask(answers);
  // Without option fields, a few labels that all rows share are treated as classification. That includes letters for
  // options that the input lists.
  const task =
    choices.task ??
    (options.length > 0 || (hasIncorrect && guessedTask !== "classification") ? "multiple_choice" : guessedTask);

  const lettered = usable.filter(({ shape }) => shape === "lettered").map(({ name }) => name);
  const isQuestion = (field: Field): boolean =>
    lettered.includes(field.name) && matchingFields([field], OPTION_NAMES).length === 0;
  const input =
    choices.input ??
    guessInputs(
      usable.filter(
        (field) =>
          field.name !== answer &&
          !(task === "extraction" && field.name.startsWith(`${answer}.`)) &&
          field.name !== INCORRECT_ANSWERS &&
          (!isIn(options, field) || isQuestion(field)),
      ),
    );
  const listsOptions = (path: string): boolean => {
    const cells = cellsAt(path, data);
    return (
      lettered.includes(path) &&
      byRow.filter((own, row) => own.every((option) => cells[row]?.[0]?.includes(option.trim()))).length >=
        0.9 * byRow.length
    );
  };
  const takesLabels =
    task === "classification" || (task === "multiple_choice" && options.length === 0 && !hasIncorrect);
  return Either.right({
    fields,
    task,
    input,
    options,
    answer:
      task !== "multiple_choice" &&
      task !== "extraction" &&
      fields.some(({ name, shape }) => name === answer && shape === "list")
        ? `${answer}.*`
        : answer,
    forms: choices.answerAs ? [choices.answerAs] : options.length > 0 ? (fitting?.forms ?? []) : [],
    labels: takesLabels ? labelsOf(answers) : undefined,
    showsOptions: options.length > 0 && input.some(listsOptions),
    labelled: answers.length,
  });
};

/** If the user gives a prompt template, its slots decide which fields the model is shown. */
export const withTemplate = (proposal: Proposal, template: string, columns: readonly string[]): Proposal => {
  const slots = [
    ...new Set(parseTemplate(template, columns).flatMap((part) => (part.kind === "slot" ? [part.column] : []))),
  ];
  const input = slots.filter(
    (slot) =>
      proposal.input.includes(slot) || !proposal.options.some((path) => findPath(path, columns)?.column === slot),
  );
  return {
    ...proposal,
    input,
    showsOptions: proposal.showsOptions && proposal.input.every((path) => slots.includes(path)),
  };
};
