// Finds the place where a free-text reply gives its answer. The caller decides how to read what is there, such as a
// letter or a label.
import { plainText } from "./plain-text.ts";

/** The answer's index, "doubt" if the answer is ambiguous, or `undefined` if the words are not an answer at all. */
export type Reading = number | "doubt" | undefined;

/**
 * Where an answer was found: after words like "Answer:", at the start of a line, or in prose like "The most likely
 * cause is".
 */
export type Place = "statement" | "line" | "prose";

interface Reader {
  /** Finds the words that come before an answer. `statementsOf` makes it. */
  readonly statement: RegExp;
  /** The length of the longest answer. */
  readonly longest: number;
  /** Reads what the rest of a line starts with. */
  readonly read: (text: string, place: Place) => Reading;
}

const BEYOND_ANSWER = 200;
const LOOK_BACK = 60;

const NEW_QUESTION =
  /(?<=^|[.)] |^\w )(?:(?:(?:Next|New) [Qq]|Q)uestion|QUESTION)(?: \d{1,4})? ?:|^(?:Q\d{0,4}|Human|User):/m;
const NEW_OPTIONS = /[?:]\n\(?A[.)] /;

const QUALIFIED = "(?:final|correct|best|right|my|likely|appropriate) (?:answer )?(?:option|choice|letter|response)";
const ABOUT = "(?: (?:to|for) (?:this|the|your) question| here|,? (?:therefore|then),?)?";
const VERB = "(?:is|was|(?:would|should|must|will) be)(?: (?:therefore|thus|clearly|(?:most )?likely))?";

/** `nouns` are what an answer may be called. */
export const statementsOf = (...nouns: readonly string[]): RegExp =>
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
const DISCUSSES_OPTIONS = /\b(?:options|option [a-z]|choices|each|consider|let's|let me)\b/i;
const NUMBERED_STEP = /^\d{1,3}[.)] \S/;
const EXPLANATION =
  /^(?:explanation|rationale|reason|justification|why|here(?:'s| is) why)|\bother (?:options|choices|answers)/i;

const lineAt = (text: string, start: number, { longest }: Reader): string =>
  text.slice(start, start + longest + BEYOND_ANSWER).split("\n", 1)[0] ?? "";

const wordsBefore = (text: string, index: number): string => text.slice(Math.max(0, index - LOOK_BACK), index);

const assertedCues = (text: string, cue: RegExp): RegExpExecArray[] =>
  [...text.matchAll(cue)].filter(({ index }) => !HYPOTHETICAL_OR_WRONG.test(wordsBefore(text, index)));

const onlyIfClear = (reading: Reading): number | undefined => (reading === "doubt" ? undefined : reading);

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

const agreed = (readings: readonly Reading[]): Reading => {
  const found = new Set(readings.filter((reading) => reading !== undefined));
  return found.size > 1 ? "doubt" : [...found][0];
};

const inProse = (text: string, reader: Reader): Reading =>
  agreed([
    ...assertedCues(text, CALLED_CORRECT).map(([, subject = ""]) => reader.read(subject, "statement")),
    ...assertedCues(text, SUPERLATIVE).map(({ 0: cue, index }) =>
      reader.read(lineAt(text, index + cue.length, reader), "prose"),
    ),
  ]);

/** Reads an answer that is alone on the first or the last line, unless that line is part of a list of options. */
const onItsOwnLine = (text: string, reader: Reader): Reading => {
  const all = text.split("\n");
  const explanation = all.findIndex((line, index) => index > 0 && EXPLANATION.test(line));
  const read = (line = ""): Reading =>
    NUMBERED_STEP.test(line) ? undefined : reader.read(lineAt(line, 0, reader), "line");
  const opens = read(all[0]) !== undefined;
  const lead = all.at(-2) ?? "";
  const closes = read(all.at(-1)) !== undefined && /[.:!]$/.test(lead) && !DISCUSSES_OPTIONS.test(lead);
  if (!opens && !closes) return undefined;
  return agreed([...new Set(opens && explanation > 0 ? all.slice(0, explanation) : all)].map(read));
};

const answerIn = (text: string, reader: Reader): Reading =>
  stated(text, reader) ??
  (SECOND_THOUGHTS.test(text) ? "doubt" : agreed([inProse(text, reader), onlyIfClear(onItsOwnLine(text, reader))]));

export const conclusionOf = (reply: string, reader: Reader): number | undefined => {
  // A base model may go on to write another question, with a heading or only with options, and answer that too. That
  // part is ignored.
  const [own = ""] = plainText(reply, "\nFinal answer: ").split(NEW_QUESTION, 1);
  const text = own.trim();
  const list = text.search(NEW_OPTIONS);
  const isOtherQuestion = list >= 0 && reader.read(lineAt(text, list + 2, reader).replace(/^\S+ /, ""), "prose") !== 0;
  const early = isOtherQuestion && text[list] === "?" ? onlyIfClear(answerIn(text.slice(0, list), reader)) : undefined;
  return early ?? onlyIfClear(answerIn(text, reader));
};
