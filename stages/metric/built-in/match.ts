// Exact match, with its quasi and prefix forms.
import { strip, words } from "../../../base/python.ts";
import { defineMetric, type ReferenceMetric } from "../metric.ts";

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
// This imitates Python's word boundary, which knows every script's letters and digits. JavaScript's \b knows only
// ASCII.
const ARTICLE = /(?<![\p{L}\p{N}])(?:an?|the)(?![\p{L}\p{N}])/gu;

export const normalised = (text: string): string =>
  words(text.toLowerCase().replace(ASCII_PUNCTUATION, "").replace(ARTICLE, " ")).join(" ");

type MatchName = "exact_match" | "quasi_exact_match" | "prefix_exact_match" | "quasi_prefix_exact_match";

export const match: ReferenceMetric<MatchName> = defineMetric({
  kind: "reference",
  name: "match",
  group: "match",
  direction: "higher",
  range: [0, 1],
  scores: {
    exact_match: "The reply equals the answer, apart from white space at its ends.",
    quasi_exact_match: "The reply equals the answer, ignoring case, punctuation and articles.",
    prefix_exact_match: "The reply starts with the answer.",
    quasi_prefix_exact_match: "The reply starts with the answer, ignoring case, punctuation and articles.",
  },
  // Any k can be asked for. These are listed because HELM's schema names them.
  derived: {
    "exact_match@5": "The best exact_match among the first five completions.",
    "quasi_exact_match@5": "The best quasi_exact_match among the first five completions.",
    "prefix_exact_match@5": "The best prefix_exact_match among the first five completions.",
    "quasi_prefix_exact_match@5": "The best quasi_prefix_exact_match among the first five completions.",
  },
  score: (reply, correct) => {
    const point = (earned: boolean): number => Number(earned && reply !== "");
    const [looseReply, looseCorrect] = [normalised(reply), normalised(correct)];
    return {
      exact_match: point(reply === strip(correct)),
      quasi_exact_match: point(looseReply === looseCorrect),
      prefix_exact_match: point(reply.startsWith(strip(correct))),
      quasi_prefix_exact_match: point(looseReply.startsWith(looseCorrect)),
    };
  },
});
