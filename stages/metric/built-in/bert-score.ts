// BERTScore at the bert-score library's defaults: every token weighs the same, and nothing is rescaled.
import { strip } from "../../../base/python.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import { highest } from "../kinds/reference.ts";
import { defineMetric, type InstanceMetric, type OpenMetric } from "../metric.ts";
import { unbraced } from "./extractiveness.ts";

/** Rounding can take a token's cosine with itself just past 1. */
const clampedMean = (cosines: readonly number[]): number => Math.min(1, Math.max(0, meanOf(cosines)));

const scoresOf = ([reply, correct]: [number[], number[]]): Record<string, number> => {
  const [precision, recall] =
    reply.length === 0 || correct.length === 0 ? [0, 0] : [clampedMean(reply), clampedMean(correct)];
  const f = precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall);
  return { "BERTScore-P": precision, "BERTScore-R": recall, "BERTScore-F": f };
};

export const bertScore: InstanceMetric = defineMetric({
  kind: "instance",
  name: "bertscore",
  group: "similarity",
  direction: "higher",
  range: [0, 1],
  listedRange: [-1, 1],
  scores: {
    "BERTScore-P": "How near each of the reply's tokens is to one of the reference's, by DistilBERT's embeddings.",
    "BERTScore-R": "How near each of the reference's tokens is to one of the reply's.",
    "BERTScore-F": "The harmonic mean of BERTScore-P and BERTScore-R.",
  },
  needsEncoder: true,
  open: async (folder = ""): Promise<OpenMetric> => {
    const { match, release } = await (await import("../../../models/local/encoder.ts")).loadEncoder(folder);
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
});
