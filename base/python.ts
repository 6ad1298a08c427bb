// Python's rules for white space, numbers and printing. HELM's prompts and scores depend on them, and JavaScript's
// rules differ.
import { parseJson } from "./json.ts";

/** Unlike JavaScript's white space, Python's includes U+001C to U+001F and U+0085, and does not include U+FEFF. */
const SPACE = "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const ONE_SPACE = new RegExp(`[${SPACE}]`);
const WORD = new RegExp(`[^${SPACE}]+`, "g");

/** Python's `str.strip()`. */
export const strip = (text: string): string => {
  let start = 0;
  let end = text.length;
  while (start < end && ONE_SPACE.test(text.charAt(start))) start++;
  while (end > start && ONE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
};

/** Python's `str.split()`. */
export const words = (text: string): string[] => text.match(WORD) ?? [];

const SPACES = new RegExp(`[${SPACE}]+`, "g");

/** Replaces each run of white space with one space, also at the ends of the text. */
export const singleSpaced = (text: string): string => text.replace(SPACES, " ");

const DIGIT = /\p{Nd}/u;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = new RegExp(String.raw`^[+-]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?$`, "i");

/**
 * Replaces the digits of any script with 0 to 9, as Python does when it reads a number. Unicode keeps each script's
 * digits together and in order, so a digit's value is its position among them.
 */
export const withAsciiDigits = (text: string): string =>
  text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    const point = digit.codePointAt(0) ?? 0;
    let before = 0;
    while (DIGIT.test(String.fromCodePoint(point - before - 1))) before++;
    return String(before % 10);
  });

/** Python's `float(text)`. It is NaN where Python would raise an error, and for the words "inf" and "nan". */
export const floatOf = (text: string): number => {
  const plain = withAsciiDigits(strip(text));
  return FLOAT.test(plain) ? Number(plain.replaceAll("_", "")) : Number.NaN;
};

/** Python's `str.title()`. A letter is a capital unless it follows another letter, so "it's" becomes "It'S". */
export const titleCase = (text: string): string =>
  text.replace(/\p{Cased}+/gu, (word) => {
    const [first = "", ...rest] = word;
    const [capital = "", ...expanded] = first.toUpperCase();
    return capital + [...expanded, ...rest].join("").toLowerCase();
  });

const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", " ": " " };

const hexEscape = (character: string): string => {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  const [mark, width] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
  return `\\${mark}${hex.padStart(width, "0")}`;
};

const textRepr = (text: string): string => {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, (character) => ESCAPES[character] ?? hexEscape(character));
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
};

/** Python's `repr()` of a value that was read from JSON. A number is printed as JavaScript prints it. */
export const repr = (value: unknown): string => {
  if (typeof value === "string") return textRepr(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (Array.isArray(value)) return `[${value.map(repr).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  const entries = Object.entries(value).map(([key, inner]) => `${textRepr(key)}: ${repr(inner)}`);
  return `{${entries.join(", ")}}`;
};

/** Python's `repr()` of a cell that holds a JSON list of strings. Any other cell is returned as it is. */
export const listRepr = (cell: string): string => {
  const list = parseJson(cell);
  return Array.isArray(list) && list.every((item) => typeof item === "string") ? repr(list) : cell;
};
