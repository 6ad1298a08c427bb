// Finds the place where a free-text reply gives its answer. The caller decides how to read what is there, such as a
// letter or a label.
import { bracedIn } from "../../../base/braces.ts";
import { answersInJson } from "./json-answer.ts";
import { agreed, lineAt, onItsOwnLine, onlyIfClear, type Place, type Reader, type Reading } from "./lines.ts";
import { beforeNewQuestion, nextItemIn, ownTurn } from "./own-text.ts";
import { plainText } from "./plain-text.ts";
import { assertedCues, SECOND_THOUGHTS, stated } from "./statements.ts";

const FINAL_ANSWER = "\nFinal answer: ";
/** Finds the second box of "\boxed{A} or \boxed{C}", which is one statement with two answers. */
const JOINED_BOXES = /\nFinal answer: (?<=^Final answer: .{1,40}(?:,| or| and)\nFinal answer: )/gm;
const NEW_OPTIONS = /[?:]\n\(?A[.)] /;

const CALLED_CORRECT =
  /(?<=^|[.,:] )(?:(?:so|thus|therefore) )?((?:option |choice )?[^\s,]{1,20}) is (?:correct(?=$|[.:!]|,? (?:because|since|as)\b)|the (?:correct|right|best) (?:answer|option|choice))/gim;
const SUPERLATIVE = /\b(?:most (?:likely|appropriate|probable)|best|correct) [^.:\n]{0,80}?\bis\b:?\s?/gi;

const PREFERRED =
  /\b(?:recommended|preferred|first-line|of choice|next step|most (?:likely|appropriate|suitable)|best)\b[^.:\n]{0,80}?\b(?:is|would be)\b:?\s?/gi;
const ORDINARY_VERB =
  /\b(?:is|are|be|recommend|suggest|choose|select|give|administer|start|use|receive|matches|(?:corresponds|corresponding|points) to|(?:consistent|treated) with|(?:diagnosis|treatment|conclusion|recommendation)(?=:))\b:?\s?/gi;
const PRAISED =
  /(?<=^|[.,:] |making )(?=[^\n]{1,120}? (?:(?:is|would be) )?the (?:most (?:likely|appropriate)|best|correct|preferred|recommended|\w+ of choice)\b)/gim;
const PRAISE = / (?:(?:is|would be) )?the (?:most|best|correct|preferred|recommended|\w+ of choice)\b.*/i;
/** A sentence with one of these words may name an option only to weigh it or to reject it. */
const RESERVATION =
  /n't\b|\?|\b(?:not|no|never|cannot|if|whether|unless|might|may|could|but|although|while|avoid\w*|wrong|incorrect|inappropriate|contraindicated|unlikely|least|less|worst|distractors?|tempting|trap|mistake|(?:an)?other|alternatives?|second|(?:first|next|last|one|third) (?:option|choice)|options|choices|rul\w+ out|exclude\w*|eliminat\w+)\b/i;
const SENTENCE_LENGTH = 200;

const readAfter = (text: string, cues: readonly RegExpExecArray[], place: Place, reader: Reader): Reading[] =>
  cues.map(({ 0: cue, index }) => reader.read(lineAt(text, index + cue.length, reader), place));

const inProse = (text: string, reader: Reader): Reading =>
  agreed([
    ...assertedCues(text, CALLED_CORRECT).map(([, subject = ""]) => reader.read(subject, "statement")),
    ...readAfter(text, assertedCues(text, SUPERLATIVE), "prose", reader),
  ]);

/** The weakest evidence: sentences that put an option forward without calling it the answer. */
const inPassing = (text: string, reader: Reader): Reading => {
  const unreserved = (cue: RegExp): RegExpExecArray[] =>
    [...text.matchAll(cue)].filter(({ 0: words, index }) => {
      const before = text.slice(Math.max(0, index - SENTENCE_LENGTH), index);
      return !RESERVATION.test(`${before.split(/[.!?] |\n/).at(-1)}${words}`);
    });
  return agreed([
    ...readAfter(text, unreserved(PREFERRED), "prose", reader),
    ...readAfter(text, unreserved(ORDINARY_VERB), "mention", reader),
    ...unreserved(PRAISED).map(({ index }) => reader.read(lineAt(text, index, reader).replace(PRAISE, ""), "whole")),
  ]);
};

const answerIn = (text: string, reader: Reader): Reading => {
  const statement = stated(text, reader, (before) => inProse(before, reader) ?? onItsOwnLine(before, reader));
  if (statement !== undefined) return statement;
  if (SECOND_THOUGHTS.test(text)) return "doubt";
  const line = onItsOwnLine(text, reader);
  return agreed([inProse(text, reader), onlyIfClear(line)]) ?? line ?? inPassing(text, reader);
};

/** Puts a statement in place of each JSON object that has an answer. The reasoning in its other fields is dropped. */
const withJsonAsStatements = (reply: string, reader: Reader): string => {
  const isReadable = (value: string): boolean => reader.read(plainText(value), "statement") !== undefined;
  let [rewritten, position] = ["", 0];
  for (const { start, end, text } of bracedIn(reply)) {
    const answers = answersInJson(text, isReadable);
    if (answers.length === 0) continue;
    rewritten += `${reply.slice(position, start)}${answers.map((answer) => FINAL_ANSWER + answer).join("")}\n`;
    position = end;
  }
  return rewritten + reply.slice(position);
};

/** Where the reply starts a list of options that are not those of its own question, or -1. */
const otherOptionsIn = (text: string, reader: Reader): number => {
  const list = text.search(NEW_OPTIONS);
  return text[list] === "?" && reader.read(lineAt(text, list + 2, reader).replace(/^\S+ /, ""), "prose") !== 0
    ? list
    : -1;
};

export const conclusionOf = (reply: string, reader: Reader): number | undefined => {
  const plain = plainText(withJsonAsStatements(ownTurn(reply), reader), FINAL_ANSWER);
  const text = beforeNewQuestion(plain.replace(JOINED_BOXES, " "));
  // An answer that comes before something like another question is the reply's own, whatever follows it.
  const ends = [nextItemIn(text), otherOptionsIn(text, reader)].filter((end) => end > 0).sort((a, b) => a - b);
  for (const end of ends) {
    const early = onlyIfClear(answerIn(text.slice(0, end).trim(), reader));
    if (early !== undefined) return early;
  }
  return onlyIfClear(answerIn(text, reader));
};
