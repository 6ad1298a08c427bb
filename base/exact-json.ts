// Parses JSON and keeps each number as it was written. `JSON.parse` alone would drop the last digits of a long code.
import { isObject, parseJson } from "./json.ts";

export type Numeral = { readonly numeral: string };
export type ExactObject = ReadonlyMap<string, ExactJson>;
export type ExactJson = null | boolean | string | Numeral | readonly ExactJson[] | ExactObject;

export const isExactObject = (value: ExactJson): value is ExactObject => value instanceof Map;
export const isExactList = (value: ExactJson): value is readonly ExactJson[] => Array.isArray(value);
export const isNumeral = (value: ExactJson): value is Numeral => isObject(value) && "numeral" in value;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A model that is stuck can nest brackets deeply enough to overflow the stack of whatever walks them. */
const MAX_DEPTH = 100;

/** Returns `undefined` for text that isn't a JSON object or list. */
export const parseExactly = (text: string): ExactJson | undefined => {
  if (!/^\s*[[{]/.test(text) || parseJson(text) === undefined) return undefined;
  // Each number is swapped for its position in a list, which survives parsing.
  const numerals: string[] = [];
  const numbered = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : String(numerals.push(token.toLowerCase()) - 1),
  );
  let isTooDeep = false;
  const exact = (value: unknown, depth: number): ExactJson => {
    isTooDeep ||= depth > MAX_DEPTH;
    if (isTooDeep) return null;
    if (typeof value === "number") return { numeral: numerals[value] ?? "" };
    if (Array.isArray(value)) return value.map((item) => exact(item, depth + 1));
    if (isObject(value)) return new Map(Object.entries(value).map(([key, inner]) => [key, exact(inner, depth + 1)]));
    return value as null | boolean | string;
  };
  const parsed = exact(parseJson(numbered), 0);
  return isTooDeep ? undefined : parsed;
};
