// Finds the answer in a JSON object. Models often leave quotes unescaped in their reasoning, or use Python's quotes, so
// the fields are found by their look and the object is not parsed.
import { parseJson } from "../../../base/json.ts";

const STRING = String.raw`"(?:[^"\\]|\\.){0,1000}"|'(?:[^'\\]|\\.){0,1000}'`;
const LIST = String.raw`\[[^\][{}]{0,1000}\]`;
const BARE = String.raw`[^\s"'[\]{},][^\n"\]{},]{0,100}`;
const GROUPED_NUMBER = String.raw`-?\d{1,3}(?:,\d{1,3}){1,6}(?:\.\d{1,20})?`;
/** A field whose value is long, nested or cut off matches without a value. */
const FIELD = new RegExp(
  String.raw`[{,\n]\s{0,40}["']?([a-z][\w -]{0,40}?)["']?\s{0,4}:\s{0,40}(?:(${STRING}|${LIST}|${GROUPED_NUMBER}|${BARE})(?=\s{0,40}(?:[,}\n]|//)|(?<=["'\]])$))?`,
  "gi",
);

const NOUN =
  "(?:answer|choice|option|letter|label|class|classification|category|verdict|decision|prediction|value|result)";
const CHOSEN = "(?:correct|best|right|selected|chosen|predicted|my)";

/** The names of fields that hold an answer, without case or separators. An earlier pattern outranks a later one. */
const ANSWER_KEYS: readonly RegExp[] = [
  new RegExp(`^final${NOUN}{1,2}$`),
  new RegExp(`^(?:${CHOSEN}${NOUN}|answer)(?:${NOUN}|key|text|s)?$`),
  new RegExp(`^${NOUN}{1,2}$`),
];
const COMMENTARY =
  /reason|rationale|expla|justif|think|thought|analysis|step|why|confiden|certain|evidence|question|error|^units?$/;

interface Field {
  readonly key: string;
  readonly value: string | undefined;
}

const unquoted = (written: string): string => {
  const parsed = written.startsWith('"') ? parseJson(written) : undefined;
  return (typeof parsed === "string" ? parsed : written.replace(/^(["'])(.*)\1$/s, "$2")).trim();
};

/** A list becomes "A or C", which every reader takes as several answers. */
const textOf = (written: string): string =>
  written.startsWith("[")
    ? (written.match(new RegExp(`${STRING}|${BARE}`, "g")) ?? []).map(unquoted).join(" or ")
    : unquoted(written);

const fieldsOf = (object: string): Field[] =>
  [...object.matchAll(FIELD)]
    // Without quotes, only a single word counts as a key. Anything longer is prose with a colon in it.
    .filter(([field, key = ""]) => /^.\s*["']/s.test(field) || !key.includes(" "))
    .map(([, key = "", value]) => ({ key: key.toLowerCase().replace(/[_ -]/g, ""), value: value && textOf(value) }));

/**
 * The values of an object's answer fields, with its unit if it has one. If no field has a usual name, and there is just
 * one besides the commentary, that one is the answer.
 */
export const answersInJson = (object: string, isReadable: (value: string) => boolean = () => true): string[] => {
  const fields = fieldsOf(object);
  const unit = fields.find(({ key, value }) => /^units?$/.test(key) && value !== "null")?.value;
  const valuesOf = (some: readonly Field[]): string[] =>
    some.flatMap(({ value }) => (value === undefined ? [] : unit && /\d$/.test(value) ? `${value} ${unit}` : value));
  const ranked = ANSWER_KEYS.map((name) => valuesOf(fields.filter(({ key }) => name.test(key))));
  const best = ranked.find((values) => values.length > 0);
  if (best !== undefined) return best.some(isReadable) ? best.filter(isReadable) : best;
  const others = fields.filter(({ key }) => !COMMENTARY.test(key));
  return others.length === 1 ? valuesOf(others).filter(isReadable) : [];
};
