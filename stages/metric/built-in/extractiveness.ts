// How much of a reply is copied from the instance's input, and how much shorter it is.
import { sumOf } from "../../../base/statistics/moments.ts";
import { defineMetric, type InstanceMetric, type OpenMetric, UNBOUNDED } from "../metric.ts";

/** HELM's summarization metrics drop a brace from each end of every text. */
export const unbraced = (text: string): string => text.replace(/^\{|\}$/g, "");

/** The lengths of the runs of tokens that the reply takes from the input, found greedily from its start. */
const fragmentsOf = (reply: readonly string[], input: readonly string[]): number[] => {
  const places = new Map<string, number[]>(reply.map((token) => [token, []]));
  for (const [place, token] of input.entries()) places.get(token)?.push(place);
  const fragments: number[] = [];
  for (let start = 0; start < reply.length; ) {
    let [longest, searched] = [0, 0];
    for (const place of places.get(reply[start] ?? "") ?? []) {
      // As in the original, the search resumes after each match, and so can miss a longer one that overlaps it.
      if (place < searched) continue;
      let length = 1;
      while (start + length < reply.length && reply[start + length] === input[place + length]) length++;
      [longest, searched] = [Math.max(longest, length), place + length];
    }
    if (longest > 0) fragments.push(longest);
    start += Math.max(longest, 1);
  }
  return fragments;
};

export const extractiveness: InstanceMetric = defineMetric({
  kind: "instance",
  name: "extractiveness",
  group: "extraction",
  direction: "neither",
  range: [0, UNBOUNDED],
  scores: {
    summarization_coverage: {
      description: "The share of the reply's words that lie in passages copied from the input.",
      listedRange: [0, 1],
    },
    summarization_density: "The mean length of the copied passage that a word of the reply lies in.",
    summarization_compression: "The input's words for each word of the reply.",
  },
  open: async (): Promise<OpenMetric> => {
    const tokenize = (await import("../text/spacy-tokens.ts")).spacyTokenizer();
    const tokensOf = (text: string): string[] => tokenize(unbraced(text)).map((token) => token.toLowerCase());
    return {
      score: (scoring): Record<string, number> => {
        const [reply, input] = [tokensOf(scoring.reply), tokensOf(scoring.input)];
        const fragments = fragmentsOf(reply, input);
        const perToken = (total: number): number => (reply.length === 0 ? 0 : total / reply.length);
        return {
          summarization_coverage: perToken(sumOf(fragments)),
          summarization_density: perToken(fragments.reduce((sum, length) => sum + length ** 2, 0)),
          summarization_compression: perToken(input.length),
        };
      },
    };
  },
});
