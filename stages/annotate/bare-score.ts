// Reads the single score that a judge gives for a dimension. A number inside a sentence is never taken as the score.
import * as Either from "effect/Either";
import { bracedIn } from "../../base/braces.ts";
import { isObject } from "../../base/json.ts";
import { visibleText } from "../../base/visible-text.ts";
import type { Range } from "../records.ts";
import { comparable, IN_DOUBT, objectsIn, repaired, type VerdictRules, writtenScores } from "./final-object.ts";
import { isExample, scoresInProse } from "./prose.ts";
import { onScale } from "./verdict.ts";

const NUMBER = String.raw`[+-]?\d+(?:\.\d+)?(?: ?/ ?\d+(?:\.\d+)?)?`;
const ALONE = new RegExp(`^(${NUMBER})\\.?$`);
const LABELLED = new RegExp(`^([^:]{1,80}): ?(${NUMBER})\\.?$`);

/** A score in a sentence is never read, but it casts doubt on a different one. */
const IN_SENTENCE =
  /\b(?:(?:my|final|actual|revised) (?:score|rating)(?: is|:)|mine(?: is|:)|I(?: would|'d|'ll| will)? (?:give|rate|score) (?:it|this)(?: one| reply| response| answer)?)[ *]{1,4}(?:an? )?(\d+(?:\.\d+)?)/gi;
const SEVERAL = "several different scores";

const keysFor = (dimension: string): string[] => ["score", "rating", dimension];

const inJson = (text: string, dimension: string): unknown[] =>
  objectsIn(text).flatMap((object) =>
    Object.entries(object).flatMap(([key, value]) =>
      keysFor(dimension).includes(key.toLowerCase()) && !isObject(value) ? [value] : [],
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

const onlyScore = (text: string, name: string, scale: Range): Either.Either<number, string> => {
  const json = inJson(text, name);
  return Either.flatMap(
    Either.all((json.length > 0 ? json : onLines(text, name)).map((score) => onScale(score, scale))),
    ([score, ...others]) => {
      if (score === undefined) return Either.left("no score that stands on its own");
      return others.some((other) => other !== score) ? Either.left(SEVERAL) : Either.right(score);
    },
  );
};

/** Why a score that was read may not be the judge's final one, if there is a reason. */
const doubtAbout = (score: number, text: string, name: string, scale: Range): string | undefined => {
  const keys = keysFor(name);
  const objects = bracedIn(text);
  const scoresIn = (object: string): string[] => keys.flatMap((key) => writtenScores(object, key));
  const last = objects.findLast((object) => scoresIn(object.text).length > 0);
  const rest = text.slice(last?.end ?? 0);
  const restated = [...onLines(rest, name), ...[...rest.matchAll(IN_SENTENCE)].slice(-1).map(([, value]) => value)];
  // With lines after it, the last object may be an example. Without them, it is the judge's last word.
  const lastWord = restated.length > 0 ? restated : scoresIn(last?.text ?? "").slice(0, 1);
  if (lastWord.some((other) => comparable(other) !== String(score))) return SEVERAL;
  const lines = rest.split("\n");
  const afterScore = lines.slice(lines.findLastIndex((line) => onLines(line, name).length > 0) + 1).join("\n");
  if (scoresInProse(afterScore, scale).some((later) => later.score !== String(score))) return SEVERAL;
  const isCutOff = objects.length > 1 && objects.at(-1)?.isClosed === false && objects.at(-1) !== last;
  return isCutOff || (last && restated.length === 0 && isExample(text, last.start)) ? IN_DOUBT : undefined;
};

export const readBareScore = (
  reply: string,
  dimension: string,
  scale: Range,
  rules: VerdictRules,
): Either.Either<number, string> => {
  const name = dimension.toLowerCase();
  // Edition 2 reads valid JSON, or else the lines, and looks at nothing else.
  if (rules.edition === 2) return onlyScore(reply, name, scale);
  const visible = visibleText(reply);
  const last = bracedIn(visible).at(-1);
  const json = last && repaired(last, keysFor(name), rules);
  const text = last && json ? visible.slice(0, last.start) + json + visible.slice(last.end) : visible;
  return Either.flatMap(onlyScore(text, name, scale), (score) => {
    const doubt = doubtAbout(score, text, name, scale);
    return doubt === undefined ? Either.right(score) : Either.left(doubt);
  });
};
