// What a run's calls used and cost, and what those still to make would.

import * as Effect from "effect/Effect";
import { getOrCreate } from "../../base/collections.ts";
import { sumOf } from "../../base/statistics/moments.ts";
import { within } from "../../base/user-file.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { citedParticipants } from "../../manifests/cited.ts";
import type { CitedModel } from "../../manifests/manifest.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import { usesBatches } from "../../models/batch/apis.ts";
import type { Model, Price } from "../../models/model.ts";
import { costOf, inBatch, priceOf } from "../../models/money/prices.ts";
import type { Needed, Tally } from "../../models/money/tally.ts";
import { transportOf } from "../../models/transport.ts";
import type { Plan } from "../../project/plan.ts";
import type { Estimate, RunResult, Usage } from "../../report/types.ts";
import { calledIn } from "../../stages/calls.ts";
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
const usageByModel = (walked: Walked, batch: boolean): Effect.Effect<ModelUsage[]> =>
  Effect.gen(function* () {
    const models = new Map<string, ModelUsage>();
    for (const { model, node } of calledIn(walked)) {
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

/** The mean number of tokens in a reply, by the model's name. */
export type ReplyLengths = ReadonlyMap<string, number>;

/** A model with no reply is left out. One that takes several roles is counted as one, as in `usageByModel`. */
export const replyLengthsOf = (roles: readonly Pick<CitedModel, "name" | "outcomes" | "tokens">[]): ReplyLengths =>
  new Map(
    roles.flatMap(({ name }) => {
      const own = roles.filter((role) => role.name === name);
      const replies = sumOf(own.flatMap(({ outcomes: { too_long, ...replied } }) => Object.values(replied)));
      return replies > 0 ? [[name, sumOf(own.map(({ tokens }) => tokens.output)) / replies] as const] : [];
    }),
  );

/**
 * How long each participant's replies were in the suite's earlier results on the same benchmark. The run's own latest
 * result is preferred, and then the latest of any other variant or sample size.
 */
export const earlierReplyLengths = (
  { folder, log }: Plan["suite"],
  { name, benchmark, model }: Pick<RunResult, "name" | "benchmark" | "model">,
  tally: Tally,
): Effect.Effect<ReplyLengths> =>
  Effect.gen(function* () {
    const lengths = new Map<string, number>();
    const newestFirst = log.filter((line) => line.benchmark === benchmark).reverse();
    for (const line of newestFirst.sort((a, b) => Number(b.name === name) - Number(a.name === name))) {
      if ([...tally.needed.keys()].every((needed) => lengths.has(needed))) break;
      // An estimate can do without a manifest that is lost.
      const cited = yield* Effect.match(readManifest(within(folder, manifestName(line.manifest))), {
        onSuccess: ({ manifest }) => citedParticipants<CitedModel>(manifest),
        onFailure: () => [],
      });
      // A model's verdicts say nothing about the length of its answers, nor the other way round.
      const inSameRole = cited.filter((each) => (each.role === "model") === (each.model.name === model));
      for (const [called, length] of replyLengthsOf(inSameRole.map((each) => each.model)))
        if (!lengths.has(called)) lengths.set(called, length);
    }
    return lengths;
  });

/** A reply's length is taken from the model's replies in this run, or else from `earlier`, or else it is guessed. */
export const estimateOf = (
  run: Walked,
  tally: Tally,
  batch: boolean,
  earlier: ReplyLengths = new Map(),
): Effect.Effect<Estimate[]> =>
  Effect.map(usageByModel(run, batch), (models) => {
    const lengthsOf = (used: ModelUsage | undefined): { usual: number; most: number } => {
      const needed = used && tally.needed.get(used.model.name)?.atMost;
      if (!used || !needed) return { usual: 0, most: 0 };
      const guess =
        earlier.get(used.model.name) ?? USUAL_OUTPUT_TOKENS + (used.model.reasoning ? USUAL_REASONING_TOKENS : 0);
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
      const usualFor = ({ calls, input, quoting }: Needed): NonNullable<Estimate["at_most"]> => {
        const usual = {
          input: Math.round(input + quoting * quoted.usual),
          output: Math.round(calls * lengthsOf(used).usual),
        };
        return {
          calls,
          input_tokens: usual.input,
          output_tokens: usual.output,
          cost: price ? costOf(usual, price) : null,
        };
      };
      const { atMost } = needed;
      const longest = { input: atMost.input + atMost.quoting * quoted.most, output: atMost.mostOutput };
      return {
        model: model.name,
        ...usualFor(needed),
        cost_at_limit: price ? costOf(longest, price) : null,
        ...((atMost.calls > needed.calls || atMost.quoting > needed.quoting) && { at_most: usualFor(atMost) }),
      };
    });
  });
