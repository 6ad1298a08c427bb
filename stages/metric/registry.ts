// The list of built-in metrics, and how to find the one that computes a score.

import { bertScore } from "./built-in/bert-score.ts";
import { billingCodes } from "./built-in/billing-codes.ts";
import { bleu } from "./built-in/bleu.ts";
import { BOOKKEEPING } from "./built-in/bookkeeping.ts";
import { chainOfThought } from "./built-in/chain-of-thought.ts";
import { choice } from "./built-in/choice.ts";
import { classF1 } from "./built-in/class-f1.ts";
import { classification } from "./built-in/classification.ts";
import { ehrSql } from "./built-in/ehr-sql.ts";
import { episode } from "./built-in/episode.ts";
import { extractiveness } from "./built-in/extractiveness.ts";
import { confidence, likelihood } from "./built-in/likelihood.ts";
import { match } from "./built-in/match.ts";
import { medcalc } from "./built-in/medcalc.ts";
import { medec } from "./built-in/medec.ts";
import { rouge } from "./built-in/rouge.ts";
import { sct } from "./built-in/sct.ts";
import { setF1, setMatch } from "./built-in/sets.ts";
import { toolCallMatch, toolCounts } from "./built-in/tool-calls.ts";
import { toxicity } from "./built-in/toxicity.ts";
import { value } from "./built-in/value.ts";
import { wordF1 } from "./built-in/word-f1.ts";
import type { Metric } from "./metric.ts";

/** Manifests list their nodes in this order, so add to it without reordering it. */
export const BUILT_IN_METRICS: readonly Metric[] = [
  choice,
  classification,
  value,
  match,
  rouge,
  wordF1,
  bleu,
  extractiveness,
  bertScore,
  medec,
  medcalc,
  billingCodes,
  ehrSql,
  sct,
  chainOfThought,
  likelihood,
  confidence,
  toxicity,
  ...BOOKKEEPING,
  setMatch,
  setF1,
  episode,
  toolCounts,
  toolCallMatch,
  classF1,
];

/** These come with `accuracy`, and have no value per instance. */
export const F1_METRICS: readonly string[] = Object.keys(classification.derived ?? {});

/** The k in a name like "exact_match@5", which scores the best of the first k completions. */
export const depthOf = (name: string): number | undefined => {
  const [, plain, depth] = /^(.+)@([1-9]\d{0,3})$/.exec(name) ?? [];
  return match.metrics.some((each) => each === plain) ? Number(depth) : undefined;
};

/** The built-in metric that gives the score with this name. */
export const builtInMetricOf = (name: string): Metric | undefined =>
  depthOf(name)
    ? match
    : BUILT_IN_METRICS.find(({ scores, derived = {} }) => Object.hasOwn(scores, name) || Object.hasOwn(derived, name));

/** The built-in metrics that must run to give these scores, in the order of their nodes. */
export const builtInMetricsFor = (names: readonly string[]): Metric[] => {
  const needed = names
    .flatMap((name) => builtInMetricOf(name) ?? [])
    .flatMap((metric) => [metric, ...(metric.requires ?? [])]);
  return BUILT_IN_METRICS.filter((metric) => needed.includes(metric));
};

/** Whether a score can be computed only if the data has correct answers. */
export const needsAnswer = (name: string): boolean => builtInMetricsFor([name]).some(({ kind }) => kind !== "call");
