// Reads the items of a cell that holds a list or a mapping, written in JSON or as Python prints it. Nothing is
// executed.
import { InputError } from "../errors.ts";
import { JsonScanner } from "./json-scanner.ts";

const TOKEN =
  /\s*(?:('[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*")|([\w.+-]+)(\s*:)?|(,\s*\)|[[\]{}(),:]))/gy;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

const JSON_FOR_WORD: ReadonlyMap<string, string> = new Map([
  ["None", "null"],
  ["True", "true"],
  ["False", "false"],
  ["nan", "NaN"],
  ["inf", "Infinity"],
  ["-inf", "-Infinity"],
]);

const isValue = (word: string): boolean => JSON_FOR_WORD.has(word) || /^-?\d[\d.e+-]*$/.test(word);

const unescaped = (literal: string): string =>
  literal
    .slice(1, -1)
    .replace(ESCAPE, (whole, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? whole),
    );

/**
 * Translates Python's `repr()` of a list or a dict into JSON. It works token by token, so the result is valid JSON only
 * if the brackets and commas were right.
 */
export const jsonOfRepr = (text: string): string | undefined => {
  const parts: string[] = [];
  let length = 0;
  for (const [whole, literal, word, colon, mark = ""] of text.matchAll(TOKEN)) {
    length += whole.length;
    if (literal !== undefined) parts.push(JSON.stringify(unescaped(literal)));
    else if (word === undefined) parts.push(mark.endsWith(")") ? "]" : mark.replace("(", "["));
    else if (!isValue(word)) return undefined;
    else parts.push(colon ? `"${word}":` : (JSON_FOR_WORD.get(word) ?? word));
  }
  return length === text.length ? parts.join(" ") : undefined;
};

type Children = (readonly [key: string, cell: string])[];

const WORD_FOR_JSON = new Map([...JSON_FOR_WORD].map(([word, json]) => [json, word]));

const childrenOfJson = (text: string, spellings?: ReadonlyMap<string, string>): Children | undefined => {
  const json = new JsonScanner([text]);
  const children: Children = [];
  try {
    for (const key of json.keys()) {
      const isString = json.peek() === '"';
      const cell = json.cell();
      children.push([key, isString ? cell : (spellings?.get(cell) ?? cell)]);
    }
  } catch (cause) {
    if (cause instanceof InputError) return undefined;
    throw cause;
  }
  return json.peek() === "" ? children : undefined;
};

/**
 * The items one level down, or `undefined` if the cell is not a list or a mapping. A list's keys are "0", "1" and so
 * on.
 */
export const childrenOf = (cell: string): Children | undefined => {
  const text = cell.trim();
  if (!["[]", "{}"].includes(`${text.at(0)}${text.at(-1)}`)) return undefined;
  const children = /^.\s*'/.test(text) ? undefined : childrenOfJson(text);
  if (children) return children;
  const translated = jsonOfRepr(text);
  return translated === undefined ? undefined : childrenOfJson(translated, WORD_FOR_JSON);
};
