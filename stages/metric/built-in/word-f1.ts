// F1 over the sets of words in a reply and its reference.
import { words } from "../../../base/python.ts";
import { defineMetric, type ReferenceMetric } from "../metric.ts";
import { normalised } from "./match.ts";

const wordSet = (text: string): Set<string> => new Set(words(normalised(text)));

export const wordF1: ReferenceMetric<"f1_score"> = defineMetric({
  kind: "reference",
  name: "f1",
  group: "overlap",
  direction: "higher",
  range: [0, 1],
  scores: {
    f1_score: "F1 between the reply's set of words and the answer's.",
  },
  score: (replyText, correctText) => {
    const [reply, correct] = [wordSet(replyText), wordSet(correctText)];
    const shared = [...reply].filter((word) => correct.has(word)).length;
    if (shared === 0) return { f1_score: 0 };
    // This follows NLTK's order of operations, so that the last digit is the same.
    return { f1_score: 1 / (0.5 / (shared / reply.size) + 0.5 / (shared / correct.size)) };
  },
});
