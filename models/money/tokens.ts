// How many tokens a request uses. Not all providers publish their tokenizers, so before a call there are only estimates
// and upper bounds.
import type { Attachment, Question } from "../protocol.ts";
import type { Reply } from "../reply.ts";
import type { Request } from "../request.ts";
import { plainTextOf } from "../wire/writing.ts";

export type Tokens = {
  readonly input: number;
  readonly output: number;
  /** The part of the input that was written to the provider's prompt cache, if any was. */
  readonly cache_write?: number;
};

const BYTES_PER_TOKEN = 4;
/** The tokens that a chat template adds around a prompt. */
const FRAMING_TOKENS = 8;
/** The limit that is assumed for a request whose own limit was removed with `extra_body`. */
const UNLIMITED_TOKENS = 32_768;
const LIMIT = /^(max_(completion_|output_)?tokens|\w+\.max(Output)?Tokens)$/;
const COMPLETIONS = /^(n|\w+\.candidateCount)$/;

// Providers count the pixels and seconds in an attachment, which can only be guessed from its size.
const LIKELY_PER_IMAGE = 1_500;
/** Servers shrink a large image, so no file costs more. */
const MOST_PER_IMAGE = 16_384;
/** GPT-4o mini counts 2,833 tokens for an image, and 5,667 more for each of up to eight tiles. */
const MOST_PER_IMAGE_FOR_4O_MINI = 48_169;

/**
 * All of these are per second. The tokens are Gemini's rates, and the bytes are those of a usual file and of a heavily
 * compressed one.
 */
const WAV = { tokens: 32, usualBytes: 32_000, fewestBytes: 4_000 };
const COMPRESSED_AUDIO = { tokens: 32, usualBytes: 16_000, fewestBytes: 750 };
const VIDEO = { tokens: 300, usualBytes: 125_000, fewestBytes: 4_000 };

const byDuration = ({ type, data }: Attachment, rate: "usualBytes" | "fewestBytes"): number => {
  const stream = type.startsWith("video/") ? VIDEO : type === "audio/wav" ? WAV : COMPRESSED_AUDIO;
  return Math.ceil(Buffer.byteLength(data, "base64") / stream[rate]) * stream.tokens;
};

const isImage = ({ type }: Attachment): boolean => type.startsWith("image/");

const likelyTokensIn = (file: Attachment): number =>
  isImage(file) ? LIKELY_PER_IMAGE : byDuration(file, "usualBytes");

/** Some servers pad a short clip, or take a fixed number of frames from it, so a clip's bound includes an image's. */
const mostTokensIn = (file: Attachment, model: string): number => {
  if (!isImage(file)) return MOST_PER_IMAGE + byDuration(file, "fewestBytes");
  return model.includes("4o-mini") ? MOST_PER_IMAGE_FOR_4O_MINI : MOST_PER_IMAGE;
};

const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

const overMedia = ({ media = [] }: Question, count: (file: Attachment) => number): number =>
  media.reduce((sum, file) => sum + count(file), 0);

const toolTokensIn = ({ tools, rounds }: Question): number => (tools ? tokensIn(JSON.stringify([tools, rounds])) : 0);

export const likelyInput = ({ question }: Request): number =>
  tokensIn(plainTextOf(question)) + toolTokensIn(question) + FRAMING_TOKENS + overMedia(question, likelyTokensIn);

/**
 * An upper bound, which holds because no token is shorter than a byte. An attachment is not read as text, so its own
 * bound is counted in place of its bytes.
 */
export const mostTokens = ({ body, parameters, question }: Request): Tokens => {
  const largest = (names: RegExp): number =>
    Math.max(0, ...Object.entries(parameters).map(([name, json]) => (names.test(name) && Number(json)) || 0));
  const input =
    Buffer.byteLength(body) +
    overMedia(question, (file) => mostTokensIn(file, parameters.model ?? "") - file.data.length);
  return { input, output: (largest(LIMIT) || UNLIMITED_TOKENS) * (largest(COMPLETIONS) || 1) };
};

/** The tokens that the server reported, or else an estimate. A prompt that was rejected as too long uses none. */
export const tokensUsed = ({ outcome, usage, text, reasoning = "" }: Reply, estimatedInput: number): Tokens =>
  outcome === "too_long"
    ? { input: 0, output: 0 }
    : {
        input: usage.input ?? estimatedInput,
        output: usage.output ?? tokensIn(reasoning + text),
        ...(usage.cache_write !== undefined && { cache_write: usage.cache_write }),
      };
