// The stage behind an extraction's scores. It compares the JSON in each reply with the expected JSON, field by field.
import * as Effect from "effect/Effect";
import { type ExactJson, isExactList, isExactObject, isNumeral, parseExactly } from "../../base/exact-json.ts";
import * as Records from "../../cache/records.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { type FieldRule, fieldScore, innerName } from "../extraction.ts";
import { answersOf, type Instance, type Replies, type TrialValues, type Values } from "../records.ts";
import type { Tolerance } from "../task.ts";
import { readJson } from "./answers/read-json.ts";
import { EXACTLY, isWithin } from "./answers/same-value.ts";
import { describeScores, type MetricDescription } from "./metric.ts";

export const EXTRACTION_DESCRIPTIONS: readonly MetricDescription[] = describeScores(
  { group: "extraction", direction: "higher", range: [0, 1] },
  {
    field_match: "The share of the expected fields that the reply's JSON has right. field_match.NAME scores one field.",
    json_match: "The reply's JSON has every expected field right, and no other value.",
    json_valid: "The reply holds a JSON object or list that parses. These three need task: extraction.",
  },
);

type Config = { readonly fields: readonly string[]; readonly rules: readonly FieldRule[] };

/** A place in the JSON, and how values are compared there. */
interface Position {
  readonly field: string | null;
  readonly tolerance: Tolerance;
  readonly ordered: boolean;
  readonly rules: Config["rules"];
}

/** A field is compared as its parent is, unless it has a rule of its own. */
const moveTo = (parent: Position, field: string | null): Position => {
  const rule = parent.rules.find((each) => each.field === field);
  return { ...parent, field, tolerance: rule?.tolerance ?? parent.tolerance, ordered: rule?.ordered ?? parent.ordered };
};

const inside = (parent: Position, key: string): Position => moveTo(parent, innerName(parent.field, key));

/** Exact arithmetic on a longer numeral, or on a larger exponent, would take too long. */
const ORDINARY_NUMERAL = /^[-\d.]{1,200}(e[-+]?\d{1,3})?$/;

const sameNumber = (given: string, expected: string, tolerance: Tolerance): boolean =>
  given === expected ||
  (ORDINARY_NUMERAL.test(given) && ORDINARY_NUMERAL.test(expected) && isWithin(given, expected, tolerance));

const plain = (text: string): string => text.normalize().trim().replace(/\s+/g, " ").toLowerCase();

/** A key that is left out counts as null, and so does every key of a null. Any other value has no keys. */
const valueAt = (value: ExactJson | undefined, key: string): ExactJson | undefined => {
  if (value === null || value === undefined) return value;
  return isExactObject(value) ? (value.get(key) ?? null) : undefined;
};

const sameList = (given: readonly ExactJson[], expected: readonly ExactJson[], at: Position): boolean =>
  at.ordered
    ? given.length === expected.length && expected.every((item, index) => same(given[index], item, at))
    : expected.every((item) => given.some((other) => same(other, item, at))) &&
      given.every((other) => expected.some((item) => same(other, item, at)));

const same = (given: ExactJson | undefined, expected: ExactJson | undefined, at: Position): boolean => {
  if (given === undefined || expected === undefined) return false;
  if (isExactList(given) && isExactList(expected)) return sameList(given, expected, at);
  if (isNumeral(given) && isNumeral(expected)) return sameNumber(given.numeral, expected.numeral, at.tolerance);
  if (typeof given === "string" && typeof expected === "string") return plain(given) === plain(expected);
  if (!isExactObject(given) && !isExactObject(expected)) return given === expected;
  const keys = new Set([given, expected].flatMap((side) => (isExactObject(side) ? [...side.keys()] : [])));
  return (
    [given, expected].every((side) => side === null || isExactObject(side)) &&
    [...keys].every((key) => same(valueAt(given, key), valueAt(expected, key), inside(at, key)))
  );
};

interface Mark {
  readonly field: string | null;
  readonly isRight: boolean;
  /** It has no fields inside it. */
  readonly isLeaf: boolean;
}

/** A mark for this value, and then one for each expected field inside it. */
const marksOf = (given: ExactJson | undefined, expected: ExactJson, at: Position): Mark[] => {
  const inner = isExactObject(expected) ? [...expected] : [];
  return [
    { field: at.field, isRight: same(given, expected, at), isLeaf: inner.length === 0 },
    ...inner.flatMap(([key, value]) => marksOf(valueAt(given, key), value, inside(at, key))),
  ];
};

/** A reply that can't be read is wrong in every field, even in one that should be null. */
export const extractionValues = (reply: string, expected: string, { fields, rules }: Config): TrialValues => {
  const given = readJson(reply);
  const root = moveTo({ field: null, tolerance: EXACTLY, ordered: false, rules }, null);
  const marks = marksOf(given, parseExactly(expected) ?? null, root);
  const leaves = marks.filter(({ isLeaf }) => isLeaf);
  const byField = new Map(marks.map(({ field, isRight }) => [field, Number(isRight)]));
  return {
    field_match: leaves.filter(({ isRight }) => isRight).length / leaves.length,
    json_match: byField.get(null) ?? 0,
    json_valid: Number(given !== undefined),
    ...Object.fromEntries(fields.map((field) => [fieldScore(field), byField.get(field) ?? null])),
  };
};

type Inputs = { instances: Records.Records<Instance>; replies: Records.Records<Replies> };

export const extractionStage: Stage<Config, Inputs, Records.Records<Values>, null> = {
  name: "metric/extraction",
  run: (config, inputs) =>
    Records.write(
      Records.map(
        Records.join(inputs),
        ({ instances: { id, correct }, replies }): Values => ({
          id,
          trials: replies.trials
            .map(answersOf)
            .map(([answer]) => (answer === undefined ? null : extractionValues(answer, correct ?? "", config))),
        }),
      ),
    ).pipe(Effect.map((output) => ({ output, facts: null }))),
};
