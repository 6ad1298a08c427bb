// Drafts the keys that only one task has: a classification's positive label, and an extraction's instructions.
import { countFields, expectedJson } from "../../stages/extraction.ts";
import { snakeCase } from "./field-names.ts";
import type { RowData } from "./fields.ts";
import { type Proposal, wholeAnswersAt } from "./propose.ts";

const POSITIVE = /^(yes|y|true|1|positive|pos|present|abnormal|malignant)$/;
const NEGATIVE = /^(no|n|false|0|negative|neg|absent|normal|benign)$|^(no|not|non)_/;

/** The label that is plainly the positive one of two. It is `undefined` where only the user can tell. */
export const guessPositiveLabel = (labels: readonly string[]): string | undefined => {
  // "-1" would otherwise lose its sign.
  const isLike = (pattern: RegExp, label: string): boolean => pattern.test(label === "-1" ? "0" : snakeCase(label));
  const [first = "", second = ""] = labels;
  const score = (label: string): number => Number(isLike(POSITIVE, label)) - Number(isLike(NEGATIVE, label));
  // Of the classes 1 and 2, neither is plainly positive.
  if (labels.every((label) => /^[1-9]\d*$/.test(label)) || score(first) === score(second)) return undefined;
  return score(first) > score(second) ? first : second;
};

const MAX_KEYS_LISTED = 40;

/**
 * A model can't know which keys are expected unless it is told. A key that only one row has would give that row's answer
 * away, so there are then no instructions.
 */
export const extractionInstructions = ({ answer }: Proposal, data: RowData): string | undefined => {
  const counts = new Map<string, number>();
  for (const cell of answer === undefined ? [] : wholeAnswersAt(answer, data))
    countFields(counts, expectedJson(cell) ?? "");
  const names = [...counts.keys()];
  if (names.length === 0 || names.length > MAX_KEYS_LISTED || [...counts.values()].includes(1)) return undefined;
  const leaves = names.filter((name) => !names.some((other) => other.startsWith(`${name}.`)));
  const nesting = leaves.length < names.length ? " A dot stands for a nested object." : "";
  return `Answer with one JSON object only. Its keys are: ${leaves.join(", ")}.${nesting} Use null for what is not stated.`;
};
