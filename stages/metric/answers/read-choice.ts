// Reads which option of a multiple-choice question a reply chose. An ambiguous reply gives no answer, never a guess.
import { visibleText } from "../../../base/visible-text.ts";
import { LETTERS } from "../../task.ts";
import { conclusionOf } from "./conclusion.ts";
import type { Place, Reading } from "./lines.ts";
import { after, byLetterOrText, byText, type Letter, letterAt, optionOf, standsAlone, tidy } from "./options.ts";
import { statementsOf } from "./statements.ts";

const STATEMENT = statementsOf("answer");

const JOINING_WORD =
  "(?:and/or|or|and|to|plus|as well as|along with|but also|possibly|maybe|perhaps)(?: (?:possibly|maybe|perhaps|also|even))? ";
/** What comes between two answers that are given together. */
const JOINER = new RegExp(`^["')\\]]?[.,;]? ?\\(?(?:${JOINING_WORD}|[,;/&+|、]|(?=\\([A-Z]\\)(?:$|[.,]))) ?["']?`);
/** A letter that is not a word, such as "A" or "I", and is not named only to be rejected. */
const SECOND_LETTER =
  /^(?:[Oo]ption |[Cc]hoice )?(?:\([A-Za-z]\)|\[[A-Z]\]|(?![AI] [a-z]{2}(?<!or|an)|I')[A-Z](?![\p{L}\p{N}-])|[a-z](?:$|[.,;]))(?! (?:(?:is|are) (?:wrong|incorrect|not)|isn't|does(?: not|n't)))/u;

const CALLED_WRONG =
  /^\)?(?:\?|[.,:]? ?(?:- )?(?:(?:this )?is (?:incorrect|wrong)\b|(?:incorrect|wrong)\b(?! (?!because|as|since)\w))| (?:is not|isn't|can(?:no|')t be) (?:the )?(?:correct|right|best|answer))/i;
const DENIED = /^\)? (?:is not|isn't|can(?:no|')t)\b/i;
/** Words that can follow a stated letter, but not the article "A" or the B of "B cells". */
const SENTENCE_GOES_ON = /^ (?:for|in this|due to|given (?:the|that|its)|here|based on|as|and (?:it|this|the|I))\b/;
/** The "(B)" of "heparin (B)". */
const LETTER_AFTER_TEXT = /^,? \((?:(?:option|choice|answer) )?([a-z])\)/i;
const NOTHING_MORE = /^["')\]]?[.,;]?$/;
const CLAUSE_ENDS = /^["')\]]?(?:$|[.;!](?: |$)|,? (?:because|since|which|as|due|given)\b)/;

const namesAnother = (rest: string, index: number, options: readonly string[]): boolean => {
  const [joiner] = JOINER.exec(rest) ?? [];
  if (joiner === undefined) return false;
  const next = rest.slice(joiner.length);
  return SECOND_LETTER.test(next) || (byText(next, options) ?? index) !== index;
};

/** What follows the letter, and its option's text if that comes next. */
const restOf = ({ rest, afterOwn }: Letter): string => afterOwn ?? rest;

const isRejected = (letter: Letter, place: Place): boolean =>
  CALLED_WRONG.test(restOf(letter)) ||
  // In "The answer is C. Warfarin is not injected", the denial is the reason for the answer.
  (DENIED.test(restOf(letter)) && (place !== "statement" || letter.afterOwn === undefined));

const isMeant = (text: string, letter: Letter, place: Place, options: readonly string[]): boolean => {
  const hasOwnText = letter.afterOwn !== undefined;
  if (place === "whole") return NOTHING_MORE.test(restOf(letter));
  if (place === "mention") return (hasOwnText || /^(?:option|choice) /i.test(text)) && CLAUSE_ENDS.test(restOf(letter));
  if (place === "statement" && /^[A-Z] /.test(text) && SENTENCE_GOES_ON.test(letter.rest)) return true;
  // Where the option's text is not known, "B. Heparin" can only be recognised by its form.
  if (place === "prose" && options[letter.index] === "" && /^[A-Z]\. \p{Lu}/u.test(text))
    return standsAlone(text, letter, "statement");
  return hasOwnText || standsAlone(text, letter, place);
};

const byLetter = (text: string, place: Place, options: readonly string[]): Reading => {
  const letter = letterAt(text, options);
  if (letter === undefined) return undefined;
  if (namesAnother(restOf(letter), letter.index, options)) return "doubt";
  // "A (aspirin) and C (warfarin)" names two options, even where their texts are not known.
  if (namesAnother(letter.rest.replace(/^ \([^()]*\)|^[.)] [^.;]*(?=; | (?:and|or) [A-Z][.)] )/, ""), letter.index, []))
    return letter.afterOwn !== undefined && NOTHING_MORE.test(letter.afterOwn) ? letter.index : "doubt";
  return isRejected(letter, place) || !isMeant(text, letter, place, options)
    ? undefined
    : optionOf(text, letter, place, options);
};

/** Reads "heparin (B)", where the letter must be that option's own. */
const byTextThenLetter = (text: string, place: Place, options: readonly string[]): Reading => {
  for (const [index, option] of options.entries()) {
    const rest = after(text, option) ?? after(text.replace(/^(?:an?|the) /i, ""), option) ?? "";
    const [written, letter = ""] = LETTER_AFTER_TEXT.exec(rest) ?? [];
    if (written === undefined || !(place === "whole" ? NOTHING_MORE : CLAUSE_ENDS).test(rest.slice(written.length)))
      continue;
    return LETTERS[index] === letter.toUpperCase() ? index : "doubt";
  }
  return undefined;
};

const choiceAt = (line: string, place: Place, options: readonly string[]): Reading => {
  const text = line.replace(/^\[(\[[A-Z]\])\]/, "$1");
  const lettered = byLetter(text, place, options) ?? byTextThenLetter(text, place, options);
  if (place === "mention") return lettered;
  if (place === "whole" && !options.some((option) => NOTHING_MORE.test(after(text, option) ?? "?"))) return lettered;
  const reading = byLetterOrText(text, lettered, options);
  if (typeof reading !== "number" || reading === lettered) return reading;
  return namesAnother(after(text, options[reading] ?? "") ?? "", reading, options) ? "doubt" : reading;
};

/** Options are lettered from A. Pass "" for an option whose text is not known. */
export const readChoice = (reply: string, options: readonly string[]): number | undefined => {
  // Most replies are a bare letter, which needs no reading.
  const bare = LETTERS.indexOf(reply);
  if (bare >= 0 && bare < options.length) return bare;
  const texts = options.map((option) => tidy(visibleText(option)));
  return conclusionOf(reply, {
    statement: STATEMENT,
    longest: Math.max(0, ...texts.map(({ length }) => length)),
    read: (text, place) => choiceAt(text, place, texts),
  });
};
