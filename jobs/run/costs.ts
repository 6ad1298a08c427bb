// What a run's calls used and cost, and what those still to make would.

import * as Effect from "effect/Effect";
import { getOrCreate } from "../../base/collections.ts";
import { usesBatches } from "../../models/batch/apis.ts";
import type { Model, Price } from "../../models/model.ts";
import { costOf, inBatch, priceOf } from "../../models/money/prices.ts";
import type { Tally } from "../../models/money/tally.ts";
import { transportOf } from "../../models/transport.ts";
import type { Estimate, Usage } from "../../report/types.ts";
import type { Walked } from "../../stages/graph.ts";

/** A guess at a reply's length, until the model has given one. */
const USUAL_OUTPUT_TOKENS = 256;
const USUAL_REASONING_TOKENS = 1000;

interface ModelUsage {
  readonly model: Model;
  readonly price: Price | undefined;
  recorded: number;
  input: number;
  output: number;
  cacheWrite: number;
}

/** All the replies that the run used, by model. A model that takes several roles is counted as one. */
const usageByModel = ({ replies, verdicts }: Walked, batch: boolean): Effect.Effect<ModelUsage[]> =>
  Effect.gen(function* () {
    const models = new Map<string, ModelUsage>();
    for (const { model, node } of [replies, ...verdicts]) {
      const listed = yield* priceOf(model);
      const price = listed && usesBatches(model, batch) ? inBatch(listed) : listed;
      const used = getOrCreate(models, model.name, () => ({
        model,
        price,
        recorded: 0,
        input: 0,
        output: 0,
        cacheWrite: 0,
      }));
      used.recorded += node.facts.replies.recorded;
      used.input += node.facts.replies.tokens.input;
      used.output += node.facts.replies.tokens.output;
      used.cacheWrite += node.facts.replies.tokens.cache_write ?? 0;
    }
    return [...models.values()];
  });

export const usageOf = (run: Walked, tally: Tally, batch: boolean): Effect.Effect<Usage[]> =>
  Effect.map(usageByModel(run, batch), (models) =>
    models.map(({ model, price, input, output, cacheWrite }) => {
      const made = tally.made.get(model.name) ?? { calls: 0, input: 0, output: 0, cache_write: 0, dollars: 0 };
      const reused = {
        input: Math.max(0, input - made.input),
        output: Math.max(0, output - made.output),
        cache_write: Math.max(0, cacheWrite - made.cache_write),
      };
      return {
        model: model.name,
        calls: made.calls,
        input_tokens: made.input,
        output_tokens: made.output,
        spent: price ? made.dollars : null,
        saved: price ? costOf(reused, price) : null,
      };
    }),
  );

export const estimateOf = (run: Walked, tally: Tally, batch: boolean): Effect.Effect<Estimate[]> =>
  Effect.map(usageByModel(run, batch), (models) => {
    const lengthsOf = (used: ModelUsage | undefined): { usual: number; most: number } => {
      const needed = used && tally.needed.get(used.model.name);
      if (!used || !needed) return { usual: 0, most: 0 };
      const guess = USUAL_OUTPUT_TOKENS + (used.model.reasoning ? USUAL_REASONING_TOKENS : 0);
      const most = needed.mostOutput / needed.calls;
      // A built-in model has no limit of its own to go by.
      if (!transportOf(used.model).isLanguageModel) return { usual: USUAL_OUTPUT_TOKENS, most: USUAL_OUTPUT_TOKENS };
      return { usual: Math.min(most, used.recorded > 0 ? used.output / used.recorded : guess), most };
    };
    // A judge's prompt quotes the reply of the model under test, which comes first.
    const quoted = lengthsOf(models[0]);
    return models.flatMap((used) => {
      const { model, price } = used;
      const needed = tally.needed.get(model.name);
      if (needed === undefined) return [];
      const { calls, input, quoting, mostOutput } = needed;
      const usual = {
        input: Math.round(input + quoting * quoted.usual),
        output: Math.round(calls * lengthsOf(used).usual),
      };
      const longest = { input: input + quoting * quoted.most, output: mostOutput };
      const [cost, cost_at_limit] = [price ? costOf(usual, price) : null, price ? costOf(longest, price) : null];
      return [
        { model: model.name, calls, input_tokens: usual.input, output_tokens: usual.output, cost, cost_at_limit },
      ];
    });
  });
