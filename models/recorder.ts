// Turns a response into a reply in the ledger, and charges its cost to the budget. Direct calls and batches both end
// here.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { isPrivate } from "../base/access.ts";
import { getOrCreate } from "../base/collections.ts";
import { type HttpResponse, retryAfterOf } from "../base/http/client.ts";
import { CallFailed } from "../base/http/failure.ts";
import { Warnings } from "../base/warnings.ts";
import type { RequestKey } from "../cache/digest.ts";
import type { StoreError } from "../cache/errors.ts";
import { noteFailure } from "../cache/failures.ts";
import { Ledger, type Owner } from "../cache/ledger.ts";
import { Index } from "../cache/sqlite-index.ts";
import { failureNote } from "./failure-note.ts";
import type { Model, Price } from "./model.ts";
import type { Budget } from "./money/budget.ts";
import { costOf } from "./money/prices.ts";
import type { Charge } from "./money/tally.ts";
import { tokensUsed } from "./money/tokens.ts";
import { PROTOCOLS } from "./protocols.ts";
import { remoteSubfolderOf } from "./remote-subfolder.ts";

export interface Received {
  readonly model: Model;
  readonly owner: Owner;
  readonly key: RequestKey;
  readonly response: HttpResponse;
  readonly price: Price;
  /** When the request was sent. It is absent for a request in a batch. */
  readonly sentAt?: number;
  /** The number of input tokens to charge for if the server reports no usage. */
  readonly estimatedInput: number;
}

export interface Recorder {
  readonly budget: Budget;
  /** If the response is an error and not a reply, it fails and records nothing. */
  readonly record: (received: Received) => Effect.Effect<Charge, CallFailed | StoreError>;
  /** Gives a new reply's charge once, to the first run that asks, so that runs which share it don't both count it. */
  readonly takeCharge: (key: RequestKey) => Charge | undefined;
  /** Warns the user, once for each model and kind of failure. If `key` is given, the report can show the cause too. */
  readonly report: (model: Model, owner: Owner, failure: CallFailed, key?: RequestKey) => Effect.Effect<void>;
}

export const openRecorder = (budget: Budget): Effect.Effect<Recorder, never, Index | Ledger | Warnings> =>
  Effect.map(Effect.all([Index, Ledger, Warnings]), ([index, ledger, notes]) => {
    const charges = new Map<RequestKey, Charge>();
    const shelves = new Map<Model, string>();
    const reported = new Set<string>();

    const record: Recorder["record"] = ({ model, owner, key, response, price, sentAt, estimatedInput }) =>
      Effect.gen(function* () {
        const at = yield* Clock.currentTimeMillis;
        const { status, body } = response;
        const reply = yield* Effect.mapError(
          PROTOCOLS[model.api].read(response),
          (failure) =>
            new CallFailed({ ...failure, retryAfterMillis: retryAfterOf(response) ?? failure.retryAfterMillis }),
        );
        const tokens = tokensUsed(reply, estimatedInput);
        const charge = { ...tokens, dollars: costOf(tokens, price) };
        budget.charge(charge.dollars);
        charges.set(key, charge);
        const shelf = getOrCreate(shelves, model, () => remoteSubfolderOf(model.endpoint, model.wireName));
        // The clock may have been set back during the call.
        const entry = { key, at, millis: Math.max(0, at - (sentAt ?? at)), status, body, shelf };
        yield* ledger.record(owner, entry, sentAt === undefined ? "indexed" : "written");
        return charge;
      });

    const takeCharge: Recorder["takeCharge"] = (key) => {
      const charge = charges.get(key);
      charges.delete(key);
      return charge;
    };

    const report: Recorder["report"] = (model, owner, failure, key) => {
      const noted = key ? noteFailure(index, key, failure.summary) : Effect.void;
      const topic = JSON.stringify([model.name, failure.kind, failure.summary]);
      if (reported.has(topic)) return noted;
      reported.add(topic);
      return Effect.andThen(noted, notes.warn(failureNote(failure, model, isPrivate(owner.access))));
    };

    return { budget, record, takeCharge, report };
  });
