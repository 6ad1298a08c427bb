// Decides whether a short reply gives a correct value. A reply with no value, or with several, can't be read.
import { bracedIn } from "../../../base/braces.ts";
import { visibleText } from "../../../base/visible-text.ts";
import type { Tolerance } from "../../task.ts";
import { answersInJson } from "./json-answer.ts";
import { beforeNewQuestion, nextItemIn, ownTurn } from "./own-text.ts";
import { plainText } from "./plain-text.ts";
import { sameValue } from "./same-value.ts";

const TAGGED = /<answer>([^<]{0,500})<\/answer>/gi;
const SEVERAL = / or |; |\n(?:final )?answer ?:/i;

/** The values in the reply's JSON or `<answer>` tags, or else all of its own text. */
const valuesIn = (reply: string): string[] => {
  const turn = ownTurn(reply);
  // A reply that is only JSON may have the word "Question:" in its reasoning.
  const isJson = /^\s*(?:```\w*\s*)?\{/.test(turn) && bracedIn(turn).length === 1 && /\}[\s`]*$/.test(turn);
  const text = isJson ? turn : beforeNewQuestion(plainText(turn));
  const end = isJson ? -1 : nextItemIn(text);
  const own = end > 0 ? text.slice(0, end) : text;
  const marked = [
    ...bracedIn(own).flatMap((object) => answersInJson(object.text)),
    ...[...own.matchAll(TAGGED)].map(([, value = ""]) => value),
  ];
  return marked.length > 0 ? marked : [own];
};

/** Returns `undefined` if the reply can't be read. `answers` are all the values that count as correct. */
export const matchesValue = (reply: string, answers: readonly string[], tolerance: Tolerance): boolean | undefined => {
  const isCorrect = (value: string): boolean =>
    answers.some((answer) => sameValue(value, visibleText(answer), tolerance));
  // The correct answer may itself be JSON, or hold the word "or".
  if (isCorrect(visibleText(reply))) return true;
  const [value = "", ...others] = valuesIn(reply);
  if (value.trim() === "" || others.some((other) => !sameValue(other, value, { absolute: 0, relative: 0 })))
    return undefined;
  if (isCorrect(value)) return true;
  return SEVERAL.test(value) && !answers.some((answer) => SEVERAL.test(answer)) ? undefined : false;
};
