// The pieces that are written by hand here, against the libraries that HELM uses for them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { strip } from "../../base/python.ts";
import { canonicalJson } from "../../cache/digest.ts";
import { fillTemplate, parseTemplate } from "../../stages/adapt/template.ts";
import { numpyPermutation } from "../../stages/instances/random.ts";
import { match } from "../../stages/metric/built-in/match.ts";
import { rouge } from "../../stages/metric/built-in/rouge.ts";
import { stem } from "../../stages/metric/text/porter.ts";
import { scoreOf } from "../../stages/summarize/score.ts";
import { aciBench, pubMedQa, reference, SHARED_DATA } from "./peers.ts";

const madeOf = (units: string[], maxLength: number) => fc.string({ unit: fc.constantFrom(...units), maxLength });
const near = (lists: number[][]) => lists.map((values) => values.map((value) => expect.closeTo(value, 10)));

test("stems equal NLTK's on every word of PubMedQA and ACI-Bench, and on made-up ones", async () => {
  const real = JSON.stringify([pubMedQa(), aciBench()])
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const pieces =
    "a e i o y b l s t w x z 1 ies ied eed ed ing at bl iz alli logi ational fulli bli ion ement ness ous ate ful".split(
      " ",
    );
  const words = [...new Set([...real, ...fc.sample(madeOf(pieces, 5), 100_000)])];
  const expected = await reference(
    "stem",
    words.map((word) => [word]),
  );
  expect(words.length).toBeGreaterThan(50_000);
  expect(words.filter((word, index) => stem(word) !== expected[index])).toEqual([]);
});

test("ROUGE equals rouge-score's on each of ACI-Bench's notes, and on odd text", async () => {
  const odd = madeOf(["fever", "Fevers", " ", "\n", "-", "é", "İ", "K", "1.5", "mg", "{", "}"], 12);
  const pairs = [...aciBench().map(({ src, tgt }) => [src, tgt]), ...fc.sample(fc.tuple(odd, odd), 2000)];
  expect(pairs.map(([reply, correct]) => Object.values(rouge.score(reply, correct)))).toEqual(
    await reference("rouge", pairs),
  );
});

test("the four matches equal HELM's on odd text", async () => {
  const odd = madeOf(
    ["a", "An", "the", "b", " ", "\x1c", "\x85", "\ufeff", ".", "_", "’", "é", "\u0301", "²", "Σ", "İ", "中"],
    4,
  );
  const pairs = fc.sample(fc.tuple(odd, odd), 20_000);
  expect(pairs.map(([reply, correct]) => Object.values(match.score(strip(reply), correct)))).toEqual(
    await reference("matches", pairs),
  );
});

test("a template that Python can fill comes out the same, or is an error", async () => {
  const fields = { q: "Q", "a b": "{q}" };
  const templates = fc.sample(
    madeOf(["{", "}", "{{", "}}", "{q}", "{a b}", "q", ":", "!r", ">4", " ", '"'], 7),
    20_000,
  );
  const expected = await reference(
    "fill",
    templates.map((template) => [template, fields]),
  );
  const compared = templates.flatMap((template, index) => {
    const parts = parseTemplate(template, Object.keys(fields));
    const comparable = expected[index] !== null && parts.every(({ kind }) => kind !== "formatted");
    return comparable ? [{ template, titer: fillTemplate(parts, fields), python: expected[index] }] : [];
  });
  expect(compared.length).toBeGreaterThan(5000);
  expect(compared.filter(({ titer, python }) => titer !== python)).toEqual([]);
});

test("the permutation equals NumPy's", async () => {
  const lengths = [1, 2, 3, 255, 256, 257, 1000, 70_000];
  expect(lengths.map((length) => [...numpyPermutation(length)])).toEqual(
    await reference(
      "permutation",
      lengths.map((length) => [length]),
    ),
  );
});

test("intervals equal SciPy's", async () => {
  const counts = [
    [0, 1],
    [1, 1],
    [0, 9],
    [3, 9],
    [146, 200],
    [999, 1000],
  ];
  const wilson = counts.map(
    ([ones, n]) =>
      scoreOf(
        Array.from({ length: n }, (_, index) => Number(index < ones)),
        0,
        [0, 1],
      ).ci95,
  );
  expect(wilson).toEqual(near(await reference("wilson", counts)));

  const samples = [2, 3, 4, 5, 30, 1001, 50_000].map((length) => Array.from({ length }, (_, index) => Math.sin(index)));
  const student = samples.map((values) => scoreOf(values, 0, [-99, 99]).ci95);
  expect(student).toEqual(
    near(
      await reference(
        "student",
        samples.map((values) => [values]),
      ),
    ),
  );
});

test("canonical JSON passes RFC 8785's vectors", () => {
  const vectors = join(SHARED_DATA, "formats/rfc8785");
  const read = (side: string) =>
    readdirSync(join(vectors, "input")).map((name) => readFileSync(join(vectors, side, name), "utf8"));
  expect(read("input").map((text) => canonicalJson(JSON.parse(text)))).toEqual(read("output"));
});
