// Sends a batch. It is saved in the store first, so that a batch which can be billed is never forgotten.
import { randomUUID } from "node:crypto";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { Ledger } from "../../cache/ledger.ts";
import { BATCH_FORMAT, type PendingBatch, pendingBatches } from "../../cache/pending-batches.ts";
import { findReply } from "../recorded-reply.ts";
import type { BatchRequest } from "./batch-api.ts";
import { abandon, type BatchStep, type BatchTarget, withBatchLock, withRetries } from "./batch-target.ts";

/**
 * Leaves out the requests that another command has answered or sent in the meantime. It gives the pending batches that
 * hold the rest.
 */
export const submit = (target: BatchTarget, offered: readonly BatchRequest[]): BatchStep<PendingBatch[]> =>
  Effect.gen(function* () {
    const { api, server, model, owner } = target;
    const [pending, ledger] = yield* Effect.all([pendingBatches, Ledger]);
    const holders = new Set<PendingBatch>();
    const requests: BatchRequest[] = [];
    for (const request of offered) {
      const holder = yield* pending.batchWith(request.key);
      if (holder) holders.add(holder);
      else if (!(yield* findReply(ledger, model, request.key))) requests.push(request);
    }
    if (requests.length === 0) return [...holders];

    const file = api.upload ? yield* withRetries(api.upload(server, requests)) : null;
    const at = yield* Clock.currentTimeMillis;
    const intent = {
      format: BATCH_FORMAT,
      name: randomUUID(),
      model: model.name,
      owner,
      at,
      file,
      id: null,
      ruled_out: [],
      most: requests.reduce((sum, { maxCost }) => sum + maxCost, 0),
      keys: requests.map(({ key }) => key),
    } as const;
    yield* Effect.gen(function* () {
      yield* pending.save(intent);
      // This is never retried, because a second batch would be billed too. If it is not clear whether the batch was
      // made, `collect` looks for it in the provider's list.
      const id = yield* Effect.catchAll(api.create(server, requests, file), (failure) =>
        failure.status !== undefined && failure.status < 500
          ? Effect.andThen(abandon(target, intent), failure)
          : Effect.succeed(null),
      );
      yield* pending.save({ ...intent, id });
    }).pipe(Effect.uninterruptible);
    return [...holders, intent];
  }).pipe(withBatchLock);
