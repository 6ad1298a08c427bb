// ROUGE-1, -2 and -L as F-measures over stemmed words, equal to the `rouge-score` package's.

import { defineMetric, type ReferenceMetric } from "../metric.ts";
import { sharedInOrder, sharedItems } from "../text/overlap.ts";
import { stem } from "../text/porter.ts";

const MAX_CACHED_WORDS = 100_000;

/**
 * Stems are compared as numbers, which is faster. These map each stem, and each word seen so far, to the stem's number.
 */
const stemNumbers = new Map<string, number>();
const wordNumbers = new Map<string, number>();

const numberOf = (word: string): number => wordNumbers.get(word) ?? numberNewWord(word);

const numberNewWord = (slice: string): number => {
  // The word is copied, because V8 would keep the whole text in memory for as long as a slice of it is in the map.
  const word = [...slice].join("");
  const root = word.length <= 3 ? word : stem(word);
  const number = stemNumbers.get(root) ?? stemNumbers.size;
  stemNumbers.set(root, number);
  wordNumbers.set(word, number);
  return number;
};

const tokensOf = (text: string): number[] => (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map(numberOf);

const pairsOf = (tokens: readonly number[]): number[] =>
  tokens.slice(1).map((token, index) => (tokens[index] ?? 0) * stemNumbers.size + token);

const fMeasure = (shared: number, replyLength: number, correctLength: number): number => {
  if (shared === 0) return 0;
  const [precision, recall] = [shared / replyLength, shared / correctLength];
  return (2 * precision * recall) / (precision + recall);
};

export const rouge: ReferenceMetric<"rouge_1" | "rouge_2" | "rouge_l"> = defineMetric({
  kind: "reference",
  name: "rouge",
  group: "overlap",
  direction: "higher",
  range: [0, 1],
  scores: {
    rouge_1: "The F-measure of stemmed words shared with the reference.",
    rouge_2: "The F-measure of stemmed word pairs shared with the reference.",
    rouge_l: "The F-measure of the longest subsequence shared with the reference.",
  },
  score: (replyText, correctText) => {
    // The maps are cleared only between comparisons, because both texts must use the same numbers.
    if (wordNumbers.size > MAX_CACHED_WORDS) {
      wordNumbers.clear();
      stemNumbers.clear();
    }
    const [reply, correct] = [tokensOf(replyText), tokensOf(correctText)];
    return {
      rouge_1: fMeasure(sharedItems(correct, reply), reply.length, correct.length),
      rouge_2: fMeasure(sharedItems(pairsOf(correct), pairsOf(reply)), reply.length - 1, correct.length - 1),
      rouge_l: fMeasure(sharedInOrder(correct, reply, stemNumbers.size), reply.length, correct.length),
    };
  },
});
