// The one way to reach a model. A request is sent only if the ledger has no reply to it and nobody else is sending it.
// The reply is recorded before it is used.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { keyedLock } from "../base/concurrency.ts";
import type { Environment } from "../base/http/client.ts";
import { Warnings } from "../base/warnings.ts";
import type { RequestKey } from "../cache/digest.ts";
import { Ledger, type LedgerError, type Owner } from "../cache/ledger.ts";
import type { ReplyEntry } from "../cache/ledger-entry.ts";
import type { Store } from "../cache/store.ts";
import { type Batches, openBatches } from "./batch/batches.ts";
import type { Foreseen, ModelCaller } from "./caller.ts";
import { openClients } from "./clients.ts";
import { directCalls } from "./direct-call.ts";
import type { Model, Price } from "./model.ts";
import { Budget, type OnCommit } from "./money/budget.ts";
import { FREE, priceOf } from "./money/prices.ts";
import type { Tally } from "./money/tally.ts";
import { findReply, firstUsable, isFromAnotherServer, type Recorded, withToolUse } from "./recorded-reply.ts";
import { openRecorder } from "./recorder.ts";
import type { Reply } from "./reply.ts";
import { asSent, type Request } from "./request.ts";
import { transportOf } from "./transport.ts";
import { AnswerWatch } from "./unanswered.ts";

export interface GatewayOptions {
  /** Counts the calls that are needed, and makes none. */
  readonly dryRun: boolean;
  /** Sends nothing. Models in this process still answer. */
  readonly offline: boolean;
  /** The most calls in flight to each server. */
  readonly concurrency: number;
  readonly retryFailed: boolean;
  readonly batch: boolean;
  readonly maxCost?: number | undefined;
  /** Shards divide the spending limit and each model's declared limits among them. */
  readonly shard?: { readonly count: number } | undefined;
  /** Reads recorded replies and makes no call, even to a model in this process. Other processes have made the calls. */
  readonly onlyRecalls?: boolean | undefined;
  /**
   * When the command began, if it runs as several processes. Replies recorded since then count as its own, so
   * `retryFailed` doesn't ask for them again.
   */
  readonly since?: number | undefined;
  readonly onCommit?: OnCommit | undefined;
  readonly env: Environment;
}

type CallerFor = (model: Model, owner: Owner, tally: Tally) => ModelCaller;

export class Gateway extends Context.Tag("Gateway")<Gateway, { readonly callerFor: CallerFor }>() {}

/** The budget and the batches. Commands use them, and stages never see them. */
export class Spending extends Context.Tag("Spending")<
  Spending,
  { readonly budget: Budget; readonly batches: Batches }
>() {}

/**
 * Says why a request is sent although the ledger has something that the user may expect to be reused. `entry` is one
 * under the request's key that the model may not use.
 */
const whyAskedAgain = (
  ledger: Ledger["Type"],
  model: Model,
  request: Request,
  entry: ReplyEntry | undefined,
): Effect.Effect<string | undefined, LedgerError> =>
  Effect.gen(function* () {
    const { name, writtenRevision } = model;
    if (entry && isFromAnotherServer(entry, model))
      return `${name}: imported replies to the same requests are not used, because a loopback address names another server on each machine. They answer only for the model's name in the bundle.`;
    if (entry) return `${name}: some recorded responses were failures and not replies, so they are asked for again.`;
    if (writtenRevision !== undefined && (yield* ledger.find(request.keyAt({ revision: writtenRevision }))))
      return `${name}: replies that were recorded under the literal revision "${writtenRevision}" may be another build's, so they are asked for again. To keep them, write "$$" for each "$" in its "revision".`;
    return undefined;
  });

export const newGateway = (options: GatewayOptions): Layer.Layer<Gateway | Spending, never, Store | Warnings> =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const { dryRun, offline, concurrency, retryFailed, maxCost, onlyRecalls, since } = options;
      const shards = options.shard?.count ?? 1;
      const [ledger, warnings] = yield* Effect.all([Ledger, Warnings]);
      const recorder = yield* openRecorder(new Budget(maxCost && maxCost / shards, options.onCommit));
      const clientOf = yield* openClients(options.env, concurrency, shards);
      const callDirectly = yield* directCalls(recorder);
      const batches = yield* openBatches(recorder, options.batch);
      const equalRequestsInTurn = keyedLock();
      const heldBack = new Set<RequestKey>();
      /**
       * The keys of replies that this command paid for. Only `retryFailed` and the watch for cut-off replies need to know
       * that, so other keys are not kept.
       */
      const paid = new Set<RequestKey>();
      const pricing = yield* Effect.cachedFunction(priceOf);

      const callerFor: CallerFor = (model, owner, tally) => {
        const maySend = (transportOf(model).isLocal || !offline) && !dryRun && !onlyRecalls;
        // Within one node, a request that failed is not tried again for an equal request. Equal requests then have
        // equal results, which replaying the node from its replies depends on.
        const unanswered = new Set<RequestKey>();
        const watch = new AnswerWatch(model);

        const takeReply = ({ key, question }: Request, { entry, reply }: Recorded): Reply => {
          const charge = recorder.takeCharge(key);
          if (charge) tally.addMade(model.name, charge);
          if (charge && (retryFailed || reply.outcome === "truncated")) paid.add(key);
          if (retryFailed && since !== undefined && entry.at >= since) paid.add(key);
          watch.see(key, reply, paid.has(key));
          return question.tools ? withToolUse(reply, entry, model.api) : reply;
        };

        const holdBack = (request: Request, foreseen?: Foreseen): Effect.Effect<void> =>
          Effect.sync(() => {
            if (!heldBack.has(request.key)) tally.addNeeded(model.name, request, foreseen);
            heldBack.add(request.key);
          });

        let price: Price | undefined;
        const obtain = (
          request: Request,
          unusable: ReplyEntry | undefined,
        ): Effect.Effect<Reply | undefined, LedgerError> =>
          Effect.gen(function* () {
            if (unanswered.has(request.key)) return undefined;
            const client = maySend ? clientOf(model) : undefined;
            const why = yield* whyAskedAgain(ledger, model, request, unusable);
            if (why) yield* warnings.warn(why);
            if (client === undefined) yield* holdBack(request);
            else if (!watch.saysStop) {
              price ??= (yield* pricing(model)) ?? FREE;
              const call = {
                model,
                client,
                owner,
                price,
                request: asSent(model, request),
                hasEntry: unusable !== undefined,
              };
              if (!(yield* batches.take(call))) yield* callDirectly(call, () => !watch.saysStop);
            }
            // The reply is read back from the ledger, so that if another reply was recorded first, that one is used.
            const found = yield* findReply(ledger, model, request.key);
            if (found) return takeReply(request, found);
            unanswered.add(request.key);
            if (watch.saysStop) yield* warnings.warn(watch.noteFor(owner.benchmark));
            return undefined;
          });

        const recallOrObtain = (request: Request): Effect.Effect<Reply | undefined, LedgerError> =>
          Effect.flatMap(ledger.find(request.key), (first) =>
            Effect.flatMap(firstUsable(ledger, model, first), (found) =>
              found
                ? Effect.succeed(takeReply(request, found))
                : equalRequestsInTurn(request.key, obtain(request, first)),
            ),
          );

        return {
          ask: (request) =>
            Effect.suspend(() => (unanswered.has(request.key) ? Effect.succeed(undefined) : recallOrObtain(request))),
          isRecorded: (key) => Effect.map(findReply(ledger, model, key), (found) => found !== undefined),
          isNew: (key) => paid.has(key),
          foresee: (request, foreseen = { quotes: 1, isCertain: true }) => holdBack(request, foreseen),
          retryFailed,
          maxInFlight: concurrency,
        };
      };

      return Context.make(Gateway, { callerFor }).pipe(Context.add(Spending, { budget: recorder.budget, batches }));
    }),
  );
