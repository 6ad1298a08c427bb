// How edition 2 reads choices and labels. It exists only so that `verify` can replay results of that edition exactly,
// misreadings included (see stages/edition.ts). It holds the parts that differ from the latest edition. Never change
// what it reads.
import { LETTERS, type Tolerance } from "../../task.ts";
import { LABEL_NOUNS, labelAt, tidyLabel } from "./labels.ts";
import {
  agreed,
  lineAt,
  onItsOwnLine,
  onlyIfClear,
  type Place,
  type Reader,
  type Reading,
  wordsBefore,
} from "./lines.ts";
import { byLetterOrText, letterAt, optionOf, standsAlone, tidy } from "./options.ts";
import { plainText } from "./plain-text.ts";
import { sameValue } from "./same-value.ts";

const NEW_QUESTION =
  /(?<=^|[.)] |^\w )(?:(?:(?:Next|New) [Qq]|Q)uestion|QUESTION)(?: \d{1,4})? ?:|^(?:Q\d{0,4}|Human|User):/m;
const NEW_OPTIONS = /[?:]\n\(?A[.)] /;

const QUALIFIED = "(?:final|correct|best|right|my|likely|appropriate) (?:answer )?(?:option|choice|letter|response)";
const ABOUT = "(?: (?:to|for) (?:this|the|your) question| here|,? (?:therefore|then),?)?";
const VERB = "(?:is|was|(?:would|should|must|will) be)(?: (?:therefore|thus|clearly|(?:most )?likely))?";

/** `nouns` are what an answer may be called. */
const statementsOf = (...nouns: readonly string[]): RegExp =>
  new RegExp(
    `(?<![a-z])(?:(?:${QUALIFIED}|${nouns.join("|")})${ABOUT}(?: ${VERB}\\b ?:?|["']? ?[:=]| - |(?<=^(?:final |correct )?answer)$)` +
      "|I(?: would| will|'d|'ll)? (?:choose|select|pick|go with)\\b:?|<answer>)\\s?",
    "gim",
  );

const CALLED_CORRECT =
  /(?<=^|[.,:] )(?:(?:so|thus|therefore) )?((?:option |choice )?[^\s,]{1,20}) is (?:correct(?=$|[.:!]|,? (?:because|since|as)\b)|the (?:correct|right|best) (?:answer|option|choice))/gim;
const SUPERLATIVE = /\b(?:most (?:likely|appropriate|probable)|best|correct) [^.:\n]{0,80}?\bis\b:?\s?/gi;

/** Matches the words just before a statement that is only a supposition, or that names a wrong answer. */
const HYPOTHETICAL_OR_WRONG =
  /(?:\b(?:if|whether|unless|maybe|perhaps|suppose|assume|assuming|(?:n't|not|might|may|could|some) (?:think|believe|say|argue|sure))(?: that)?(?: the| my)?(?: final| correct| best)?|\b(?:incorrect|wrong|possible|tempting|(?:second|next)[ -]best|second|least|less|not the)) $/i;
const FINAL = /final[ _]?$/i;
const SECOND_THOUGHTS =
  /(?:^|[.!?] |but )(?:wait[,.!]|hmm|actually,|on second thought|correction:|no, it(?:'s| is) \(?[a-z](?:$|[.)])|let me (?:re-?(?:consider|think|check)|double))/im;

const assertedCues = (text: string, cue: RegExp): RegExpExecArray[] =>
  [...text.matchAll(cue)].filter(({ index }) => !HYPOTHETICAL_OR_WRONG.test(wordsBefore(text, index)));

interface Statement {
  readonly start: number;
  readonly isFinal: boolean;
  readonly reading: Reading;
  /** The B of "The answer is not B". */
  readonly denied: Reading;
}

const statementAt = (text: string, { 0: cue, index }: RegExpExecArray, reader: Reader): Statement => {
  const start = index + cue.length;
  const line = lineAt(text, start, reader);
  const reading = reader.read(line, "statement");
  const opensList =
    reading === 0 && cue.endsWith("\n") && reader.read(lineAt(text, start + line.length + 1, reader), "line") === 1;
  return {
    start,
    isFinal: /^final/i.test(cue) || FINAL.test(wordsBefore(text, index)),
    reading: opensList ? "doubt" : reading,
    denied: reading === undefined && /^not /i.test(line) ? reader.read(line.slice(4), "statement") : undefined,
  };
};

/** The last statement counts, unless the reply takes it back or has already called another answer final. */
const stated = (text: string, reader: Reader): Reading => {
  const statements = assertedCues(text, reader.statement).map((cue) => statementAt(text, cue, reader));
  const last = statements.findLast(({ reading, isFinal }) => reading !== undefined || isFinal);
  if (last === undefined) return statements.at(-1)?.start === text.length ? "doubt" : undefined;
  const final = statements.findLast(({ reading, isFinal }) => reading !== undefined && isFinal) ?? last;
  const isTakenBack =
    SECOND_THOUGHTS.test(text.slice(last.start)) ||
    statements.some(({ start, denied }) => start > last.start && denied === last.reading);
  return isTakenBack || final.reading !== last.reading ? "doubt" : (last.reading ?? "doubt");
};

const inProse = (text: string, reader: Reader): Reading =>
  agreed([
    ...assertedCues(text, CALLED_CORRECT).map(([, subject = ""]) => reader.read(subject, "statement")),
    ...assertedCues(text, SUPERLATIVE).map(({ 0: cue, index }) =>
      reader.read(lineAt(text, index + cue.length, reader), "prose"),
    ),
  ]);

const answerIn = (text: string, reader: Reader): Reading =>
  stated(text, reader) ??
  (SECOND_THOUGHTS.test(text) ? "doubt" : agreed([inProse(text, reader), onlyIfClear(onItsOwnLine(text, reader))]));

const conclusionOf = (reply: string, reader: Reader): number | undefined => {
  // A base model may go on to write another question, with a heading or only with options, and answer that too. That
  // part is ignored.
  const [own = ""] = plainText(reply, "\nFinal answer: ").split(NEW_QUESTION, 1);
  const text = own.trim();
  const list = text.search(NEW_OPTIONS);
  const isOtherQuestion = list >= 0 && reader.read(lineAt(text, list + 2, reader).replace(/^\S+ /, ""), "prose") !== 0;
  const early = isOtherQuestion && text[list] === "?" ? onlyIfClear(answerIn(text.slice(0, list), reader)) : undefined;
  return early ?? onlyIfClear(answerIn(text, reader));
};

const ANOTHER_LETTER =
  /^[.,]? ?\(?(?:[,/&+]|(?:and\/or|or|and|to)(?: (?:possibly|maybe|perhaps|also))? |(?=\([A-Z]\)(?:$|[.,])))[ ]?(?:[Oo]ption )?(?:\([A-Za-z]\)|(?![AI] [a-z]{2}(?<!or|an)|I')[A-Z](?![\p{L}\p{N}-])|[a-z](?:$|[.,]))/u;
const REJECTED = /^\)?(?:\?|[.,:]? ?(?:- )?(?:(?:this )?is )?(?:incorrect|wrong)\b| (?:is not|isn't|can(?:no|')t)\b)/i;

const byLetter = (text: string, place: Place, options: readonly string[]): Reading => {
  const letter = letterAt(text, options);
  if (letter === undefined) return undefined;
  const { rest, afterOwn } = letter;
  if (ANOTHER_LETTER.test(afterOwn ?? rest)) return "doubt";
  if (REJECTED.test(afterOwn ?? rest)) return undefined;
  if (afterOwn === undefined && !standsAlone(text, letter, place)) return undefined;
  return optionOf(text, letter, place, options);
};

const CHOICE_STATEMENT = statementsOf("answer");
const LABEL_STATEMENT = statementsOf(...LABEL_NOUNS);

export const readChoice = (reply: string, options: readonly string[]): number | undefined => {
  const bare = LETTERS.indexOf(reply);
  if (bare >= 0 && bare < options.length) return bare;
  const texts = options.map(tidy);
  return conclusionOf(reply, {
    statement: CHOICE_STATEMENT,
    longest: Math.max(0, ...texts.map(({ length }) => length)),
    read: (text, place) => byLetterOrText(text, byLetter(text, place, texts), texts),
  });
};

export const readLabel = (reply: string, labels: readonly string[]): number | undefined => {
  const exact = reply.trim() === "" ? -1 : labels.indexOf(reply.trim());
  if (exact >= 0) return exact;
  const texts = labels.map(tidyLabel);
  return conclusionOf(reply, {
    statement: LABEL_STATEMENT,
    longest: Math.max(0, ...labels.map(({ length }) => length)),
    read: (text) => labelAt(text, texts),
  });
};

export const matchesValue = (reply: string, answers: readonly string[], tolerance: Tolerance): boolean | undefined =>
  reply === "" ? undefined : answers.some((answer) => sameValue(reply, answer, tolerance));
