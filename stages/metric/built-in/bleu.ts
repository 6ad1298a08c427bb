// BLEU as HELM weights it: the precision of one length of n-gram alone, with the penalty for a short reply.

import { defineMetric, type ReferenceMetric } from "../metric.ts";
import { nltkTokens } from "../text/nltk-tokens.ts";
import { sharedItems } from "../text/overlap.ts";

const gramsOf = (tokens: readonly string[], length: number): string[] =>
  tokens.slice(length - 1).map((_, start) => tokens.slice(start, start + length).join(" "));

const bleuOf = (reply: readonly string[], correct: readonly string[], length: number): number => {
  const grams = gramsOf(reply, length);
  const shared = sharedItems(gramsOf(correct, length), grams);
  if (shared === 0) return 0;
  return Math.min(1, Math.exp(1 - correct.length / reply.length)) * (shared / grams.length);
};

export const bleu: ReferenceMetric<"bleu_1" | "bleu_4"> = defineMetric({
  kind: "reference",
  name: "bleu",
  group: "overlap",
  direction: "higher",
  range: [0, 1],
  scores: {
    bleu_1: "The share of the reply's words that the reference has, with a penalty for brevity.",
    bleu_4: "The same for runs of four words alone, which is not the usual BLEU-4.",
  },
  score: (replyText, correctText) => {
    const [reply, correct] = [nltkTokens(replyText), nltkTokens(correctText)];
    return { bleu_1: bleuOf(reply, correct, 1), bleu_4: bleuOf(reply, correct, 4) };
  },
});
