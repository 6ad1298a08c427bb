import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { readHocon } from "../../../base/formats/hocon.ts";
import { confText } from "../../../project/helm/conf-file.ts";
import { folder } from "../../support/folder.ts";
import { HOCON_CASES, INCLUDED, reference } from "../../support/hocon.ts";

const read = (text: string, files = INCLUDED) =>
  Either.match(readHocon(confText("a.conf", text, folder(files).root), { TITER_WORD: "word" }), {
    onRight: ({ value }) => value,
    onLeft: ({ message }) => message,
  });

test.each(HOCON_CASES)("reads %j", (text, value) => expect(read(text)).toEqual(value));

test.each([
  ['a: 1\nkey: "hush', "a.conf:2:6: this is not valid HOCON (a quote is never closed)"],
  ["hush", "a.conf:1:1: this is not valid HOCON (a key has no value)"],
  ["a: [{hush: 1}", "a.conf:1:4: this is not valid HOCON (a bracket is never closed)"],
  ["a: [hush}", "a.conf:1:9: this is not valid HOCON (a value is expected)"],
  [`a: ${reference("hush")}`, "a.conf:1:4: this substitution has no value"],
  [`a: ${reference("b")}\nb: ${reference("a")}`, "refer to each other"],
  ['include "none.conf"', 'there is no file "none.conf"'],
  ['include "loop.conf"', "includes itself"],
  ['include url("http://127.0.0.1/a.conf")', "only a file can be included"],
  [`a: ${"[".repeat(20_000)}`, "nests too deeply"],
])("says where fault %# is, and quotes no value", (text, message) => {
  const said = read(text, { "loop.conf": 'include "loop.conf"' });
  expect(said).toContain(message);
  expect(said).not.toContain("hush");
});

test("a key of digits keeps them all, and no key is special", () => {
  expect(JSON.stringify(read("a: 12345678901234567890, b: 007, __proto__.c: 1"))).toBe(
    '{"a":"12345678901234567890","b":"007","__proto__":{"c":1}}',
  );
});
