// Recognises an option of a multiple-choice question at the start of a text, by its letter or by its own words.
// Edition 2 uses this file too, so a change to its behaviour needs a copy of the old code in edition-2.ts.
import type { Place, Reading } from "./lines.ts";
import { plainText } from "./plain-text.ts";

const LETTER = /^["'{]?((?:option|choice|letter) )?([([] ?)?([a-z])(?![\p{L}\p{N}])( ?[)\]])?/iu;
const SEPARATOR = /^(?:[.:,]| -| ?—)? ?["'(]?/;
const ENDS =
  /^["'}]{0,2}(?:$|[.,;:!](?: |$|["'])| ?(?:\}|<\/|—)| - | \(| (?:because|since|which|and not|as (?:it|this|the))\b)/;
const TEXT_ENDS = /^["'}]{0,2}(?:$|[.;!](?: |$|["'])|,? (?:because|since|which)\b|, ?"|,$| ?(?:\}|<\/))/;
/** "E. coli" and "C. Diff" are not options E and C. */
const SPECIES = /^\. (?:\p{Ll}|(?:Coli|Diff|Difficile|Pylori|Aureus|Albicans|Cereus|Jejuni|Fragilis|Fib)\b)/u;

/**
 * Lines that only seem to start with an option: a speaker's "A:", the pronoun "I", and part (a) of a worked solution.
 */
const NOT_AN_OPENING = /^(?:A:|I,|\(?[a-z]\)) /;
/** A reply that recites one option may go on to recite others. */
const SENTENCES_CHECKED = 3;

const letterOf = (index: number): string => String.fromCharCode(65 + index);

export const tidy = (option: string): string => plainText(option).replaceAll("\n", " ").replace(/\.$/, "");

/** What follows `option` in `text`, if `text` starts with the whole of it. */
export const after = (text: string, option: string): string | undefined => {
  if (option === "" || text.slice(0, option.length).toLowerCase() !== option.toLowerCase()) return undefined;
  const rest = text.slice(option.length);
  return /^(?:[\p{L}\p{N}]|[.,]\d)/u.test(rest) ? undefined : rest;
};

/**
 * Finds the longest option that makes up the whole sentence. Case matters only between options that differ in nothing
 * else.
 */
export const byText = (text: string, options: readonly string[]): Reading => {
  const found = options.filter((option) => TEXT_ENDS.test(after(text, option) ?? "?"));
  const longest = found.filter(({ length }) => found.every((other) => other.length <= length));
  const [only, ...others] = longest.length > 1 ? longest.filter((option) => text.startsWith(option)) : longest;
  if (found.length === 0) return undefined;
  return only === undefined || others.length > 0 ? "doubt" : options.indexOf(only);
};

const goesOnTo = (text: string, index: number): boolean =>
  [") ", ". "].some((mark) => text.includes(` ${letterOf(index)}${mark}`)) || text.includes(` (${letterOf(index)}) `);

export interface Letter {
  readonly index: number;
  /** Whether the letter is in brackets, or comes after a word like "option". */
  readonly isMarked: boolean;
  readonly rest: string;
  /** What follows its option's text, if that comes next. */
  readonly afterOwn: string | undefined;
}

export const letterAt = (text: string, options: readonly string[]): Letter | undefined => {
  const [written = "", named, opened, letter, closed] = LETTER.exec(text) ?? [];
  const rest = text.slice(written.length);
  if (letter === undefined || (opened && !closed && rest !== "")) return undefined;
  const index = letter.toUpperCase().charCodeAt(0) - 65;
  const isMarked = Boolean(named || opened || closed);
  const said = rest.replace(SEPARATOR, "");
  const isWord = !isMarked && /^[ai] [^(—-]/i.test(text);
  return { index, isMarked, rest, afterOwn: isWord || said === rest ? undefined : after(said, options[index] ?? "") };
};

/** Whether a letter is meant as an answer even though its option's text doesn't follow it. */
export const standsAlone = (text: string, { isMarked, rest }: Letter, place: Place): boolean => {
  if (place === "line" && NOT_AN_OPENING.test(text)) return false;
  if (isMarked) return place !== "line" || !/^(?:option|choice|letter) [a-z]\b(?!\))/i.test(text) || ENDS.test(rest);
  return place !== "prose" && ENDS.test(rest) && !SPECIES.test(rest);
};

/** The option that a letter names, unless the words after it name another option or go on to list the others. */
export const optionOf = (text: string, letter: Letter, place: Place, options: readonly string[]): Reading => {
  const { index, isMarked, rest, afterOwn } = letter;
  if (index >= options.length) return isMarked || place === "statement" ? "doubt" : undefined;

  const described = byText(rest.replace(SEPARATOR, ""), options);
  const namesAnother =
    typeof described === "number" && options[described]?.toLowerCase() !== options[index]?.toLowerCase();
  const isList = afterOwn === undefined ? index === 0 && goesOnTo(rest, 1) : goesOnTo(afterOwn.slice(0, 6), index + 1);
  // If the options mention parts (a) and (b), a lower-case letter may mean such a part and not an option.
  const isPart = /^\([a-z]\)/.test(text) && options.some((option) => option.includes(text.slice(0, 3)));
  return namesAnother || isList || isPart ? "doubt" : index;
};

/** Weighs `lettered`, which is what the text gives when read as a letter, against the options' own words. */
export const byLetterOrText = (text: string, lettered: Reading, options: readonly string[]): Reading => {
  const described = byText(text.replace(/^["']/, ""), options) ?? byText(text.replace(/^(?:an?|the) /i, ""), options);
  if (typeof described !== "number") return lettered ?? described;
  const option = options[described] ?? "";
  // The prompt asks for a letter, so a single letter is read as one even if it is also an option's text, such as a
  // blood group.
  if (/^[a-z]$/i.test(option) && option.toUpperCase() < letterOf(options.length)) return lettered ?? described;
  const later = text
    .slice(option.length)
    .split(". ")
    .slice(1, 1 + SENTENCES_CHECKED);
  return later.some((sentence) => (byText(sentence, options) ?? described) !== described) ? "doubt" : described;
};
