// Finds the places where a reply states its answer, such as "Answer: B", and decides which of them it stands by.
import { lineAt, onlyIfClear, type Reader, type Reading, wordsBefore } from "./lines.ts";

const QUALIFIED =
  "(?:(?:final|correct|best|right|my|likely|appropriate|selected|chosen)[ _](?:answer[ _])?|answer[ _])(?:option|choice|letter|response)";
const ABOUT = "(?: (?:to|for) (?:this|the|your) question| here| in this case|,? (?:therefore|then),?)?";
const VERB =
  "(?:is|was|(?:would|should|must|will|has to|seems to|appears to) be)(?: (?:therefore|thus|clearly|definitely|indeed|actually|probably|(?:most )?likely))?";

/** Makes the pattern for the words that come before an answer. `nouns` are what an answer may be called. */
export const statementsOf = (...nouns: readonly string[]): RegExp =>
  new RegExp(
    `(?<![a-z])(?:(?:${QUALIFIED}|${nouns.join("|")})${ABOUT}(?: ${VERB}\\b ?:?|["']? ?[:=]| - |(?<=^(?:final |correct )?answer)$)` +
      `|I(?: would| will|'d|'ll)? (?:choose|select|pick|go with)\\b:?|<(?:final_)?(?:${nouns.join("|")})>)\\s?`,
    "gim",
  );

const SUPPOSED =
  "(?:if|whether|unless|maybe|perhaps|suppose|assume|assuming|(?:n't|not|might|may|could|some) (?:think|believe|say|argue|sure|mean))(?: that)?(?: the| my)?";
const DENIED =
  "(?:(?:none|neither)(?: of (?:these|them|those|the others))? (?:is|are)|not|never|neither|nor|[a-z]{2,6}n't|cannot)(?: (?:be|been|considered|chosen|as)){0,3} (?:the|an?|my)";
const OTHER =
  "(?:incorrect|wrong|possible|tempting|common|alternative|(?:an)?other|previous|earlier|initial|student's|(?:second|next)[ -]best|second|least|less)";
/** Matches the words just before a statement that is only a supposition, or that names a wrong answer. */
const NOT_ASSERTED = new RegExp(
  `\\b(?:(?:${SUPPOSED}|${DENIED})(?: (?:final|correct|best|right|single|most|likely|appropriate)){0,3}|${OTHER}|(?:least|less) (?:likely|appropriate))[ _]$`,
  "i",
);
/** "If she were pregnant, the answer would be B" is about another question. */
const CONDITION = /(?:^|[.!?;] |\n|, |\()(?:but |however, |only )?(?:if|had|were|otherwise)\b[^.!?\n]*$/i;
const CONDITION_LENGTH = 200;

const FINAL = /final[ _]?$/i;
export const SECOND_THOUGHTS: RegExp =
  /(?:^|[.!?] |but )(?:wait[,.!]|hmm|actually,|on second thought|correction:|no, it(?:'s| is) \(?[a-z](?:$|[.)])|let me (?:re-?(?:consider|think|check)|double))/im;
/**
 * Between two different answers, these words show that the second replaces the first. Words like "but" and "instead"
 * are not enough, because they also start a remark about another patient or about a common mistake.
 */
const CHANGE_OF_MIND =
  /\b(?:wait[,.!]|hmm|actually,|sorry|apolog|(?:my|I made an?) (?:mistake|error)|I was wrong|oops|correction:|on reflection|second thought|closer (?:look|inspection)|closest|(?:me|I|on|upon|after) (?:revis|re-?(?:consider|think|check|evaluat|examin|read|calculat))|no,)|(?:^|[.!?] )(?:wait |actually |revis|re-?(?:consider|think|check|evaluat|examin|read|calculat))/im;
const ALSO_CORRECT =
  /((?:option |choice )?(?<![^\s])[^\s,]{1,20}) (?:is|(?:would|could|may) be) (?:also|equally) (?:correct|right)\b/gi;

/** The matches of `cue` that the reply puts forward as its own view. */
export const assertedCues = (text: string, cue: RegExp): RegExpExecArray[] =>
  [...text.matchAll(cue)].filter(({ index }) => !NOT_ASSERTED.test(wordsBefore(text, index)));

interface Statement {
  /** Where the answer itself starts. */
  readonly start: number;
  readonly isFinal: boolean;
  /** "If …, the answer would be B", which is about another question. */
  readonly isConditional: boolean;
  /** It has a condition or a "would", so it may be about this question or another. */
  readonly isHedged: boolean;
  readonly reading: Reading;
  /** The B of "The answer is not B". */
  readonly denied: Reading;
}

const statementAt = (text: string, { 0: cue, index }: RegExpExecArray, reader: Reader): Statement => {
  const start = index + cue.length;
  const line = lineAt(text, start, reader);
  const reading = reader.read(line, "statement");
  const next = lineAt(text, start + line.length + 1, reader);
  const isWhole = reader.read(line, "whole") !== undefined;
  const opensList =
    reading === 0 && cue.endsWith("\n") && (reader.read(next, "line") === 1 || (!isWhole && /^\(?B[.)] /.test(next)));
  const addsAnother = isWhole && (reader.read(next, "whole") ?? reading) !== reading;
  const hasCondition = CONDITION.test(text.slice(Math.max(0, index - CONDITION_LENGTH), index));
  return {
    start,
    isFinal: /^final/i.test(cue) || FINAL.test(wordsBefore(text, index)),
    isConditional: hasCondition && /would/i.test(cue),
    isHedged: hasCondition || /would/i.test(cue),
    reading: opensList || addsAnother ? "doubt" : reading,
    denied: reading === undefined && /^not /i.test(line) ? reader.read(line.slice(4), "statement") : undefined,
  };
};

/** An answer alone on the first line is a statement too, unless it starts a list of the options. */
const openingStatement = (text: string, reader: Reader): Statement[] => {
  const [first = "", ...others] = text.split("\n", 4).map((line) => lineAt(line, 0, reader));
  const reading = reader.read(first, "whole");
  const isList = others.some((line) => (reader.read(line, "line") ?? reading) !== reading);
  return reading === undefined || isList
    ? []
    : [{ start: 0, isFinal: false, isConditional: false, isHedged: false, reading, denied: undefined }];
};

/** Whether the reply gave another answer before `last`, and shows no sign of having changed its mind. */
const isContradicted = (text: string, last: Statement, statements: readonly Statement[]): boolean => {
  // In "The answer is 12. The answer is (B)", the number is a step of the working, and the letter is the choice.
  const isNumber = ({ start }: Statement): boolean => /\d/.test(text.charAt(start));
  const rival = statements.findLast(
    (each) => typeof each.reading === "number" && each.reading !== last.reading && (isNumber(last) || !isNumber(each)),
  );
  if (rival === undefined) return false;
  const isOverruled = !rival.isFinal && statements.some(({ start, isFinal }) => isFinal && start > rival.start);
  return !isOverruled && (last.isHedged || !CHANGE_OF_MIND.test(text.slice(rival.start, last.start)));
};

const isTakenBack = (text: string, last: Statement, statements: readonly Statement[], reader: Reader): boolean => {
  const rest = text.slice(last.start);
  return (
    SECOND_THOUGHTS.test(rest) ||
    statements.some(({ start, denied }) => start > last.start && denied === last.reading) ||
    [...rest.matchAll(ALSO_CORRECT)].some(
      ([, subject = ""]) => (reader.read(subject, "statement") ?? last.reading) !== last.reading,
    )
  );
};

/**
 * The last statement counts, unless the reply takes it back, contradicts it, or has called another answer final.
 * `unstated` reads an answer that has no cue, which a hedged statement must agree with.
 */
export const stated = (text: string, reader: Reader, unstated: (text: string) => Reading): Reading => {
  const all = assertedCues(text, reader.statement).map((cue) => statementAt(text, cue, reader));
  const opening = openingStatement(text, reader);
  const hasPlainAnswer = [...opening, ...all].some(
    ({ reading, isConditional }) => reading !== undefined && !isConditional,
  );
  const statements = hasPlainAnswer ? all.filter(({ isConditional }) => !isConditional) : all;
  const last = statements.findLast(({ reading, isFinal }) => reading !== undefined || isFinal);
  if (last === undefined) return statements.at(-1)?.start === text.length ? "doubt" : undefined;
  const final = statements.findLast(({ reading, isFinal }) => reading !== undefined && isFinal) ?? last;
  const isAside =
    statements.every(({ reading, isHedged, isFinal }) => reading === undefined || (isHedged && !isFinal)) &&
    (onlyIfClear(unstated(text.slice(0, last.start))) ?? last.reading) !== last.reading;
  const isInDoubt =
    isAside ||
    final.reading !== last.reading ||
    isContradicted(text, last, [...opening, ...statements]) ||
    isTakenBack(text, last, statements, reader);
  return isInDoubt ? "doubt" : (last.reading ?? "doubt");
};
