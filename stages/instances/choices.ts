// A row's options, which of them is right, and their order.
import * as Either from "effect/Either";
import { childrenOf } from "../../base/formats/nested.ts";
import { counted } from "../../base/wording.ts";
import { digestOfJson } from "../../cache/digest.ts";
import { type AnswerForm, LETTERS } from "../task.ts";

/** What is wrong with a row. It never quotes a cell. */
export interface Fault {
  readonly problem: string;
  readonly fix: string;
}

const fault = (problem: string, fix: string): Either.Either<never, Fault> => Either.left({ problem, fix });

const isBlank = (option: string): boolean => option.trim() === "";

/** A row with fewer options than the others leaves its last cells empty. */
export const checkedOptions = (cells: readonly string[], fewest = 1): Either.Either<string[], Fault> => {
  const options = cells.slice(0, cells.findLastIndex((cell) => !isBlank(cell)) + 1);
  if (options.length < fewest || options.length > LETTERS.length)
    return fault(
      `has ${counted(options.length, "option")}, and a question needs ${options.length < fewest ? "more" : `${LETTERS.length} at most`}.`,
      'Fix the row, check "options", or leave the row out with "filter".',
    );
  if (options.some(isBlank))
    return fault(
      `has no text for option ${LETTERS[options.findIndex(isBlank)]}.`,
      'Fill it in, or leave the row out with "filter".',
    );
  if (options.every((option) => option.startsWith("{") && childrenOf(option)))
    return fault("has options that are objects.", 'Give "options" the path to their text, like options.*.text');
  return Either.right(options);
};

const byText = (answer: string, options: readonly string[]): number => {
  const exact = options.findIndex((option) => option.trim() === answer);
  const alike = options.filter((option) => option.trim().toLowerCase() === answer.toLowerCase());
  return exact !== -1 || alike.length !== 1 ? exact : options.indexOf(alike[0] ?? "");
};

/** pandas writes 2 as 2.0 in a column that has a gap. */
const WHOLE = /^\d+(\.0+)?$/;

/** "B", "(b)", "Option B", or "B. Lung" where that is option B. */
const byLetter = (answer: string, options: readonly string[]): number => {
  const [, letter = "", text] = /^(?:(?:option|choice)[ _]?)?\(?([A-Z])(?:[.):]\s*(.+)|[.)])?$/is.exec(answer) ?? [];
  const position = LETTERS.indexOf(letter.toUpperCase());
  return text === undefined || text === options[position]?.trim() ? position : -1;
};

const POSITIONS: Readonly<Record<AnswerForm, (answer: string, options: readonly string[]) => number>> = {
  letter: byLetter,
  index: (answer: string): number => (WHOLE.test(answer) ? Number(answer) : -1),
  number: (answer: string): number => (WHOLE.test(answer) ? Number(answer) - 1 : -1),
  text: byText,
};

const SAY_HOW = 'Set "answer_as" to letter, index (from 0), number (from 1) or text.';

/** With no form given, an answer may be a letter or an option's text, so long as it can't be read both ways. */
export const rightOption = (
  cell: string,
  options: readonly string[],
  form: AnswerForm | null,
): Either.Either<string, Fault> => {
  const answer = cell.trim();
  if (form === null && WHOLE.test(answer))
    return fault("has a number for its answer, which could be read in several ways.", SAY_HOW);
  const forms: AnswerForm[] = form === null ? ["letter", "text"] : [form];
  const [right, other] = new Set(forms.flatMap((each) => options[POSITIONS[each](answer, options)] ?? []));
  if (other !== undefined) return fault("has an answer that is one option's letter and another's text.", SAY_HOW);
  return right === undefined
    ? fault(
        `has an answer that is not the ${forms.join(" or ")} of any of its ${options.length} options or labels.`,
        'Fix the row, check "answer" and "answer_as", or leave the row out with "filter".',
      )
    : Either.right(right);
};

const CATCH_ALL = /^\s*(all|none|neither|both) of (the )?(above|these)\b/i;

/**
 * The order depends only on the question and the options' text, so correcting an answer changes no prompt and costs no
 * call.
 */
export const shuffled = (options: readonly string[], seed: number, question: readonly string[]): string[] => {
  const asked = digestOfJson([seed, ...question]);
  return options
    .map((option) => ({ option, sortKey: `${Number(CATCH_ALL.test(option))}${digestOfJson([asked, option])}` }))
    .sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1))
    .map(({ option }) => option);
};
