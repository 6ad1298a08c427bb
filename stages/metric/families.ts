// The list of built-in metrics, and how to find the one that computes a score.
import { bertScore } from "./bert-score.ts";
import { billingCodes } from "./billing-codes.ts";
import { bleu } from "./bleu.ts";
import { BOOKKEEPING } from "./bookkeeping.ts";
import { chainOfThought } from "./chain-of-thought.ts";
import { choice } from "./choice.ts";
import { classification } from "./classification.ts";
import { ehrSql } from "./ehr-sql.ts";
import { extractiveness } from "./extractiveness.ts";
import { confidence, likelihood } from "./likelihood.ts";
import { match } from "./match.ts";
import { medcalc } from "./medcalc.ts";
import { medec } from "./medec.ts";
import type { Metric } from "./metric.ts";
import { rouge } from "./rouge.ts";
import { sct } from "./sct.ts";
import { toxicity } from "./toxicity.ts";
import { value } from "./value.ts";
import { wordF1 } from "./word-f1.ts";

/** Manifests list their nodes in this order, so add to it without reordering it. */
export const FAMILIES: readonly Metric[] = [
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
];

/** These come with `accuracy`, and have no value per instance. */
export const F1_METRICS: readonly string[] = Object.keys(classification.derived ?? {});

/** The k in a name like "exact_match@5", which scores the best of the first k completions. */
export const depthOf = (name: string): number | undefined => {
  const [, plain, depth] = /^(.+)@([1-9]\d{0,3})$/.exec(name) ?? [];
  return match.metrics.some((each) => each === plain) ? Number(depth) : undefined;
};

/** The built-in metric that gives the score with this name. */
export const familyOf = (name: string): Metric | undefined =>
  depthOf(name)
    ? match
    : FAMILIES.find(({ metrics, derived = {} }) => metrics.includes(name) || Object.hasOwn(derived, name));

/** The built-in metrics that must run to give these scores, in the order of their nodes. */
export const familiesFor = (names: readonly string[]): Metric[] => {
  const needed = names
    .flatMap((name) => familyOf(name) ?? [])
    .flatMap((metric) => [metric, ...(metric.requires ?? [])]);
  return FAMILIES.filter((metric) => needed.includes(metric));
};

/** Whether a score can be computed only if the data has correct answers. */
export const needsAnswer = (name: string): boolean => familiesFor([name]).some(({ kind }) => kind !== "call");
