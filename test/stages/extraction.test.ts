import { describe, expect, test } from "vitest";
import { guessPositiveLabel } from "../../jobs/onboard/task-keys.ts";
import { targetOf } from "../../models/request.ts";
import { openaiSchema } from "../../models/wire/response-schema.ts";
import { expectedJson, fieldsToScore } from "../../stages/extraction.ts";
import { extractionValues } from "../../stages/metric/extraction.ts";

const score = (reply: string, expected: string, rules = [], fields: string[] = []) =>
  extractionValues(reply, expected, { fields, rules });
const rule = (field: string | null, more: object) => ({ field, tolerance: null, ordered: null, ...more });

test.each([
  ['{"b": "X ", "a": 48.0}', '{"a": 48, "b": "x"}', 1],
  ['{"a": 4.8E1}', '{"a": 48}', 1],
  ['{"a": "48"}', '{"a": 48}', 0],
  ['{"a": 1}', '{"a": true}', 0],
  ['{"a": 12345678901234567891}', '{"a": 12345678901234567890}', 0],
  ['{"a": 1e999999999}', '{"a": 1}', 0],
  ['{"a": ["y", "x", "x"]}', '{"a": ["x", "y"]}', 1],
  ['{"a": ["x"]}', '{"a": ["x", "y"]}', 0],
  ['{"a": ["x", "y"]}', '{"a": ["x"]}', 0],
  ['[{"d": 2}, {"d": 1.0}]', '[{"d": 1}, {"d": 2}]', 1],
  ["{}", '{"a": null, "b": {"c": null}}', 1],
  ['{"a": null}', "{}", 1],
  ['{"a": 0}', '{"a": null}', 0],
  ['{"a": []}', '{"a": null}', 0],
  ["[]", "{}", 0],
  ['{"a": 1, "b": 2}', '{"a": 1}', 0],
  ['{"__proto__": 1}', '{"__proto__": 2}', 0],
])("%s against %s has json_match %i", (reply, expected, match) => {
  expect(score(reply, expected)).toMatchObject({ json_valid: 1, json_match: match });
});

describe("finding the JSON", () => {
  test.each([
    '```json\n{"a": 1}\n```',
    'See [1].\n```\n{"a": 0}\n```\nCorrected:\n```json\n{"a": 1}\n```\nDone {really}.',
    '```json\n{"a": 1}',
    'Here it is: {"a": 1}. Anything else?',
  ])("reads %j", (reply) => expect(score(reply, '{"a": 1}').json_match).toBe(1));

  test.each(["", "null", "{'a': 1}", '{"a": 1,}', '{"a": 1} or {"a": 2}', `${"[".repeat(5000)}${"]".repeat(5000)}`])(
    "reply %# is wrong even about a null",
    (reply) => expect(score(reply, '{"a": 1, "b": null}')).toEqual({ json_valid: 0, json_match: 0, field_match: 0 }),
  );

  test.each(['{"a": {"b": [1, {"c": "}"}]}, "d": [2]}', '[{"a": [1]}, {"a": [2]}]'])(
    "no part of %s is read",
    (whole) => {
      for (let end = 0; end < whole.length; end++)
        for (const before of ["", "Here:\n```json\n"])
          expect(score(before + whole.slice(0, end), whole).json_valid).toBe(0);
    },
  );
});

test("nested fields count one by one, and a field that the row lacks does not apply", () => {
  const expected = '{"age": 48, "vitals": {"pulse": 70, "kg": 80}, "drugs": ["a"]}';
  const reply = '{"age": 48, "vitals": {"pulse": 70, "kg": 81}, "drugs": ["a"], "sex": "f"}';
  expect(score(reply, expected, [], ["vitals", "vitals.kg", "vitals.pulse", "sex"])).toEqual({
    json_valid: 1,
    json_match: 0,
    field_match: 3 / 4,
    "field_match.vitals": 0,
    "field_match.vitals.kg": 0,
    "field_match.vitals.pulse": 1,
    "field_match.sex": null,
  });
});

test("a field's rule holds for all inside it, and outranks the rule for the whole answer", () => {
  const rules = [
    rule(null, { tolerance: { absolute: 0.1, relative: 0 } }),
    rule("v", { ordered: true }),
    rule("age", { tolerance: { absolute: 0, relative: 0 } }),
  ];
  const expected = '{"k": 1, "age": 48, "v": {"bp": [120, 80]}}';
  const reply = '{"k": 1.1, "age": 48.1, "v": {"bp": [80, 120]}}';
  expect(score(reply, expected, rules, ["k", "age", "v.bp"])).toMatchObject({
    "field_match.k": 1,
    "field_match.age": 0,
    "field_match.v.bp": 0,
  });
});

test("a Python literal becomes JSON, and anything else is refused", () => {
  expect(expectedJson("{'a , b': [48.0, 'kg'], 'c': None, 'd': True}")).toBe(
    '{"a , b": [48.0, "kg"], "c": null, "d": true}',
  );
  for (const cell of ["48", '{"a": 1', "{'a': nan}", "[1 2]"]) expect(expectedJson(cell)).toBeUndefined();
});

test("a private benchmark names only common, declared and requested fields", () => {
  const counts = Object.entries({ age: 9, declared: 1, asked: 1, rare: 2 });
  const choice = { rows: 10, schema: { properties: { declared: {} } }, asked: ["field_match.asked"] };
  expect(fieldsToScore(counts, { ...choice, isPrivate: true })).toEqual(["age", "asked", "declared"]);
  expect(fieldsToScore(counts, { ...choice, isPrivate: false })).toContain("rare");
});

test("strict mode is asked for only if every object is closed", () => {
  const closed = (properties: object) => ({
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const schemas = [closed({ a: closed({ b: {} }) }), closed({ a: { items: { type: "object" } } }), { properties: {} }];
  expect(schemas.map((schema) => openaiSchema(schema).strict)).toEqual([true, false, false]);
});

test("a setting beside the schema in extra_body keeps the schema", () => {
  const model = { api: "anthropic-messages", wireName: "m", extraBody: { output_config: { effort: "low" } } };
  const { parameters } = targetOf(model, { maxTokens: 9, stop: [], schema: { type: "object" } });
  expect(parameters.output_config).toBe('{"format":{"type":"json_schema","schema":{"type":"object"}},"effort":"low"}');
});

test.each([
  [["No", "Yes"], "Yes"],
  [["-1", "1"], "1"],
  [["not urgent", "urgent"], "urgent"],
  [["1", "2"], undefined],
  [["left", "right"], undefined],
])("the positive label of %j is %s", (labels, positive) => expect(guessPositiveLabel(labels)).toBe(positive));
