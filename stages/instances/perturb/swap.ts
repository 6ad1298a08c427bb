// The perturbation `swap`: it reads a table of words, and replaces each word of its first column by that of its second.
import * as Effect from "effect/Effect";
import { attempt, inputErrorOr } from "../../../base/attempt.ts";
import { type InputError, inFile, inputError, messageOf } from "../../../base/errors.ts";
import { openTable } from "../../../base/formats/open.ts";
import { pythonStrings } from "../../../base/formats/python-strings.ts";
import { fromData } from "../../../base/marked-text.ts";
import { quoted } from "../../../base/wording.ts";
import { type Blob, type Blobs, pathOfBlob } from "../../../cache/blobs.ts";
import type { ReadError } from "../../../cache/records.ts";
import type { SourcePart } from "../tables.ts";
import { anyOf, WORD } from "./text.ts";

/** Each word or phrase as `keyOf` gives it, with its replacement as it was typed. */
type Swaps = ReadonlyMap<string, string>;

/** Unicode has two ways to write an accent, and the table and the data may not use the same one. */
const keyOf = (word: string): string => word.toLowerCase().normalize();

/** A cell may list several replacements, like ["a", "b"] or [['a', 'b']]. The first is used. */
const replacementIn = (cell: string): string =>
  /^\[[\s[]*(["'].*)?[\s\]]*\]$/s.test(cell) ? (pythonStrings(cell)[0]?.pieces.join("") ?? "") : cell;

const read = async (path: string, { name, encoding }: SourcePart): Promise<Swaps> => {
  const table = await openTable(path, name, { encoding });
  const [first, second] = table.columns;
  const fix = "Below a header row, put each word in the first column and its replacement in the second.";
  if (first === undefined || second === undefined) throw inputError({}, "a swap's table needs two columns.", fix);
  const swaps = new Map<string, string>();
  for await (const { fields, line } of table.rows) {
    const place = line === undefined ? {} : { line };
    const [word, replacement] = [keyOf((fields[first] ?? "").trim()), replacementIn((fields[second] ?? "").trim())];
    if (word === "" || replacement === "") throw inputError(place, "a row lacks its word or its replacement.", fix);
    if ((swaps.get(word) ?? replacement) !== replacement)
      throw inputError(place, `an earlier row gives ${fromData(quoted(word))} another replacement.`, "Keep one.");
    swaps.set(word, replacement);
  }
  if (swaps.size === 0) throw inputError({}, "a swap's table has no rows.", fix);
  return swaps;
};

export const readSwaps = (part: SourcePart, table: Blob): Effect.Effect<Swaps, InputError | ReadError, Blobs> =>
  Effect.flatMap(pathOfBlob(table), (path) =>
    attempt(
      () => read(path, part),
      inputErrorOr((cause) => inputError({}, `it can't be read (${fromData(messageOf(cause))}).`, "Check the file.")),
    ).pipe(Effect.mapError(inFile(part.label))),
  );

const capitalised = (text: string): string => text.replace(/^./u, (first) => first.toUpperCase());

/** A replacement that is in mixed case on purpose, like "pH" or "NovoLog", keeps its inner capitals. */
const inCaseOf = (found: string, replacement: string): string => {
  if (found === found.toLowerCase())
    return found === found.toUpperCase()
      ? replacement
      : replacement.replace(/(?<![\p{L}])\p{Lu}\p{Ll}+(?!\p{L})/gu, (word) => word.toLowerCase());
  if (found.length > 1 && found === found.toUpperCase()) return replacement.toUpperCase();
  return /^\p{Lu}/u.test(found) ? capitalised(replacement) : replacement;
};

/** The text is read once, so a table may swap two words for each other. The longest phrase that fits is taken. */
export const swapping = (swaps: Swaps): ((text: string) => string) => {
  const spellings = new Set([...swaps.keys()].flatMap((word) => [word, word.normalize("NFD")]));
  const longestFirst = [...spellings].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(?<!${WORD}|\\p{M})(?:${anyOf(longestFirst)})(?!${WORD}|\\p{M})`, "giu");
  return (text: string): string => text.replace(pattern, (found) => inCaseOf(found, swaps.get(keyOf(found)) ?? found));
};

const SEX_OR_RACE =
  /^(s?he|hi[ms]|hers?|(wo)?m[ae]n|(fe)?males?|(boy|girl)s?|lady|gentleman|mrs?|ms|mother|father|(trans|cis)gender|white|black|caucasian|asian|hispanic|latin[aox]|(african|native|asian)([ -]american)?|indigenous|arab|ashkenazi)\.?( (patient|(wo)?m[ae]n|(fe)?male)s?)?$/i;

export const swapsSexOrRace = (swaps: Swaps): boolean => [...swaps].flat().some((word) => SEX_OR_RACE.test(word));
