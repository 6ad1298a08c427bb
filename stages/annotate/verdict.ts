// Reads a judge's scores from its reply. If there is any doubt, the verdict is invalid and no score is guessed.
import * as Either from "effect/Either";
import { isObject, parseJson } from "../../base/json.ts";
import { quoted } from "../../base/wording.ts";
import type { Range } from "../records.ts";
import type { Rubric } from "./rubric.ts";

type Fields = Readonly<Record<string, unknown>>;

const STRING_OR_BRACE = /"(?:[^"\\]|\\.)*"|[{}]/gs;
/** Bounds the work on a reply that is stuck repeating an opening brace. */
const MAX_CANDIDATES = 200;

/** The JSON object that `text` starts with. Like HELM, it forgives a missing last brace. */
const leadingObject = (text: string): unknown => {
  let depth = 0;
  let end = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACE)) {
    if (token === "{") depth++;
    if (token !== "}") continue;
    end = index + 1;
    if (--depth === 0) return parseJson(text.slice(0, end));
  }
  return parseJson(`${text.slice(0, end)}}`);
};

export const objectsIn = (text: string): Fields[] =>
  [...text.matchAll(/\{\s*"/g)]
    .slice(-MAX_CANDIDATES)
    .map(({ index }) => leadingObject(text.slice(index)))
    .filter(isObject);

/**
 * Takes the last JSON object with the rubric's criteria, because a judge may repeat the rubric or think aloud before it
 * decides.
 */
const lastObjectAbout = (text: string, rubric: Rubric): Fields | undefined => {
  const objects = objectsIn(text);
  const covers = (object: Fields): boolean[] => rubric.map(({ criterion }) => Object.hasOwn(object, criterion));
  return (
    objects.findLast((object) => covers(object).every(Boolean)) ??
    objects.findLast((object) => covers(object).some(Boolean))
  );
};

/** Accepts 4, "4" or "4/5". On a scale up to 5, "4/10" is rejected, because the judge used another scale. */
const numberIn = (score: unknown, highest: number): number | undefined => {
  if (typeof score === "number") return score;
  const [, value, outOf] =
    /^\s*([+-]?\d+(?:\.\d+)?)\s*(?:\/\s*(\d+(?:\.\d+)?)\s*)?$/.exec(typeof score === "string" ? score : "") ?? [];
  return value !== undefined && (outOf === undefined || Number(outOf) === highest) ? Number(value) : undefined;
};

export const onScale = (given: unknown, [lowest, highest]: Range): Either.Either<number, string> => {
  const score = numberIn(given, highest);
  if (score === undefined || Number.isNaN(score)) return Either.left("a score that is not a number");
  if (score < lowest) return Either.left(`a score below the scale of ${lowest} to ${highest}`);
  return score > highest ? Either.left(`a score above the scale of ${lowest} to ${highest}`) : Either.right(score);
};

/** A fault names only the rubric and the scale, never the judge's words, so it is safe to show. */
export const readVerdict = (text: string, rubric: Rubric, scale: Range): Either.Either<number[], string> => {
  const verdict = lastObjectAbout(text, rubric);
  if (verdict === undefined) return Either.left("no JSON object with the rubric's criteria");
  return Either.all(
    rubric.map(({ criterion, keys }) => {
      const entry = verdict[criterion];
      const absent = keys.find((key) => !isObject(entry) || !Object.hasOwn(entry, key));
      if (absent !== undefined || !isObject(entry))
        return Either.left(`no ${quoted(absent ?? "score")} for ${quoted(criterion)}`);
      return onScale(entry.score, scale);
    }),
  );
};

const MET = "criteria_met";

/** Whether a reply meets one item of a checklist. Only JSON's own true and false count. */
export const readMet = (text: string): Either.Either<boolean, string> => {
  const met = objectsIn(text).findLast((object) => Object.hasOwn(object, MET))?.[MET];
  return typeof met === "boolean" ? Either.right(met) : Either.left(`no true or false for ${quoted(MET)}`);
};
