// What a model charges: its declared price, or else the list price that ships with this release.
import * as Effect from "effect/Effect";
import type { Model, Price } from "../model.ts";
import { transportOf } from "../transport.ts";
import type { Tokens } from "./tokens.ts";

export const FREE: Price = { input: 0, output: 0 };

/** OpenAI and Anthropic both charge half for a batch. */
export const inBatch = ({ input, output }: Price): Price => ({ input: input / 2, output: output / 2 });

/** OpenAI, Anthropic and Bedrock all charge a quarter more for input that they write to their prompt cache. */
const CACHE_WRITE_SURCHARGE = 0.25;

export const costOf = ({ input, output, cache_write = 0 }: Tokens, price: Price): number =>
  ((input + cache_write * CACHE_WRITE_SURCHARGE) * price.input + output * price.output) / 1e6;

/**
 * A list price is found by pricing this many tokens. They are few enough to stay in the lowest tier of a price that
 * rises with the prompt's length.
 */
const SAMPLE_TOKENS = 1000;

const listPrice = async (wireName: string, providerId: string): Promise<Price | undefined> => {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const found = calcPrice({ input_tokens: SAMPLE_TOKENS, output_tokens: SAMPLE_TOKENS }, wireName, { providerId });
  const perMillion = (price: number): number => (price * 1e6) / SAMPLE_TOKENS;
  return found?.total_price
    ? { input: perMillion(found.input_price), output: perMillion(found.output_price) }
    : undefined;
};

/** Gives `undefined` if the price is not known. An unknown price is never treated as free. */
export const priceOf = (model: Model): Effect.Effect<Price | undefined> => {
  const { price, provider, wireName } = model;
  if (price || transportOf(model).isLocal) return Effect.succeed(price ?? FREE);
  return provider === undefined ? Effect.succeed(undefined) : Effect.promise(() => listPrice(wireName, provider));
};
