// Opens one level of a cell that holds a list or a mapping, in JSON or as Python prints it.
import { InputError } from "../input-error.ts";
import { JsonScanner } from "./json-scanner.ts";
import { JSON_FOR_WORD, jsonOfRepr } from "./python-repr.ts";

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

/** A list's keys are "0", "1" and so on. `undefined` for any other cell. */
export const childrenOf = (cell: string): Children | undefined => {
  const text = cell.trim();
  if (!["[]", "{}"].includes(`${text.at(0)}${text.at(-1)}`)) return undefined;
  const children = /^.\s*'/.test(text) ? undefined : childrenOfJson(text);
  if (children) return children;
  const translated = jsonOfRepr(text);
  return translated === undefined ? undefined : childrenOfJson(translated, WORD_FOR_JSON);
};
