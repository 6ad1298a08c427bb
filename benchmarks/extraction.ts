// Reads what a benchmark says about JSON replies: its `response_schema`, and how an extraction's fields are compared.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError } from "../base/errors.ts";
import { isJson, isObject, type JsonObject } from "../base/json.ts";
import { readYaml, type YamlFile } from "../base/yaml-file.ts";
import { type FieldRule, isExtractionScore, scoredField } from "../stages/extraction.ts";
import type { Template } from "../stages/run-spec.ts";
import { madeTemplate, readTemplate } from "./prompt.ts";
import type { BuildContext } from "./resolver.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

interface ResponseSchema {
  readonly schema: JsonObject;
  readonly file: Template;
}

/** A schema has at least one of these. Without any, it is probably an example of a reply, and would allow anything. */
const KEYWORDS = ["type", "properties", "anyOf", "oneOf", "allOf", "enum", "$ref"];

/** YAML reads the bare null in `type: [string, null]` as a value, where JSON Schema wants the word. */
const hasNullType = (schema: unknown): boolean =>
  typeof schema === "object" &&
  schema !== null &&
  Object.entries(schema).some(([key, value]) =>
    key === "type" && [value].flat().includes(null)
      ? true
      : key !== "default" && key !== "examples" && hasNullType(value),
  );

export const readResponseSchema = (context: BuildContext): Effect.Effect<ResponseSchema | undefined, InputError> =>
  Effect.gen(function* () {
    const { response_schema: written, dialogue } = context.value;
    if (written === undefined) return undefined;
    const place = context.placeOf("response_schema");
    if (dialogue)
      return yield* inputError(place, "every turn of the dialogue would have to be JSON.", 'Remove "response_schema".');
    const file =
      typeof written === "string"
        ? yield* readTemplate(context, "response schema", written, place)
        : madeTemplate("the response schema", JSON.stringify(written), context, place);
    // JSON is also YAML, so a file may be in either.
    const schema = typeof written === "string" ? (yield* readYaml(file)).value : written;
    const at = file.place ?? { file: file.shown };
    if (!isObject(schema) || !isJson(schema) || !KEYWORDS.some((keyword) => Object.hasOwn(schema, keyword)))
      return yield* inputError(
        at,
        "the response schema is not a JSON Schema.",
        'Write it like {"type": "object", "properties": {"age": {"type": "number"}}}.',
      );
    if (hasNullType(schema))
      return yield* inputError(
        at,
        'a "type" in the response schema is empty or a bare null.',
        'Write "null" in quotes.',
      );
    return { schema: schema as JsonObject, file };
  });

/** An entry for one field sets that field's rule. An entry for any other score of the extraction sets the rule for all. */
export const readFieldRules = ({ value, placeOf }: YamlFile<BenchmarkFile>): Either.Either<FieldRule[], InputError> => {
  const rules: FieldRule[] = [];
  if (value.task !== "extraction") return Either.right(rules);
  for (const [index, { name, tolerance, ordered = null, attached, reported_as }] of (value.metrics ?? []).entries()) {
    const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
      Either.left(inputError(placeOf("metrics", index), problem, fix));
    const own = attached ? name : reported_as;
    if (own !== undefined && isExtractionScore(own))
      return fail(`${own} is also a score of this extraction.`, "Give your own another name.");
    if (!isExtractionScore(name) || (tolerance === undefined && ordered === null)) continue;
    const field = scoredField(name) ?? null;
    if (rules.some((rule) => rule.field === field))
      return fail(
        "an earlier entry already says how these fields are compared.",
        'Put "tolerance" and "ordered" in one entry. They hold for field_match and json_match alike.',
      );
    const { absolute = 0, relative = 0 } = tolerance ?? {};
    rules.push({ field, tolerance: tolerance ? { absolute, relative } : null, ordered });
  }
  return Either.right(rules);
};
