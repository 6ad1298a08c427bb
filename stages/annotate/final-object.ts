// Finds the JSON object that holds a judge's final verdict. A judge may also write an example or a draft, and its JSON
// may be slightly broken. An earlier object never stands in for a later one that can't be read.

import * as Either from "effect/Either";
import { type Braced, bracedIn } from "../../base/braces.ts";
import { regExpText } from "../../base/escaping.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { Edition } from "../edition.ts";
import type { Range } from "../records.ts";
import { isCalledFinal, isExample, isFormat, isWithin, scoresInProse } from "./prose.ts";

export type Fields = Readonly<Record<string, unknown>>;

export interface VerdictRules {
  readonly edition: Edition;
  /** Turns nearly valid JSON into JSON, or throws. It is never given for a reply that was cut off. */
  readonly repair?: (text: string) => string;
}

const STRING_OR_BRACE = /"(?:[^"\\]|\\.)*"|[{}]/gs;
/** Bounds the work on a reply that is stuck repeating an opening brace. */
const MAX_CANDIDATES = 200;
const LONGEST_REPAIR = 50_000;

interface Found {
  readonly fields: Fields;
  readonly start: number;
  readonly end: number;
}

/** The JSON object at `start`, if there is one. Like HELM, it forgives a missing last brace. */
const objectAt = (reply: string, start: number): Found[] => {
  const text = reply.slice(start);
  let [depth, length] = [0, 0];
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACE)) {
    if (token === "{") depth++;
    if (token !== "}") continue;
    length = index + 1;
    if (--depth === 0) break;
  }
  const fields = parseJson(text.slice(0, length) + (depth === 0 ? "" : "}"));
  return isObject(fields) ? [{ fields, start, end: start + length }] : [];
};

const foundIn = (text: string): Found[] =>
  [...text.matchAll(/\{\s*"/g)].slice(-MAX_CANDIDATES).flatMap(({ index }) => objectAt(text, index));

/** Every valid object, nested ones included. */
export const objectsIn = (text: string): Fields[] => foundIn(text).map(({ fields }) => fields);

const lastWith = (objects: readonly Found[], keys: readonly string[]): Found | undefined =>
  objects.findLast(({ fields }) => keys.every((key) => Object.hasOwn(fields, key))) ??
  objects.findLast(({ fields }) => keys.some((key) => Object.hasOwn(fields, key)));

const keyPattern = (key: string): string => String.raw`(?<!\w)${regExpText(key)}["'”*]{0,3} ?[:=]`;
const VALUE = String.raw`[\s*"']{0,20}(true|false|-?\d+(?:\.\d+)?(?![\d.]*\d| ?%| (?!out of)[a-z]))`;

/** The scores that a text gives for `key`, in JSON of any quality or in a line like "Accuracy: 2". */
export const writtenScores = (text: string, key: string): string[] =>
  [
    ...text.matchAll(
      new RegExp(`${keyPattern(key)}(?:\\s{0,20}\\{[^{}]{0,2000}?${keyPattern("score")})?${VALUE}`, "gi"),
    ),
  ].map(([, value = ""]) => comparable(value));

/** Makes 4, "4.0" and "4/5" equal, and true equal to "True". */
export const comparable = (value: unknown): string => {
  const text = String(isObject(value) ? value.score : value).toLowerCase();
  return Number.isNaN(Number.parseFloat(text)) ? text : String(Number.parseFloat(text));
};

const mentions = (text: string, keys: readonly string[]): boolean =>
  keys.some((key) => new RegExp(keyPattern(key), "i").test(text));

/** The "<1 to 5>" or "..." of a format that the judge repeats. */
const PLACEHOLDER = /(?:score|met)["']?\s*:\s*["']?(?:<|\.\.\.|…)/i;

/** Whether the sentences after a verdict give other scores. Numbers count only on the scale, if there is one. */
const isRevised = (rest: string, fields: Fields, keys: readonly string[], scale: Range | undefined): boolean => {
  const isScore = (score: string): boolean =>
    Number.isNaN(Number(score)) || (scale !== undefined && isWithin(score, scale));
  const differs = (score: string, from: readonly string[]): boolean =>
    from.every((key) => score !== comparable(fields[key]));
  return (
    keys.some((key) => writtenScores(rest, key).some((score) => isScore(score) && differs(score, [key]))) ||
    (scale !== undefined &&
      scoresInProse(rest, scale).some(({ sentence, score }) => {
        const named = keys.filter((key) => sentence.toLowerCase().includes(key.toLowerCase()));
        return differs(score, named.length > 0 ? named : keys);
      }))
  );
};

const disagrees = (object: string, fields: Fields, keys: readonly string[]): boolean =>
  keys.some((key) => writtenScores(object, key).some((score) => score !== comparable(fields[key])));

/** Whether an earlier verdict gives other scores, and nothing shows which of the two the judge means. */
const hasRival = (text: string, { fields, start }: Found, keys: readonly string[]): boolean => {
  const objects = bracedIn(text);
  // The words that introduce a verdict come before any object that wraps it.
  const opening =
    objects.find((object) => object.isClosed && object.start < start && start < object.end)?.start ?? start;
  if (isCalledFinal(text, opening)) return false;
  return objects.some(
    (earlier) =>
      earlier.end <= start &&
      keys.every((key) => writtenScores(earlier.text, key).length > 0) &&
      disagrees(earlier.text, fields, keys) &&
      !isExample(text, earlier.start) &&
      !isFormat(text, earlier.start),
  );
};

/** Whether the judge starts another verdict, which gives other scores or can't be read. */
const isSuperseded = (text: string, { fields, start, end }: Found, keys: readonly string[]): boolean => {
  const rest = text.slice(end);
  if (bracedIn(rest).some((later) => disagrees(later.text, fields, keys))) return true;
  // A judge that repeats one verdict until it is cut off has not changed its mind.
  if (text.indexOf(text.slice(start, end)) < start) return false;
  return bracedIn(rest).some(({ text: later, isClosed }) => {
    const scored = keys.filter((key) => writtenScores(later, key).length > 0);
    return isClosed
      ? scored.length === 0 && mentions(later, keys) && !PLACEHOLDER.test(later)
      : scored.length < keys.length;
  });
};

/** Repair must not lose or swallow a key, as it may if the judge quoted JSON or gave a key twice. */
export const repaired = (
  { text, isClosed }: Braced,
  keys: readonly string[],
  { repair }: VerdictRules,
): string | undefined => {
  if (repair === undefined || !isClosed || text.length > LONGEST_REPAIR) return undefined;
  const json = Either.getOrUndefined(Either.try(() => JSON.stringify(JSON.parse(repair(text)))));
  const count = (within: string, key: string): number =>
    within.match(new RegExp(`[{,\\n]\\s*["'“]?${keyPattern(key)}`, "gi"))?.length ?? 0;
  return json !== undefined && [...keys, "score"].every((key) => count(text, key) === count(json, key))
    ? json
    : undefined;
};

export const IN_DOUBT = "an example or a draft, and no final verdict that can be read";

/** The last object with these keys. It is `undefined` if there is none, and a fault if it is not the final verdict. */
export const finalObject = (
  text: string,
  keys: readonly string[],
  rules: VerdictRules,
  scale?: Range,
): Either.Either<Fields | undefined, string> => {
  const objects = foundIn(text);
  const last = lastWith(objects, keys);
  // Edition 2 takes the last valid object, whatever surrounds it.
  if (rules.edition === 2) return Either.right(last?.fields);

  const isFinal = (found: Found): boolean =>
    !isExample(text, found.start) &&
    !hasRival(text, found, keys) &&
    !isSuperseded(text, found, keys) &&
    !isRevised(text.slice(found.end), found.fields, keys, scale);
  const attempt = bracedIn(text).findLast((braced) => mentions(braced.text, keys));
  // A verdict may quote another one, such as one that the model under test wrote for the judge to find.
  const isQuoted =
    last !== undefined &&
    attempt?.isClosed === true &&
    attempt.start < last.start &&
    mentions(text.slice(attempt.start, last.start).split(/\{/, 2)[1] ?? "", keys);
  const valid = isQuoted ? lastWith(objectAt(text, attempt.start), keys) : last;
  if (valid !== undefined && isFinal(valid)) return Either.right(valid.fields);

  const json = attempt && repaired(attempt, keys, rules);
  const fields = json === undefined ? undefined : lastWith(foundIn(json), keys)?.fields;
  if (attempt && fields && isFinal({ ...attempt, fields })) return Either.right(fields);
  return last === undefined ? Either.right(undefined) : Either.left(IN_DOUBT);
};
