// Asks the user to confirm or change each part of a proposal. The proposed value is the default answer, and nothing is
// asked that a flag has already set.

import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError } from "../../base/errors.ts";
import { fromData } from "../../base/marked-text.ts";
import { listed, quoted } from "../../base/wording.ts";
import { ANSWER_FORMS, TASKS } from "../../stages/task.ts";
import type { Preview } from "./preview.ts";
import { type Choices, type Proposal, propose } from "./propose.ts";

export interface Terminal {
  readonly tell: (text: string) => void;
  /** Gives what was typed, or `defaultAnswer` for an empty line. */
  readonly ask: (question: string, defaultAnswer: string) => Effect.Effect<string, InputError>;
}

export const askChoice = <Word extends string>(
  terminal: Terminal,
  question: string,
  choices: readonly Word[],
  defaultAnswer: string,
): Effect.Effect<Word, InputError> =>
  Effect.flatMap(terminal.ask(`${question} (${choices.join(", ")})`, defaultAnswer), (answer) => {
    const typed = choices.includes(answer as Word) ? answer : answer.toLowerCase().replace(/[ -]/g, "_");
    const [chosen, other] = choices.includes(typed as Word)
      ? [typed as Word]
      : choices.filter((choice) => typed !== "" && choice.startsWith(typed));
    if (chosen !== undefined && other === undefined) return Effect.succeed(chosen);
    terminal.tell("Type one of those in brackets, or its first letters.");
    return askChoice(terminal, question, choices, defaultAnswer);
  });

const NONE = "none";

/** Splits a list of field names at its commas, unless the whole text is one field's name. */
export const namesIn = (typed: string, columns: readonly string[]): string[] =>
  columns.includes(typed)
    ? [typed]
    : typed
        .split(",")
        .map((name) => name.trim())
        .filter((name) => name !== "" && name !== NONE);

type Question = (proposal: Proposal) => Effect.Effect<Choices, InputError> | undefined;

const questionsOn = (terminal: Terminal, { columns }: Preview): [keyof Choices, Question][] => {
  const fields = (question: string, defaultAnswer: readonly string[]): Effect.Effect<string[], InputError> =>
    Effect.map(terminal.ask(question, defaultAnswer.join(", ") || NONE), (typed) => namesIn(typed, columns));
  return [
    [
      "answer",
      ({ answer }): ReturnType<Question> =>
        Effect.map(fields("The field with the answer", answer ? [answer] : []), ([chosen = ""]) => ({
          answer: chosen,
        })),
    ],
    [
      "task",
      ({ task }): ReturnType<Question> =>
        Effect.all({ task: askChoice(terminal, "The task", TASKS, task ?? "open_ended") }),
    ],
    [
      "options",
      ({ task, options }): ReturnType<Question> =>
        task === "multiple_choice" ? Effect.all({ options: fields("The options' fields", options) }) : undefined,
    ],
    [
      "answerAs",
      ({ options, forms }): ReturnType<Question> =>
        options.length > 0
          ? Effect.all({
              answerAs: askChoice(
                terminal,
                "The answer is an option's",
                ANSWER_FORMS,
                forms.length === 1 ? (forms[0] ?? "") : "",
              ),
            })
          : undefined,
    ],
    [
      "input",
      ({ input }): ReturnType<Question> => Effect.all({ input: fields("The fields to show the model", input) }),
    ],
  ];
};

/** The proposal is made again after each answer, so that later defaults follow from earlier answers. */
export const interview = (terminal: Terminal, preview: Preview, given: Choices): Effect.Effect<Choices, InputError> =>
  Effect.gen(function* () {
    let choices = given;
    for (const [key, question] of questionsOn(terminal, preview)) {
      while (choices[key] === undefined) {
        const asking = question(yield* propose(preview, choices));
        if (asking === undefined) break;
        const answered = { ...choices, ...(yield* asking) };
        const next = propose(preview, answered);
        if (Either.isLeft(next)) terminal.tell(`${next.left.problem} ${next.left.fix}`);
        else choices = answered;
      }
    }
    return choices;
  });

/** The reason why no benchmark can be drafted from a proposal, or undefined if one can. */
export const proposalError = (
  proposal: Proposal,
  file: string,
  has: { judges: boolean; prompt: boolean },
): InputError | undefined => {
  const { fields, task, input, options, answer, forms, labelled } = proposal;
  const stop = (problem: string, fix: string): InputError =>
    inputError({ file }, problem, `${fix} Nothing was written.`);
  const names = listed(
    fields.map(({ name }) => quoted(name)),
    20,
  );
  if (input.length === 0 && !has.prompt)
    return stop(`no field looks like a question (it has ${fromData(names)}).`, "Name one with --input.");
  if (labelled === 0 && !(task === "open_ended" && has.judges))
    return stop(
      `there is no way to score it: ${answer === undefined ? `no field holds the answers (it has ${fromData(names)})` : `${quoted(answer)} is empty or -1 in every row`}.`,
      `Name the answers' field with --answer, use a file or split that has labels, or have a jury score it with --task open_ended --judge MODEL.`,
    );
  if (options.length > 0 && forms.length === 0)
    return stop(
      `${quoted(answer ?? "")} doesn't name one of the options in ${listed(options.map(quoted))}.`,
      'Check --answer and --options: one cell must hold a list, or text like "A. one" on lines. For no options, pass --options none.',
    );
  if (forms.length > 1)
    return stop(
      `${quoted(answer ?? "")} could be an option's ${forms.join(" or ")}.`,
      "Say which with --answer-as: an index counts from 0, and a number from 1.",
    );
  return undefined;
};
