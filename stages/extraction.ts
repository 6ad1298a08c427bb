// What the stages share about `task: extraction`: the expected JSON, the names of its fields, and the names of its scores.
import { sortedEntries } from "../base/collections.ts";
import { type ExactJson, isExactObject, parseExactly } from "../base/exact-json.ts";
import { jsonOfRepr } from "../base/formats/nested.ts";
import { isObject } from "../base/json.ts";
import type { Tolerance } from "./task.ts";

export const FIELD_MATCH = "field_match";
const FIELD_PREFIX = `${FIELD_MATCH}.`;
const WHOLE_SCORES: readonly string[] = [FIELD_MATCH, "json_match", "json_valid"];

export const fieldScore = (field: string): string => FIELD_PREFIX + field;

/** The field that a score such as `field_match.age` is about. */
export const scoredField = (score: string): string | undefined =>
  score.startsWith(FIELD_PREFIX) ? score.slice(FIELD_PREFIX.length) : undefined;

export const isExtractionScore = (name: string): boolean =>
  WHOLE_SCORES.includes(name) || name.startsWith(FIELD_PREFIX);

/** The scores of an extraction, in the order in which results list them. */
export const extractionScores = (fields: readonly string[]): string[] => [
  ...WHOLE_SCORES,
  ...fields.toSorted().map(fieldScore),
];

/** How values are compared in one field and all that is inside it. A null `field` stands for the whole answer. */
export type FieldRule = {
  readonly field: string | null;
  readonly tolerance: Tolerance | null;
  readonly ordered: boolean | null;
};

/** The name of a field inside another, such as "vitals.pulse". */
export const innerName = (parent: string | null, key: string): string => (parent === null ? key : `${parent}.${key}`);

/** Every field at any depth. A list is one value, so nothing inside it has a name. */
const fieldNamesIn = (value: ExactJson, parent: string | null = null): string[] =>
  isExactObject(value)
    ? [...value].flatMap(([key, inner]) => [innerName(parent, key), ...fieldNamesIn(inner, innerName(parent, key))])
    : [];

const declaredNamesIn = (schema: unknown, parent: string | null = null): string[] =>
  isObject(schema) && isObject(schema.properties)
    ? Object.entries(schema.properties).flatMap(([key, inner]) => [
        innerName(parent, key),
        ...declaredNamesIn(inner, innerName(parent, key)),
      ])
    : [];

/** Matches a string, so that it is kept, or else a space that JSON is not usually written with. */
const STRING_OR_PADDING = /("[^"\\]*(?:\\.[^"\\]*)*")|(?<=[[{]) | (?=[\]},:])/g;

/**
 * A cell's object or list as JSON, or `undefined` if it holds neither. A Python literal is translated, because examples
 * show the model this text.
 */
export const expectedJson = (cell: string): string | undefined => {
  if (parseExactly(cell) !== undefined) return cell;
  const translated = jsonOfRepr(cell.trim());
  return translated === undefined || parseExactly(translated) === undefined
    ? undefined
    : translated.replace(STRING_OR_PADDING, "$1");
};

/** How many rows expect each field. */
export type FieldCounts = readonly (readonly [name: string, rows: number])[];

/** Keys that are really values, such as names of drugs, could otherwise fill the memory and every table. */
const MAX_COUNTED_FIELDS = 10_000;
const MAX_SCORED_FIELDS = 200;

export const countFields = (counts: Map<string, number>, expected: string): void => {
  for (const name of new Set(fieldNamesIn(parseExactly(expected) ?? null)))
    if (counts.has(name) || counts.size < MAX_COUNTED_FIELDS) counts.set(name, (counts.get(name) ?? 0) + 1);
};

interface FieldChoice {
  readonly rows: number;
  readonly isPrivate: boolean;
  readonly schema: unknown;
  readonly asked: readonly string[];
}

/**
 * The fields that get a score of their own. Their names go into manifests, and a key that few rows have may be a
 * patient's text. So a private benchmark names only the keys that most rows have, and those that the user wrote down.
 */
export const fieldsToScore = (counts: FieldCounts, { rows, isPrivate, schema, asked }: FieldChoice): string[] => {
  const declared = new Set(declaredNamesIn(schema));
  const commonest = sortedEntries(Object.fromEntries(counts))
    .filter(([name, count]) => !isPrivate || declared.has(name) || (count > 1 && 2 * count > rows))
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_SCORED_FIELDS)
    .map(([name]) => name);
  return [...new Set([...commonest, ...asked.flatMap((score) => scoredField(score) ?? [])])].sort();
};
