// ROUGE-1, -2 and -L as F-measures over stemmed words, equal to the `rouge-score` package's.

import { defineMetric, type ReferenceMetric } from "./metric.ts";
import { sharedInOrder, sharedItems } from "./overlap.ts";
import { stem } from "./porter.ts";

const MOST_WORDS_KEPT = 100_000;

/** Each stem has a number, and each word that has been met has its stem's. */
const stemNumbers = new Map<string, number>();
const wordNumbers = new Map<string, number>();

const numberOf = (word: string): number => wordNumbers.get(word) ?? learned(word);

const learned = (slice: string): number => {
  // A copy, since a slice would keep the whole of its text in memory.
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
    // Only here, as the two texts must be numbered alike.
    if (wordNumbers.size > MOST_WORDS_KEPT) {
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
