// The probability that a model gave its own reply.
import type { Model } from "../../../models/model.ts";
import { type Call, type CallMetric, defineMetric, type Obstacle, UNBOUNDED } from "../metric.ts";
import { match } from "./match.ts";

type Token = readonly [text: string, logprob: number];

const CHAT = "{ logprobs: true }";

/**
 * The option that makes each protocol send log-probabilities. Titer never adds it on its own, because a changed request
 * is paid for again.
 */
const REQUESTS: Readonly<Partial<Record<Model["api"], string>>> = {
  "openai-chat": CHAT,
  "azure-openai": CHAT,
  "openai-responses": "{ include: [message.output_text.logprobs] }",
  gemini: "{ generationConfig: { responseLogprobs: true } }",
  vertex: "{ generationConfig: { responseLogprobs: true } }",
};

const obstacle = ({ name, api, extraBody }: Model): Obstacle | undefined => {
  if (api === "huggingface" || api === "openai-completions") return undefined;
  const request = REQUESTS[api];
  if (request === undefined) return { reason: `${name} (${api}) gives no log-probabilities.`, certain: true };
  if (/logprobs(?!":(false|null))/i.test(JSON.stringify(extraBody))) return undefined;
  const reason = `${name} is not asked for log-probabilities. Set "extra_body: ${request}" for it, which makes new calls.`;
  return { reason, certain: false };
};

/**
 * The tokens of the text that is scored. It is `undefined` if the server sent none, or if they cover the reasoning too.
 */
export const tokensOf = ({
  reply: { logprobs, reasoning, text },
  answer,
}: Pick<Call, "reply" | "answer">): readonly Token[] | undefined => {
  if (logprobs === undefined) return undefined;
  if (
    reasoning &&
    logprobs
      .map(([token]) => token)
      .join("")
      .trim() !== text.trim()
  )
    return undefined;
  if (answer === text) return logprobs;
  let end = 0;
  const kept = logprobs.filter(([token]) => {
    end += token.length;
    return end - token.length < answer.length;
  });
  return kept.length > 0 ? kept : undefined;
};

const logprobOf = (tokens: readonly Token[]): number => tokens.reduce((sum, [, logprob]) => sum + logprob, 0);

/** OpenAI spells a token that is part of a character as its bytes, like "bytes:\xe2\x80" or "\xe2\x80". */
const bytesIn = ([text]: Token): number =>
  /^(bytes:|(\\x[0-9a-f]{2})+$)/.test(text) ? text.split("\\x").length - 1 : Buffer.byteLength(text);

const whyMissing = "The server sent no log-probabilities for the answer, or none apart from its reasoning.";

export const likelihood: CallMetric = defineMetric({
  kind: "call",
  name: "likelihood",
  group: "likelihood",
  direction: "neither",
  range: [0, UNBOUNDED],
  scores: {
    logprob: {
      description: "The natural logarithm of the probability that the model gave its own reply.",
      direction: "higher",
      range: [-UNBOUNDED, 0],
    },
    num_perplexity_tokens: "The tokens that logprob covers.",
    num_bytes: "The UTF-8 bytes of those tokens.",
  },
  derived: {
    logprob_per_byte: {
      description: "The run's total logprob over its total num_bytes.",
      direction: "higher",
      range: [-UNBOUNDED, 0],
    },
    perplexity: {
      description: "e to the power of the run's negated logprob per token.",
      direction: "lower",
      range: [1, UNBOUNDED],
    },
    bits_per_byte: {
      description: "logprob_per_byte, negated and in base 2.",
      direction: "lower",
    },
  },
  measure: (call) => {
    const tokens = tokensOf(call);
    if (tokens === undefined) return {};
    const num_bytes = tokens.reduce((sum, token) => sum + bytesIn(token), 0);
    return { logprob: logprobOf(tokens), num_perplexity_tokens: tokens.length, num_bytes };
  },
  obstacle,
  whyMissing,
});

export const confidence: CallMetric = defineMetric({
  kind: "call",
  name: "confidence",
  group: "calibration",
  direction: "higher",
  range: [0, 1],
  scores: {
    max_prob: "The probability that the model gave its own reply: its confidence.",
  },
  derived: {
    selective_cov_acc_area: "exact_match over the k most confident replies, averaged over every k.",
    "selective_acc@10": "exact_match over the most confident tenth of the replies.",
    ece_1_bin: {
      description: "The gap between mean confidence and exact_match.",
      direction: "lower",
    },
    ece_10_bin: {
      description: "That gap within ten bins of equal size, averaged. It is noisy under about 300 instances.",
      direction: "lower",
    },
    platt_ece_1_bin: {
      description: "ece_1_bin once Platt scaling is fitted to the same replies.",
      direction: "lower",
    },
    platt_ece_10_bin: {
      description: "ece_10_bin once Platt scaling is fitted to the same replies.",
      direction: "lower",
    },
    platt_coef: {
      description: "The slope of a logistic regression of exact_match on the confidence's log-odds.",
      direction: "neither",
      range: [-UNBOUNDED, UNBOUNDED],
    },
    platt_intercept: {
      description: "That regression's intercept.",
      direction: "neither",
      range: [-UNBOUNDED, UNBOUNDED],
    },
  },
  // Calibration compares confidence with exact_match.
  requires: [match],
  measure: (call) => {
    const tokens = tokensOf(call);
    // A server's rounding can put a log-probability just above 0.
    return tokens ? { max_prob: Math.min(1, Math.exp(logprobOf(tokens))) } : {};
  },
  obstacle,
  whyMissing,
});
