// Reads the single score that a judge gives for a dimension. A number inside a sentence is never taken as the score.
import * as Either from "effect/Either";
import { isObject } from "../../base/json.ts";
import type { Range } from "../records.ts";
import { objectsIn, onScale } from "./verdict.ts";

const NUMBER = String.raw`[+-]?\d+(?:\.\d+)?(?: ?/ ?\d+(?:\.\d+)?)?`;
const ALONE = new RegExp(`^(${NUMBER})\\.?$`);
const LABELLED = new RegExp(`^([^:]{1,80}): ?(${NUMBER})\\.?$`);

const inJson = (text: string, dimension: string): unknown[] =>
  objectsIn(text).flatMap((object) =>
    Object.entries(object).flatMap(([key, value]) =>
      ["score", "rating", dimension].includes(key.toLowerCase()) && !isObject(value) ? [value] : [],
    ),
  );

const onLines = (text: string, dimension: string): string[] =>
  text.split("\n").flatMap((typed) => {
    const line = typed
      .replace(/[*#`[\]"]/g, "")
      .replace(/\s+/g, " ")
      .trim()
      .replace(/ out of /i, "/");
    const [, label = "", score] = LABELLED.exec(line.toLowerCase()) ?? [];
    const names =
      label === dimension || /^((final|overall|my) )?(score|rating)$/.test(label.replace(`${dimension} `, ""));
    return (names ? score : ALONE.exec(line)?.[1]) ?? [];
  });

export const readBareScore = (text: string, dimension: string, scale: Range): Either.Either<number, string> => {
  const name = dimension.toLowerCase();
  const json = inJson(text, name);
  return Either.flatMap(
    Either.all((json.length > 0 ? json : onLines(text, name)).map((score) => onScale(score, scale))),
    ([score, ...others]) => {
      if (score === undefined) return Either.left("no score that stands on its own");
      return others.some((other) => other !== score) ? Either.left("several different scores") : Either.right(score);
    },
  );
};
