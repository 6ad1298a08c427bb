// Reads the token counts in a response. They come in many shapes, and a fault in them never costs the answer.
import { isObject } from "../../base/json.ts";
import type { Reply } from "../reply.ts";

/** A count is `undefined` if the server gave none, and NaN if it gave something that is not a count. */
export interface ReportedUsage {
  readonly input: number | undefined;
  /** It includes reasoning. */
  readonly output: number | undefined;
  /** The part of the input that was written to the provider's prompt cache. */
  readonly cacheWrite?: number | undefined;
}

/** No model reads or writes this many tokens in one call. */
const IMPOSSIBLY_MANY = 50_000_000;

const countAt = (usage: unknown, path: string): number | undefined => {
  if (!isObject(usage)) return undefined;
  const dot = path.indexOf(".");
  if (dot !== -1) return countAt(usage[path.slice(0, dot)], path.slice(dot + 1));
  const value = usage[path];
  if (value === undefined || value === null) return undefined;
  const count = typeof value === "number" || typeof value === "string" ? Number(value) : Number.NaN;
  return count >= 0 && count < IMPOSSIBLY_MANY ? Math.round(count) : Number.NaN;
};

/** The sum of the counts at these paths, such as "details.cached", or `undefined` if there is none. */
export const countIn = (usage: unknown, ...paths: readonly string[]): number | undefined => {
  let sum: number | undefined;
  for (const path of paths) {
    const count = countAt(usage, path);
    if (count !== undefined) sum = (sum ?? 0) + count;
  }
  return sum;
};

/** Usage in OpenAI's shape. Its APIs differ only in what they call the input and the output. */
export const openaiUsage = (usage: unknown, inputName: string, outputName: string): ReportedUsage => {
  const [input, written] = [countIn(usage, inputName), countIn(usage, outputName)];
  const reasoning = countIn(usage, `${outputName}_details.reasoning_tokens`) || countIn(usage, "reasoning_tokens") || 0;
  // OpenAI counts reasoning as output. xAI and Google leave it out but charge for it, and it then shows in the total.
  const beyondInput = input ? (countIn(usage, "total_tokens") || 0) - input : 0;
  const output = written !== undefined && reasoning > written ? written + reasoning : written;
  return {
    input,
    output: beyondInput > (output ?? 0) ? beyondInput : output,
    cacheWrite:
      countIn(usage, `${inputName}_details.cache_write_tokens`) ?? countIn(usage, "cache_creation_input_tokens"),
  };
};

/** A token of ordinary text has about four bytes. No long text comes near this mean, apart from its whitespace. */
const MOST_BYTES_PER_TOKEN = 50;
/** A shorter text could be a few very long tokens, such as rows of dashes. */
const LONG_TEXT_BYTES = 1_000;

const fewestTokensIn = (text: string): number => {
  const bytes = Buffer.byteLength(text.replace(/\s+/g, ""));
  return bytes < LONG_TEXT_BYTES ? Math.min(text.length, 1) : bytes / MOST_BYTES_PER_TOKEN;
};

/**
 * Leaves out a count that can't be true, so that an estimate is used in its place. A model that has `written` some
 * text has read at least one token, and has used enough of them to hold that text.
 */
export const plausibleUsage = ({ input, output, cacheWrite }: ReportedUsage, written: string): Reply["usage"] => {
  const isTooFew = output !== undefined && output < fewestTokensIn(written);
  // A server that doesn't count may give one placeholder, such as 1, for both the input and the output.
  const isImplausible = (count: number | undefined): boolean =>
    Number.isNaN(count) || (written !== "" && count === 0) || (isTooFew && count === output);
  const believed = (count: number | undefined): number | null => (isImplausible(count) ? null : (count ?? null));
  return {
    input: believed(input),
    output: believed(output),
    ...(cacheWrite && input ? { cache_write: Math.min(cacheWrite, input) } : {}),
    ...([input, output].some(isImplausible) && { implausible: true }),
  };
};
