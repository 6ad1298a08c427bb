import { expect, test } from "vitest";
import { bleu } from "../../stages/metric/built-in/bleu.ts";
import { extractiveness } from "../../stages/metric/built-in/extractiveness.ts";
import { wordF1 } from "../../stages/metric/built-in/word-f1.ts";
import { nltkTokens } from "../../stages/metric/text/nltk-tokens.ts";
import { spacyTokenizer } from "../../stages/metric/text/spacy-tokens.ts";

const copied = async (input: string, reply: string) => {
  const instance = { id: "id0", fields: {}, correct: null, incorrect: [] };
  return Object.values(await (await extractiveness.open(undefined)).score({ instance, input, reply }));
};

test("F1 counts a word once, and ignores case, articles and punctuation", () => {
  expect(wordF1.score("The rash, the RASH and fever", "a rash").f1_score).toBe(0.5);
  expect(wordF1.score("the", "a").f1_score).toBe(0);
});

test("BLEU clips repeats, penalises a short reply, and counts only 4-grams in bleu_4", () => {
  expect(bleu.score("one one one two", "one two")).toEqual({ bleu_1: 0.5, bleu_4: 0 });
  expect(bleu.score("a b c d x", "a b c d e")).toEqual({ bleu_1: 0.8, bleu_4: 0.5 });
  expect(bleu.score("a b", "a b c d").bleu_1).toBe(Math.exp(-1));
  expect(bleu.score("", "")).toEqual({ bleu_1: 0, bleu_4: 0 });
});

test.each([
  ['She said "stop." Dr. Lee didn\'t.', "She said `` stop . '' Dr. Lee did n't ."],
  [
    "Give 5 mg. twice. Then 2.5 mg. The dose (1,000 IU) cannot rise",
    "Give 5 mg. twice . Then 2.5 mg . The dose ( 1,000 IU ) can not rise",
  ],
  ["1. rest\n2. Fluids, e.g. water...", "1. rest 2 . Fluids , e.g . water ..."],
])("NLTK's tokens of %j", (text, tokens) => {
  expect(nltkTokens(text).join(" ")).toBe(tokens);
});

test.each([
  ["Don't take 5mg/day (e.g., X-ray).", "Do|n't|take|5mg|/|day|(|e.g.|,|X|-|ray|)|."],
  [" Mass (BMI):  37°C.\n\nSee a.org/x-y ", " |Mass|(|BMI|):| |37|°|C|.|\n\n|See|a.org/x-y"],
])("spaCy's tokens of %j", (text, tokens) => {
  expect(spacyTokenizer()(text).join("|")).toBe(tokens);
});

test("a reply that repeats one mark is tokenized whole", () => {
  for (const mark of "*.'-(@ ") {
    const text = `a${mark.repeat(20_000)}b${mark.repeat(20_000)}`;
    expect(spacyTokenizer()(text).join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
    expect(nltkTokens(text).length).toBeGreaterThan(0);
  }
});

test("coverage, density and compression come from the runs that a reply copies", async () => {
  expect(await copied("one two three four five six seven eight", "{Two three nine five}")).toEqual([3 / 4, 5 / 4, 2]);
  expect(await copied("one two", "")).toEqual([0, 0, 0]);
  // The search goes on after "x x", and so never sees "x x y".
  expect(await copied("x x x y", "x x y")).toEqual([1, 5 / 3, 4 / 3]);
});
