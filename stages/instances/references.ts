// A row's right and wrong answers, as its task defines them.

import * as Either from "effect/Either";
import { INCORRECT_ANSWERS } from "../../base/formats/columns.ts";
import { childrenOf } from "../../base/formats/nested.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { expectedJson } from "../extraction.ts";
import type { Instance } from "../records.ts";
import type { Mapping } from "../task.ts";
import { checkedOptions, type Fault, rightOption, shuffled } from "./choices.ts";
import { areOutOfOrder } from "./option-cells.ts";

export type References = Omit<Instance, "id" | "fields">;

/** What a row holds at each place that the mapping names. `undefined` where the data has no such place. */
interface Found {
  readonly answers: readonly string[] | undefined;
  readonly incorrect: string | undefined;
  readonly options: readonly string[] | undefined;
  /** The cell that the options were picked out of. */
  readonly optionList: string | undefined;
  /** The cells of the question, which seed the shuffle. */
  readonly question: () => readonly string[];
}

/** A JSON string, or a bare value, which is kept as typed: 1.10 is not 1.1. */
const LIST_ITEM = /"(?:[^"\\]|\\.)*"|[^\s,[\]]+/g;

const incorrectAnswers = (cell: string): Either.Either<string[], Fault> => {
  if (cell.trim() === "") return Either.right([]);
  const list = parseJson(cell);
  if (!Array.isArray(list) || list.some((item) => item === null || Array.isArray(item) || isObject(item))) {
    const fix = 'Write it like ["no", "maybe"], with double quotes. In a CSV file that is "[""no"", ""maybe""]".';
    return Either.left({ problem: `has ${INCORRECT_ANSWERS} that is not a JSON list of answers.`, fix });
  }
  return Either.right(
    (cell.match(LIST_ITEM) ?? []).map((item) => (item.startsWith('"') ? String(parseJson(item)) : item)),
  );
};

/** Data sets mark a hidden label with -1. */
const isUnlabelled = (answer: string, choices: readonly string[], { answerAs }: Mapping): boolean =>
  answer.trim() === "" || (answer.trim() === "-1" && !(answerAs === "text" && choices.includes("-1")));

const OUT_OF_ORDER: Fault = {
  problem: "has options whose own letters or numbers are out of order, so its answer could mean either of two.",
  fix: "Sort them in the data, or in a loader.",
};

/** A list with one item, like ["J"], is read as that item. */
const soleAnswer = (answers: readonly string[], choices: readonly string[]): Either.Either<string, Fault> => {
  const [answer = "", ...others] = answers.flatMap(
    (cell) => (choices.includes(cell) ? undefined : childrenOf(cell)?.map(([, item]) => item)) ?? [cell],
  );
  return others.length === 0
    ? Either.right(answer)
    : Either.left({
        problem: "has several answers, and the task takes one.",
        fix: 'Set "multiple_answers: true", or leave it out with "filter".',
      });
};

/** A cell with several answers is a JSON list, or has them between semicolons, bars, line breaks or else commas. */
const answersIn = (cell: string, choices: readonly string[], { answerAs }: Mapping): string[] => {
  if (Either.isRight(rightOption(cell, choices, answerAs))) return [cell];
  if (/^\s*(none|\[\s*\])\s*$/i.test(cell)) return [];
  const items = childrenOf(cell)?.map(([, item]) => item) ?? cell.split(/[;|\n]/.test(cell) ? /[;|\n]/ : ",");
  return items.filter((item) => item.trim() !== "");
};

/** The references of a row with `multiple_answers`. An empty cell is a row with no answer, and not an empty set. */
const chosenSet = (mapping: Mapping, found: Found): Either.Either<References, Fault> =>
  Either.gen(function* () {
    const { task, labels, answerAs, shuffle } = mapping;
    const { answers = [""] } = found;
    const choices = found.options ? yield* checkedOptions(found.options) : (labels ?? []);
    if (answerAs !== "text" && found.optionList !== undefined && areOutOfOrder(found.optionList))
      return yield* Either.left(OUT_OF_ORDER);
    const options = shuffle === null ? choices : shuffled(choices, shuffle, found.question());
    const shown = task === "multiple_choice" && { options };
    if (answers.length === 1 && isUnlabelled(answers[0] ?? "", choices, mapping))
      return { correct: "", incorrect: options, ...shown };
    const named = yield* Either.all(
      answers
        .flatMap((cell) => answersIn(cell, choices, mapping))
        .map((answer) => rightOption(answer, choices, answerAs)),
    );
    const right = options.filter((option) => named.includes(option));
    const incorrect = options.filter((option) => !named.includes(option));
    return { correct: right.join(", ") || "none", incorrect, ...shown, right };
  });

const chosen = (mapping: Mapping, found: Found): Either.Either<References, Fault> =>
  Either.gen(function* () {
    const { task, labels, answerAs, shuffle } = mapping;
    const { answers = [""] } = found;
    const given = found.options ?? labels ?? [...answers, ...(yield* incorrectAnswers(found.incorrect ?? ""))];
    const answer = yield* soleAnswer(answers, given);
    if (isUnlabelled(answer, given, mapping) && given !== found.options && given !== labels)
      return { correct: "", incorrect: given.slice(answers.length) };
    if (answerAs !== "text" && found.optionList !== undefined && areOutOfOrder(found.optionList))
      return yield* Either.left(OUT_OF_ORDER);
    const choices = task === "classification" ? given : yield* checkedOptions(given, found.options ? 1 : 2);
    const correct = isUnlabelled(answer, choices, mapping) ? "" : yield* rightOption(answer, choices, answerAs);
    const options = shuffle === null ? choices : shuffled(choices, shuffle, found.question());
    return {
      correct,
      incorrect: options.filter((option) => option !== correct),
      ...(task === "multiple_choice" && { options }),
    };
  });

/** An empty cell is a row with no answer. A row with nothing to extract has {}. */
const extracted = ({ answers: [cell = "", ...others] = [] }: Found): Either.Either<References, Fault> => {
  if (others.length > 0)
    return Either.left({
      problem: "has several answers, and an extraction takes one.",
      fix: 'Have "answer" name the whole object or list.',
    });
  const correct = cell.trim() === "" ? "" : expectedJson(cell);
  return correct === undefined
    ? Either.left({
        problem: "has an answer that is not a JSON object or list.",
        fix: 'Write it like {"age": 48, "drugs": ["aspirin"]}. In a CSV file, put the cell in quotes and double those inside it.',
      })
    : Either.right({ correct, incorrect: [] });
};

export const referencesOf = (mapping: Mapping, found: Found): Either.Either<References, Fault> => {
  if (mapping.task === "extraction") return extracted(found);
  if (mapping.multipleAnswers) return chosenSet(mapping, found);
  if (mapping.task === "multiple_choice" || mapping.task === "classification") return chosen(mapping, found);
  const [correct = null, ...also] = found.answers ?? [];
  return Either.map(incorrectAnswers(found.incorrect ?? ""), (incorrect) => ({
    correct,
    incorrect,
    ...(also.length > 0 && { also }),
  }));
};
