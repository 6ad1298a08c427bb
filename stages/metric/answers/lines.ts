// What it means to read an answer from one line of a reply, and how to find an answer that has a line to itself.
// Edition 2 uses this file too, so a change to its behaviour needs a copy of the old code in edition-2.ts.

/** The answer's index, "doubt" if the answer is ambiguous, or `undefined` if the words are not an answer at all. */
export type Reading = number | "doubt" | undefined;

/**
 * Where an answer is looked for, which decides how much evidence it needs:
 * - `statement`: after words like "Answer:".
 * - `line`: at the start of a line.
 * - `whole`: on a line that holds nothing else.
 * - `prose`: after words like "The most likely cause is".
 * - `mention`: after an ordinary verb, such as "is" or "recommend".
 */
export type Place = "statement" | "line" | "whole" | "prose" | "mention";

export interface Reader {
  /** Finds the words that come before an answer. */
  readonly statement: RegExp;
  /** The length of the longest answer. */
  readonly longest: number;
  /** Reads what the rest of a line starts with. */
  readonly read: (text: string, place: Place) => Reading;
}

const BEYOND_ANSWER = 200;
const LOOK_BACK = 60;

const DISCUSSES_OPTIONS = /\b(?:options|option [a-z]|choices|each|consider|let's|let me)\b/i;
const NUMBERED_STEP = /^\d{1,3}[.)] \S/;
const EXPLANATION =
  /^(?:explanation|rationale|reason|justification|why|here(?:'s| is) why)|\bother (?:options|choices|answers)/i;

export const lineAt = (text: string, start: number, { longest }: Reader): string =>
  text.slice(start, start + longest + BEYOND_ANSWER).split("\n", 1)[0] ?? "";

export const wordsBefore = (text: string, index: number): string => text.slice(Math.max(0, index - LOOK_BACK), index);

export const onlyIfClear = (reading: Reading): number | undefined => (reading === "doubt" ? undefined : reading);

export const agreed = (readings: readonly Reading[]): Reading => {
  const found = new Set(readings.filter((reading) => reading !== undefined));
  return found.size > 1 ? "doubt" : [...found][0];
};

/** Reads an answer that is alone on the first or the last line, unless that line is part of a list of options. */
export const onItsOwnLine = (text: string, reader: Reader): Reading => {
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
