// The caveats about a result's metrics: why one has no value, and what a reader should know about one that has.

import { getOrCreate } from "../base/collections.ts";
import { counted, listed } from "../base/wording.ts";
import { inRole } from "../models/participant.ts";
import { PROBABILITY_MEASURES } from "../stages/classes.ts";
import type { AttachedValues } from "../stages/metric/attached-nodes.ts";
import { whyUnavailable } from "../stages/metric/listing.ts";
import type { MetricNodes } from "../stages/metric/nodes.ts";
import { builtInMetricOf, depthOf } from "../stages/metric/registry.ts";
import { SUMMAC_MODEL } from "../stages/metric/summac.ts";
import type { RunSpec } from "../stages/run-spec.ts";
import { DERIVATIONS } from "../stages/summarize/derivations.ts";
import type { Scores } from "../stages/summarize/scoreboard.ts";

/** Explains why a derived score is undefined even though the values that it is derived from are there. */
const undefinedFor = (metric: string, scores: Scores): string | undefined => {
  const [source] = DERIVATIONS.find(({ metrics }) => metrics.includes(metric))?.from ?? [];
  if (source === undefined || scores[metric]?.n !== 0 || scores[source]?.n === 0) return undefined;
  if (source === "logprob") return "The replies have no bytes, or are too improbable for a number to hold.";
  return scores.ece_1_bin?.n === 0
    ? "The server gave every reply a probability of 1, which is no measure of confidence."
    : "No line fits best, as the right and the wrong replies don't overlap in confidence, or there is only one kind.";
};

const reasonFor = (metric: string, { model, participants, edition }: RunSpec, scores: Scores): string => {
  if (PROBABILITY_MEASURES.includes(metric))
    return 'No reply states a probability or has log-probabilities. Ask for a line like "Probability: 0.8" in the prompt.';
  const builtIn = builtInMetricOf(metric);
  const ownReason =
    builtIn?.kind === "call"
      ? (builtIn.obstacle?.(model, inRole(participants, "moderator")[0]?.model)?.reason ?? builtIn.whyMissing)
      : undefined;
  return undefinedFor(metric, scores) ?? ownReason ?? whyUnavailable(metric, edition) ?? "It doesn't apply to them.";
};

const aboutGaps = (spec: RunSpec, scores: Scores): string[] => {
  const bySentence = new Map<string, string[]>();
  for (const [metric, { unavailable }] of Object.entries(scores)) {
    if (unavailable === undefined) continue;
    const ending = `for ${counted(unavailable, "instance")}. ${reasonFor(metric, spec, scores)}`;
    getOrCreate(bySentence, ending, () => []).push(metric);
  }
  return [...bySentence].map(([ending, metrics]) => `There is no value of ${listed(metrics, 12)} ${ending}`);
};

export const metricCaveats = (spec: RunSpec, scores: Scores): string[] => {
  const { sampling } = spec.benchmark;
  const valued = Object.keys(scores).filter((metric) => scores[metric]?.n !== 0);
  return [
    ...aboutGaps(spec, scores),
    ...(spec.summac && spec.summac.model !== SUMMAC_MODEL
      ? [`summac is from ${spec.summac.model}, so it doesn't compare with HELM's, which is from ${SUMMAC_MODEL}.`]
      : []),
    ...valued.flatMap((metric) => {
      const [builtIn, depth = 0] = [builtInMetricOf(metric), depthOf(metric)];
      if (depth > sampling.completions)
        return `The @${depth} scores are the best of only ${counted(sampling.completions, "completion")}, which is all that the benchmark asks for.`;
      return (builtIn?.kind === "call" && builtIn.caveat) || [];
    }),
  ];
};

/** A few replies whose probability contradicts their label are noise. More than this share suggest a misreading. */
const MANY_CONTRADICTIONS = 0.1;

export const classCaveats = ({ classified }: MetricNodes): (string | false)[] => {
  if (classified === undefined) return [];
  const { replies, unread, withProbability, contradicting } = classified.node.facts;
  const hasProbabilities = classified.metrics.includes("auroc") && withProbability > 0;
  const count = (number: number): string => counted(number, "reply", "replies");
  return [
    unread > 0 &&
      `No label was read in ${count(unread)}. The clinical measures count each as a false negative or a false positive.`,
    hasProbabilities &&
      withProbability < replies &&
      `No probability was read in ${count(replies - withProbability)}. ${listed(PROBABILITY_MEASURES)} give each the worst possible value.`,
    hasProbabilities &&
      contradicting > MANY_CONTRADICTIONS * withProbability &&
      `In ${count(contradicting)}, the probability of ${classified.classes.positive} was read as over 0.5, but the label is another. If the number is the model's confidence in its own answer, have the prompt call it "confidence".`,
  ];
};

export const attachedCaveats = (attached: readonly AttachedValues[], scores: Scores): string[] =>
  attached.flatMap(({ node: { facts }, metrics: [metric] }) => {
    const missing = scores[metric]?.missing ?? 0;
    const others =
      facts.unused > 0 ? ` Its file has ${counted(facts.unused, "score")} for other replies of this model.` : "";
    return missing > 0 ? [`${metric} has no score for the reply to ${counted(missing, "instance")}.${others}`] : [];
  });
