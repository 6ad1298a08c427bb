// Reads a judge's scores from its reply. If there is any doubt, the verdict is invalid and no score is guessed.
import * as Either from "effect/Either";
import { isObject } from "../../base/json.ts";
import { quoted } from "../../base/wording.ts";
import type { Range } from "../records.ts";
import { finalObject, type VerdictRules } from "./final-object.ts";
import type { Rubric } from "./rubric.ts";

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
export const readVerdict = (
  text: string,
  rubric: Rubric,
  scale: Range,
  rules: VerdictRules,
): Either.Either<number[], string> => {
  const found = finalObject(
    text,
    rubric.map(({ criterion }) => criterion),
    rules,
    scale,
  );
  if (Either.isLeft(found)) return Either.left(found.left);
  const verdict = found.right;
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

/** Whether a reply meets one item of a checklist. Only true and false count, and never a string. */
export const readMet = (text: string, rules: VerdictRules): Either.Either<boolean, string> =>
  Either.flatMap(finalObject(text, [MET], rules), (verdict) => {
    const met = verdict?.[MET];
    return typeof met === "boolean" ? Either.right(met) : Either.left(`no true or false for ${quoted(MET)}`);
  });
