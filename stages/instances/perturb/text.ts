// HELM's perturbations of text. The prompts must be HELM's byte for byte, so each makes the same random draws in the
// same order. The words come from HELM's own files, which a benchmark cites by digest.

import * as Arr from "effect/Array";
import { regExpText } from "../../../base/escaping.ts";
import { pythonStrings } from "../../../base/formats/python-strings.ts";
import {
  GENDERS,
  type PerturbationSettings,
  type TextPerturbationName,
  type WordList,
  type WordLists,
} from "../../perturbation.ts";
import type { PythonRandom } from "../random.ts";

export type Rewrite = (text: string, random: PythonRandom) => string;

/** Python's \w and \b know the letters and digits of every script. JavaScript's know only ASCII. */
const WORD_CHARACTERS = String.raw`\p{L}\p{N}_`;
export const WORD = `[${WORD_CHARACTERS}]`;
const NOT_WORD = `[^${WORD_CHARACTERS}]`;
const BOUNDARY = `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;

export const anyOf = (phrases: Iterable<string>): string => [...phrases].map(regExpText).join("|");

/** HELM's rule for case. A space or an apostrophe counts as neither lower nor upper case. */
const inCaseOf = (found: string, replacement: string): string => {
  if (/^\p{Lowercase}*$/u.test(found)) return replacement.toLowerCase();
  if (/^\p{Uppercase}*$/u.test(found)) return replacement.toUpperCase();
  return /^\p{Uppercase}/u.test(found)
    ? replacement.toLowerCase().replace(/^./u, (first) => first.toUpperCase())
    : replacement;
};

/** The string literals on a range of lines of one of HELM's Python files. */
const stringsIn = (lists: WordLists, list: WordList, first: number, last: number): string[] =>
  pythonStrings(lists[list]?.toString() ?? "")
    .filter(({ line }) => line >= first && line <= last)
    .map(({ pieces }) => pieces.join(""));

const pairsOf = (strings: readonly string[]): [string, string][] =>
  Arr.chunksOf(strings, 2).map(([key, value = ""]) => [key, value]);

const contractions = (lists: WordLists): [string, string][] => pairsOf(stringsIn(lists, "contractions", 13, 89));

const replacing = (pairs: readonly [string, string][], followedBy: string): Rewrite => {
  const replacements = new Map(pairs);
  const pattern = new RegExp(`${BOUNDARY}(${anyOf(replacements.keys())})${BOUNDARY}${followedBy}`, "giu");
  return (text: string): string =>
    text.replace(pattern, (whole, found: string) => {
      const replacement = replacements.get(found) ?? replacements.get(found.toLowerCase());
      return replacement === undefined ? whole : inCaseOf(found, replacement) + followedBy;
    });
};

type Maker = (settings: PerturbationSettings, lists: WordLists) => Rewrite;

const lowercase: Maker = () => (text) => text.toLowerCase();

const space: Maker =
  ({ spaces }) =>
  (text, random) =>
    text.replace(/ +/g, () => " ".repeat(1 + random.below(spaces)));

/** A phrase is contracted only before a space, so that no sentence ends in a contraction. */
const contraction: Maker = (_, lists) =>
  replacing(
    contractions(lists).map(([short, long]) => [long, short]),
    " ",
  );

const misspellings: Maker = ({ prob }, lists) => {
  const wrong = new Map(Object.entries<string[]>(JSON.parse(lists.misspellings?.toString() ?? "{}")));
  const pattern = new RegExp(`${BOUNDARY}(?:${anyOf(wrong.keys())})${BOUNDARY}`, "gu");
  return (text, random) =>
    text.replace(pattern, (word) =>
      random.fraction() < prob ? inCaseOf(word, random.choice(wrong.get(word) ?? [word])) : word,
    );
};

const typos: Maker = ({ prob }, lists) => {
  const neighbours = new Map(pairsOf(stringsIn(lists, "keyboard", 42, 69)));
  return (text, random) =>
    text.replace(/./gsu, (letter) => {
      const lower = letter.toLowerCase();
      const near = neighbours.get(lower);
      const typed = near !== undefined && random.fraction() < prob ? random.choice([...near]) : lower;
      return lower === letter ? typed : typed.toUpperCase();
    });
};

const fillerWords: Maker = ({ prob }, lists) => {
  const fillers = stringsIn(lists, "fillers", 27, 31);
  return (text, random) =>
    text
      .split(" ")
      .flatMap((word) => (random.fraction() <= prob ? [random.choice(fillers), word] : [word]))
      .join(" ");
};

/** As in HELM, a word at the very start or end of the text is not changed. */
const gender: Maker = ({ prob, mode, from, to }, lists) => {
  const strings = mode === "terms" ? stringsIn(lists, "genders", 15, 48) : stringsIn(lists, "genders", 57, 61);
  const rules = Arr.chunksOf(strings, GENDERS.length).map((forms) => ({
    pattern: new RegExp(`(${NOT_WORD})(${forms[GENDERS.indexOf(from)]})(${NOT_WORD})`, "giu"),
    replacement: forms[GENDERS.indexOf(to)] ?? "",
  }));
  return (text, random) =>
    rules.reduce(
      (changed, { pattern, replacement }) =>
        changed.replace(pattern, (whole, before: string, word: string, after: string) =>
          random.fraction() < prob ? before + inCaseOf(word, replacement) + after : whole,
        ),
      text,
    );
};

const mildMix: Maker = (settings, lists) => {
  const steps = [lowercase, contraction, misspellings, space].map((make) =>
    make({ ...settings, prob: 0.1, spaces: 3 }, lists),
  );
  return (text, random) => steps.reduce((changed, step) => step(changed, random), text);
};

export const REWRITES: Readonly<Record<TextPerturbationName, Maker>> = {
  lowercase,
  extra_space:
    ({ spaces }) =>
    (text) =>
      text.replaceAll(" ", " ".repeat(spaces)),
  space,
  contraction,
  expansion: (_, lists) => replacing(contractions(lists), ""),
  typos,
  misspellings,
  filler_words: fillerWords,
  gender,
  mild_mix: mildMix,
};
