import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { JsonScanner } from "../../../base/formats/json-scanner.ts";
import { childrenOf } from "../../../base/formats/nested.ts";
import { folder } from "../../support/folder.ts";
import { read, refusal } from "./files.ts";

test("cells keep their digits and their keys' order", async () => {
  const text = `[{"b": 1.10, "2": 12345678901234567890, "__proto__": "caf\\u00e9", "n": null, "t": true, "x": NaN,
    "o": {"2": [1.0, -Infinity, null], "1": "\\u00e9\\n"}}]`;
  expect(await read(text)).toMatchObject({
    format: "json",
    columns: ["b", "2", "__proto__", "n", "t", "x", "o"],
    rows: [["1.10", "12345678901234567890", "café", "", "true", "NaN", '{"2":[1.0,-Infinity,null],"1":"é\\n"}']],
    inferred: [],
  });
});

const LINES = '{"q": "µ", "a": 1}\n{"q": "y", "a": 2}\n';
const LIST = '[\n{"q": "µ", "a": 1},\n\n{"a": 2,\n"q": "y"}]';

test.each([
  ["lines", LINES, "d.jsonl", "jsonl", [1, 2], []],
  ["lines named .json", LINES, "d.json", "jsonl", [1, 2], []],
  ["lines with no name", LINES, "", "jsonl", [1, 2], []],
  ["blank lines and CRLF", LINES.replaceAll("\n", "\r\n\r\n"), "d.ndjson", "jsonl", [1, 3], []],
  ["joined files with BOMs", LINES.replaceAll("{", "\ufeff{"), "d.jsonl", "jsonl", [1, 2], []],
  ["a list named .jsonl", LIST, "d.jsonl", "json", [2, 4], []],
  ["a wrapped list named .jsonl", `{"data": ${LIST}}`, "d.jsonl", "json", [2, 4], ['rows taken from "data"']],
  ["UTF-16", iconv.encode(LIST, "utf16"), "", "json", [2, 4], ["read as UTF-16LE"]],
  ["Windows-1252", iconv.encode(LIST, "win1252"), "D.JSON", "json", [2, 4], ["read as Windows-1252"]],
])("the same rows come from %s", async (_, content, name, format, lines, inferred) => {
  const rows = [
    ["µ", "1"],
    ["y", "2"],
  ];
  expect(await read(content, name)).toMatchObject({ format, columns: ["q", "a"], rows, lines, inferred });
});

test("a key that a record lacks is empty, and is reported", async () => {
  expect(await read('{"q": "x"}\n{"q": "y", "a": "z"}')).toMatchObject({
    rows: [
      ["x", ""],
      ["y", "z"],
    ],
    inferred: ['missing keys read as empty: "a" in 1 row'],
  });
});

const EXAMS = `{"version": 1, "exams": {
  "e1": {"name": "one", "data": [{"q": "a"}, {"q": "b", "year": "own"}], "year": 2013, "tags": []},
  "e2": {"year": 2014, "name": "two", "data": [{"q": "c"}]}}}`;
const WITH_OPTIONS = '{"q": "x", "options": [{"text": "a"}]}';

test.each([
  [
    EXAMS,
    {},
    "exams.*.data",
    ["q", "year", "name"],
    [
      ["a", "2013", "one"],
      ["b", "own", "one"],
      ["c", "2014", "two"],
    ],
  ],
  [
    '{"9": {"q": "a"}, "3": {"q": "b"}}',
    {},
    undefined,
    ["q", "_key"],
    [
      ["a", "9"],
      ["b", "3"],
    ],
  ],
  ['{"9": {"q": "a"}}', {}, undefined, ["q", "_key"], [["a", "9"]]],
  ['{"about": {"v": 1}, "data": {"k": {"q": "a"}}}', {}, "data", ["q", "_key"], [["a", "k"]]],
  ['{"set": {"v": 1, "cases": [{"q": "a"}]}}', {}, "set.cases", ["q"], [["a"]]],
  ['{"v.1": [{"q": "a"}]}', {}, "v.1", ["q"], [["a"]]],
  ['{"data": []}', {}, "data", [], []],
  ['{"q": "a", "tags": ["t"]}', {}, undefined, ["q", "tags"], [["a", '["t"]']]],
  [WITH_OPTIONS, { expected: ["Q"] }, undefined, ["q", "options"], [["x", '[{"text":"a"}]']]],
  [WITH_OPTIONS, { format: "jsonl" }, undefined, ["q", "options"], [["x", '[{"text":"a"}]']]],
  ['{"authors": [{"name": "n"}], "cases": [{"q": "a"}]}', { expected: ["q"] }, "cases", ["q"], [["a"]]],
  ['{"train": [{"q": "a"}], "test": [{"q": "b"}]}', { records: "test" }, "test", ["q"], [["b"]]],
  [
    '[{"t": 1, "p": [{"qs": [{"q": "a"}], "c": 2}]}]',
    { records: "*.p.*.qs" },
    "*.p.*.qs",
    ["q", "c", "t"],
    [["a", "2", "1"]],
  ],
])("the rows of %s are found, given %j", async (text, reading, records, columns, rows) => {
  const table = await read(text, "d.json", reading);
  expect([table.records, table.columns, table.rows]).toEqual([records, columns, rows]);
});

test("an entry with no rows at the path is reported", async () => {
  const { rows, inferred } = await read('{"a": {"data": [{"q": 1}]}, "b": {"date": [{"q": 2}]}}', "", {
    records: "*.data",
  });
  expect([rows, inferred]).toEqual([[["1"]], ["1 entry with no rows at that path skipped"]]);
});

test.each(
  [
    ['{"train": [{"q": 1}], "test": [{"q": 2}]}', 'several places: "train" and "test". Set records'],
    ['{"train": {"data": [{"q": 1}]}, "test": {"data": [{"q": 2}]}}', 'several places: "train.data" and "test.data"'],
    ['{"q": {"0": "SECRET", "1": "b"}, "a": {"0": 1, "1": 2}}', "laid out by column"],
    ['{"q": {"id7": "SECRET", "id9": "b"}, "a": {"id7": 1, "id9": 2}}', "laid out by column"],
    ['{"q": ["SECRET", "b"], "a": [1, 2]}', "laid out by column"],
    ['{"columns": ["q"], "index": [0], "data": [["SECRET"]]}', "laid out by column"],
    ['[{"q": 1},\n"SECRET"]', "2: this record is not an object."],
    ['{"a": {"q": 1},\n"b": {"q": 2},\n"c": null}', "3: this record is not an object."],
    ['[\n{"SECRET": 1, "a": 2, "SECRET": 3}]', "2: keys 1 and 3 of this object are the same."],
    ['{"q": 1}\n{"q": "SECRET"\n{"q": 3}', "2: this is not valid JSON: a comma or } should come next."],
    ['[{"q": 1},\n{"q": SECRET}]', "2: this is not valid JSON: a value should come next."],
    ['[{"q": 007}]', "1: this is not valid JSON"],
    ['[{"q": 1},\n]', "2: there is a comma before this ]."],
    ["[{'q': 'SECRET'}]", "1: this is not JSON, as it has single quotes."],
    ['[{"q": "SECRET\nmore"}]', "1: a string is left open"],
    ['[{"q": 1},\n{"q": 2}', "2: the JSON ends before it is complete."],
    ['[{"q": 1}]\nSECRET', "2: this is not valid JSON"],
    [`[{"q": ${"[".repeat(100_000)}`, "1: this is nested over 200 deep."],
    ['```json\n[{"q": 1}]\n```', "1: this is a Markdown fence"],
    [" \n", "1: the file is empty."],
  ].map(([text, message]) => [message, text]),
)("a broken file is refused with: %s", async (message, text) => {
  expect(await refusal(read(text, "d.json"))).toContain(message);
});

test("a path that leads nowhere is refused", async () => {
  expect(await refusal(read(EXAMS, "", { records: "exam.*.data" }))).toContain('no list or object at "exam.*.data"');
});

test("a line of many megabytes is read, and an error below it has the right line", async () => {
  const long = `[{"q": "${"€".repeat(3_500_000)}"},\n`;
  expect((await read(`${long}{"q": "x"}]`)).rows.map(([cell]) => cell.length)).toEqual([3_500_000, 1]);
  const mixed = Buffer.concat([Buffer.from(long), Buffer.from('{"q": "é"}]', "latin1")]);
  expect(await refusal(read(mixed))).toContain("2: this line is not UTF-8");
});

test("a string that never ends is refused at the limit", () => {
  function* endless() {
    for (yield '"'; ; ) yield "x".repeat(1 << 20);
  }
  expect(() => new JsonScanner(endless()).cell()).toThrow("this row is over 64 MB");
});

const cellOf = (value: unknown) => (value === null ? "" : typeof value === "string" ? value : JSON.stringify(value));

test("any value is scanned the same wherever the text is cut", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.integer({ min: 1, max: 7 }), (value, length) => {
      const pieces = JSON.stringify(value, null, 1).match(new RegExp(`.{1,${length}}`, "gs")) ?? [];
      expect(new JsonScanner(pieces).cell()).toBe(cellOf(value));
    }),
  );
});

test("any records survive being written and read", async () => {
  const dir = folder();
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.jsonValue(), fc.jsonValue()), { minLength: 1 }), async (pairs) => {
      const lines = pairs.map(([q, options]) => JSON.stringify({ q, options }));
      const expected = pairs.map((pair) => pair.map(cellOf));
      expect((await read(`[${lines}]`, "d.json", {}, dir)).rows).toEqual(expected);
      expect((await read(lines.join("\n"), "d.jsonl", { expected: ["q"] }, dir)).rows).toEqual(expected);
    }),
  );
});

test.each([
  [
    ' ["a", 1.10, null, {"b": [1]}] ',
    [
      ["0", "a"],
      ["1", "1.10"],
      ["2", ""],
      ["3", '{"b":[1]}'],
    ],
  ],
  [
    '{"2": "b", "1": true}',
    [
      ["2", "b"],
      ["1", "true"],
    ],
  ],
  ["[]", []],
  [
    String.raw`['a', "b's", 'c\'"\n\xa0\U0001f600\\n', 'true']`,
    [
      ["0", "a"],
      ["1", "b's"],
      ["2", "c'\"\n\xa0😀\\n"],
      ["3", "true"],
    ],
  ],
  [
    "{'A': None, 2: True, 'C': {'d': (1,), 'e': False}, 'D': nan}",
    [
      ["A", ""],
      ["2", "True"],
      ["C", '{"d":[1],"e":false}'],
      ["D", "nan"],
    ],
  ],
])("%s has children", (cell, children) => {
  expect(childrenOf(cell)).toEqual(children);
});

test.each([
  "",
  "a",
  "1",
  '"a"',
  "[a]",
  "[1] and [2]",
  "['a' 'b']",
  "{'a'}",
  "['a]",
  "[1, 2}",
  "[".repeat(300) + "]".repeat(300),
])("%j has no children", (cell) => {
  expect(childrenOf(cell)).toBeUndefined();
});
