// BERTScore at the bert-score library's defaults: every token weighs the same, and nothing is rescaled.
import { strip } from "../../base/python-text.ts";
import { meanOf } from "../../base/statistics/moments.ts";
import type { OpenScorer, Scorer } from "./family.ts";
import { highest } from "./reference.ts";
import { unbraced } from "./unbraced.ts";

/** Rounding can take a token's cosine with itself just past 1. */
const clampedMean = (cosines: readonly number[]): number => Math.min(1, Math.max(0, meanOf(cosines)));

const scoresOf = ([reply, correct]: [number[], number[]]): Record<string, number> => {
  const [precision, recall] =
    reply.length === 0 || correct.length === 0 ? [0, 0] : [clampedMean(reply), clampedMean(correct)];
  const f = precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall);
  return { "BERTScore-P": precision, "BERTScore-R": recall, "BERTScore-F": f };
};

export const bertScore: Scorer = {
  name: "bertscore",
  metrics: ["BERTScore-P", "BERTScore-R", "BERTScore-F"],
  range: [0, 1],
  needsEncoder: true,
  open: async (folder = ""): Promise<OpenScorer> => {
    const { match, release } = await (await import("../../models/local/encoder.ts")).loadEncoder(folder);
    return {
      score: async ({ reply, instance: { correct, also = [] } }): Promise<Record<string, number>> => {
        const scored = [];
        for (const reference of [correct ?? "", ...also])
          scored.push(scoresOf(await match(strip(unbraced(reply)), strip(unbraced(reference)))));
        return highest(scored);
      },
      close: release,
    };
  },
};
