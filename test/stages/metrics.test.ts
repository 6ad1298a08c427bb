import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tCritical95 } from "../../base/statistics/distributions.ts";
import { BOOKKEEPING } from "../../stages/metric/built-in/bookkeeping.ts";
import { match } from "../../stages/metric/built-in/match.ts";
import { rouge } from "../../stages/metric/built-in/rouge.ts";
import { METRICS } from "../../stages/metric/listing.ts";
import { BUILT_IN_METRICS, builtInMetricOf, builtInMetricsFor } from "../../stages/metric/registry.ts";
import { stem } from "../../stages/metric/text/porter.ts";
import { DERIVATIONS } from "../../stages/summarize/derivations.ts";
import { scoreOf } from "../../stages/summarize/score.ts";

// The parity suite checks all of these against HELM, rouge-score, NLTK and SciPy on far more input.

test.each([
  ["Yes", " Yes ", [1, 1, 1, 1]],
  ["yes.", "Yes", [0, 1, 0, 1]],
  ["Yes, it is", "Yes", [0, 0, 1, 1]],
  ["the left-hand side", "Lefthand  side", [0, 1, 0, 1]],
  ["éa", "é", [0, 0, 1, 1]],
  ["", "", [0, 0, 0, 0]],
])("the reply %j to %j matches as %j", (reply, correct, values) => {
  expect(Object.values(match.score(reply, correct))).toEqual(values);
});

test("a prompt's characters are code points, as in Python", () => {
  const { measure } = BOOKKEEPING.find(({ name }) => name === "counts");
  const prompt = { before: [{ content: "😀😀" }], text: "é \ud83d." };
  expect(measure({ instance: { incorrect: [] }, prompt, run: {} }).num_prompt_characters).toBe(6);
});

test("stems are NLTK's", () => {
  const stems = {
    died: "die",
    days: "day",
    dying: "die",
    ponies: "poni",
    generalizations: "gener",
    hopping: "hop",
    hoping: "hope",
    oncology: "oncolog",
    controlled: "control",
    opinion: "opinion",
  };
  expect(Object.fromEntries(Object.keys(stems).map((word) => [word, stem(word)]))).toEqual(stems);
});

describe("ROUGE", () => {
  test("counts stems, clipped, and in order for L", () => {
    const scores = rouge.score("Fevers, fever; then coughing.", "cough then fever");
    expect(scores.rouge_1).toBeCloseTo(6 / 7, 12);
    expect(scores.rouge_2).toBe(0);
    expect(scores.rouge_l).toBeCloseTo(2 / 7, 12);
    expect(rouge.score("", "fever")).toEqual({ rouge_1: 0, rouge_2: 0, rouge_l: 0 });
  });

  test("L agrees with the textbook table", () => {
    // With few kinds of word the carries run far, and with many some strips have no match.
    const text = (kinds: number) => fc.array(fc.nat(kinds - 1), { minLength: 1, maxLength: 150, size: "max" });
    const texts = fc.constantFrom(1, 2, 4, 60).chain((kinds) => fc.tuple(text(kinds), text(kinds)));
    fc.assert(
      fc.property(texts, ([a, b]) => {
        let row = Array(b.length + 1).fill(0);
        for (const word of a) {
          const next = [0];
          for (const [index, other] of b.entries())
            next.push(word === other ? row[index] + 1 : Math.max(row[index + 1], next[index]));
          row = next;
        }
        expect(rouge.score(a.join(" "), b.join(" ")).rouge_l).toBeCloseTo((2 * row.at(-1)) / (a.length + b.length), 12);
      }),
    );
  });

  test("1 and 2 agree with crossing off each shared word and pair", () => {
    const text = fc.array(fc.constantFrom("a", "b", "ab", "1", "11"), { maxLength: 40, size: "max" });
    const pairsOf = (words: string[]) => words.slice(1).map((word, index) => `${words[index]} ${word}`);
    const fMeasure = (a: string[], b: string[]) => {
      const left = [...b];
      const shared = a.filter((item) => left.includes(item) && left.splice(left.indexOf(item), 1)).length;
      return expect.closeTo(shared && (2 * shared) / (a.length + b.length), 12);
    };
    fc.assert(
      fc.property(text, text, (a, b) => {
        expect(rouge.score(a.join(" "), b.join(" "))).toMatchObject({
          rouge_1: fMeasure(a, b),
          rouge_2: fMeasure(pairsOf(a), pairsOf(b)),
        });
      }),
    );
  });

  test("is the same while its memo of stems overflows, and afterwards", () => {
    const score = () => rouge.score("Fevers, fever; then coughing.", "cough then fever");
    const before = score();
    const many = Array.from({ length: 100_001 }, (_, index) => index.toString(36).padStart(3, "0")).join(" ");
    const length = 2 + 100_001;
    expect(rouge.score(`persistent fevers ${many}`, "persisting fever").rouge_2).toBeCloseTo(2 / length, 12);
    expect(score()).toEqual(before);
  });
});

describe("an interval", () => {
  const near = (...bounds: number[]) => bounds.map((bound) => expect.closeTo(bound, 4));

  test("is Wilson's for 0/1 values", () => {
    const values = [...Array(146).fill(1), ...Array(54).fill(0)];
    expect(scoreOf(values, 3, [0, 1])).toEqual({
      mean: 0.73,
      n: 200,
      missing: 3,
      ci95: near(0.66457, 0.78677),
      interval: "wilson",
    });
    expect(scoreOf([0, 0, 0, 0], 0, [0, 1]).ci95).toEqual([0, ...near(0.48989)]);
  });

  test("is Student's otherwise, cut to the range", () => {
    expect([1, 2, 9, 1000].map(tCritical95)).toEqual(near(12.7062, 4.30265, 2.26216, 1.96234));
    expect(scoreOf([2, 3, 4, 3], 0, [1, 5])).toMatchObject({ ci95: near(1.70077, 4.29923), interval: "student-t" });
    expect(scoreOf([1, 5], 0, [1, 5]).ci95).toEqual([1, 5]);
    expect(scoreOf([1, 1, 1], 0, [1, 5]).ci95).toEqual([1, 1]);
  });

  test("is null where there are too few values", () => {
    expect(scoreOf([0.5], 0, [0, 1])).toMatchObject({ mean: 0.5, ci95: null });
    expect(scoreOf([], 2, [0, 1])).toMatchObject({ mean: null, n: 0, missing: 2, ci95: null });
  });

  test("always holds the mean", () => {
    fc.assert(
      fc.property(
        fc.array(fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 1, noNaN: true })), { minLength: 2 }),
        (values) => {
          const { mean, ci95 } = scoreOf(values, 0, [0, 1]);
          expect(
            [0, ci95[0], mean, ci95[1], 1].every((value, index, all) => index === 0 || all[index - 1] <= value),
          ).toBe(true);
        },
      ),
    );
  });
});

test("each score is listed once, and belongs to the metric that describes it", () => {
  const names = METRICS.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  for (const metric of BUILT_IN_METRICS)
    for (const name of Object.keys({ ...metric.scores, ...metric.derived }))
      expect(builtInMetricOf(name), name).toBe(metric);
});

test("asking for a derived score runs the metrics that it is derived from", () => {
  expect(DERIVATIONS.length).toBeGreaterThan(0);
  for (const { metrics, from } of DERIVATIONS)
    for (const name of metrics)
      expect(
        builtInMetricsFor([name]).flatMap((metric) => metric.metrics),
        name,
      ).toEqual(expect.arrayContaining(from));
});
