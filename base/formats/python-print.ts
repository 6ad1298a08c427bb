// Text as Python would write it, for prompts that were first made in Python.
import { parseJson } from "../json.ts";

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

/** Python's `repr()` of a cell that holds a JSON list of strings. Any other cell is returned as it is. */
export const listRepr = (cell: string): string => {
  const list = parseJson(cell);
  return Array.isArray(list) && list.every((item) => typeof item === "string")
    ? `[${list.map(textRepr).join(", ")}]`
    : cell;
};
