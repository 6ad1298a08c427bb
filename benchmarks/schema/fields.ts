// Schemas for the kinds of value in users' files and flags. Each description completes the error message "It must be
// …".
import * as Schema from "effect/Schema";
import { withCommas } from "../../base/wording.ts";
import { SAMPLE_METHODS } from "../../stages/instances/sample.ts";

/**
 * Text that matches a pattern. Editors can't read Unicode classes in a JSON Schema, so a pattern that has them is left
 * out of it.
 */
export const text = (description: string, pattern = /\S/): Schema.Schema<string> =>
  Schema.String.annotations({ description }).pipe(
    Schema.pattern(pattern, { description, ...(pattern.unicode && { jsonSchema: { minLength: 1 } }) }),
  );

const number = (description: string, holds: (value: number) => boolean, jsonSchema: object): Schema.Schema<number> =>
  Schema.Number.annotations({ description }).pipe(Schema.filter(holds, { description, jsonSchema }));

export const listOf = <A, I>(
  item: Schema.Schema<A, I>,
  description: string,
): Schema.Schema<readonly [A, ...A[]], readonly [I, ...I[]]> => Schema.NonEmptyArray(item).annotations({ description });

export const oneOrMore = <A, I>(
  item: Schema.Schema<A, I>,
  description: string,
): Schema.Schema<A | readonly [A, ...A[]], I | readonly [I, ...I[]]> =>
  Schema.Union(item, Schema.NonEmptyArray(item)).annotations({ description });

export const mapOf = <A, I>(value: Schema.Schema<A, I>): Schema.Record$<typeof Schema.String, Schema.Schema<A, I>> =>
  Schema.Record({ key: Schema.String, value });

/** A key with nothing after it, which YAML reads as null, counts as absent. */
export const optional = <A, I>(
  schema: Schema.Schema<A, I>,
): Schema.optionalWith<Schema.Schema<A, I>, { nullable: true }> => Schema.optionalWith(schema, { nullable: true });

export const Text = text("text");
/** Unlike `Text`, it may be empty. */
export const AnyText = Schema.String.annotations({ description: "text" });
export const Flag = Schema.Boolean.annotations({ description: "true or false" });
export const Count = number("a whole number, 1 or more", (value) => Number.isSafeInteger(value) && value >= 1, {
  type: "integer",
  minimum: 1,
});
/** For a count that sets how much memory or how many connections a run takes. */
export const countUpTo = (most: number): Schema.Schema<number> =>
  Count.pipe(Schema.lessThanOrEqualTo(most, { description: `a whole number from 1 to ${withCommas(most)}` }));
/** How many times to ask each question. The limit is far above real use, and catches a slip before memory runs out. */
export const MAX_REPEATS = 10_000;
export const Repeats = countUpTo(MAX_REPEATS);
export const Amount = number("a number, 0 or more", (value) => Number.isFinite(value) && value >= 0, { minimum: 0 });
export const Whole = number("a whole number, 0 or more", (value) => Number.isSafeInteger(value) && value >= 0, {
  type: "integer",
  minimum: 0,
});
export const Positive = number("a number above 0", (value) => Number.isFinite(value) && value > 0, {
  exclusiveMinimum: 0,
});
export const Finite = number("a number", Number.isFinite, {});
export const SampleMethod = Schema.Literal(...SAMPLE_METHODS);

/** A suite's name is also a folder's name, so it is limited to what any file system takes. */
export const SuiteName = text(
  "letters, digits, spaces and . _ - + only, starting and ending with a letter or digit",
  /^[\p{L}\p{N}](?:[\p{L}\p{N} ._+-]{0,98}[\p{L}\p{N}])?$/u,
);

const A_DAY = "a date, like 2026-03-01";
export const Day = text(A_DAY, /^\d{4}-\d\d-\d\d$/).pipe(
  Schema.filter((day) => new Date(day).toJSON()?.startsWith(day) === true, { description: A_DAY, jsonSchema: {} }),
);
