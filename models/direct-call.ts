// Sends one request now, and not in a batch: within the spending limit, with retries, and at most once across commands.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { keyedLock } from "../base/concurrency.ts";
import type { CallFailed } from "../base/http/failure.ts";
import { Claims } from "../cache/claims.ts";
import { digestOf, type RequestKey } from "../cache/digest.ts";
import type { StoreError } from "../cache/errors.ts";
import { Ledger, type LedgerError, type Owner } from "../cache/ledger.ts";
import type { Client } from "./clients.ts";
import type { Model, Price } from "./model.ts";
import { OverBudget } from "./money/budget.ts";
import { costOf } from "./money/prices.ts";
import { likelyInput, mostTokens } from "./money/tokens.ts";
import { oversize } from "./oversize.ts";
import { PROTOCOLS } from "./protocols.ts";
import { findReply } from "./recorded-reply.ts";
import type { Recorder } from "./recorder.ts";
import { withUserClass } from "./refusals.ts";
import type { Request } from "./request.ts";
import { transportOf } from "./transport.ts";

/** A request, with all that is needed to send it and record its reply. */
export interface Call {
  readonly model: Model;
  readonly client: Client;
  readonly owner: Owner;
  readonly price: Price;
  readonly request: Request;
  /** True if the ledger has an entry under the request's key, which the model may not use. */
  readonly hasEntry: boolean;
}

/** `isWanted` is asked just before the request is sent, which may be long after it has joined the queue. */
type CallDirectly = (call: Call, isWanted: () => boolean) => Effect.Effect<void, LedgerError>;

export const directCalls = (recorder: Recorder): Effect.Effect<CallDirectly, never, Ledger | Claims> =>
  Effect.map(Effect.all([Ledger, Claims]), ([ledger, claims]) => {
    const { budget } = recorder;
    /**
     * By model, the most that a call has cost beyond its estimate. A server may charge for tokens that the request
     * doesn't show, such as a system prompt of its own.
     */
    const surcharges = new Map<string, number>();
    const firstCalls = keyedLock();

    /** Under a spending limit, a model's calls go one at a time until one of them has shown its surcharge. */
    const aloneUntilSurchargeKnown = <A, E>({ name }: Model, call: Effect.Effect<A, E>): Effect.Effect<A, E> => {
      const isKnown = (): boolean => !budget.isCapped || surcharges.has(name);
      const alone = firstCalls(
        name,
        Effect.when(call, () => !isKnown()),
      );
      return Effect.suspend(() =>
        isKnown() ? call : Effect.flatMap(alone, Option.match({ onNone: () => call, onSome: Effect.succeed })),
      );
    };

    return (
      { model, client, owner, price, request, hasEntry }: Call,
      isWanted: () => boolean,
    ): Effect.Effect<void, LedgerError> => {
      const { channel, queue } = client;
      const [limits, estimatedInput] = [mostTokens(request), likelyInput(request)];
      const maxCost = (): number => costOf(limits, price) + (surcharges.get(model.name) ?? 0);

      // This can't be interrupted, because a request is billed once it has been sent.
      const sendAndRecord: Effect.Effect<number, CallFailed | StoreError> = Effect.gen(function* () {
        if (!isWanted()) return 0;
        // A reply that is paid for must not be lost to a full disk.
        if (!transportOf(model).isLocal) yield* ledger.makeRoom;
        const sentAt = yield* Clock.currentTimeMillis;
        const response = yield* channel.send(request);
        const tooLarge = request.question.media?.length ? oversize(PROTOCOLS[model.api], response) : undefined;
        if (tooLarge) return yield* tooLarge;
        const { input, output, dollars } = yield* recorder.record({
          model,
          owner,
          key: request.key,
          response: withUserClass(model, response),
          price,
          sentAt,
          estimatedInput,
        });
        surcharges.set(model.name, Math.max(maxCost(), dollars) - costOf(limits, price));
        return input + output;
      }).pipe(
        Effect.tapErrorTag("CallFailed", ({ maybeBilled }) =>
          Effect.sync(() => budget.charge(maybeBilled ? maxCost() : 0)),
        ),
        Effect.uninterruptible,
      );

      const unlessRecorded = Effect.flatMap(findReply(ledger, model, request.key), (recorded) =>
        recorded
          ? Effect.void
          : queue.sendWithRetries(
              estimatedInput + limits.output,
              aloneUntilSurchargeKnown(model, budget.within(maxCost, sendAndRecord)),
            ),
      );
      // On a shared store, a claim ends as soon as its key has any entry. So asking again needs a claim of its own.
      const claimed = claims.hold(
        hasEntry ? (digestOf(`${request.key} again`) as RequestKey) : request.key,
        unlessRecorded,
      );
      return queue.admit(Effect.suspend(() => (budget.affords(maxCost()) ? claimed : new OverBudget()))).pipe(
        Effect.catchTags({
          CallFailed: (failure) => recorder.report(model, owner, failure, request.key),
          OverBudget: () => Effect.sync(() => budget.noteReached()),
        }),
      );
    };
  });
