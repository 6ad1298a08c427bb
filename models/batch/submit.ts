// Sends a batch. It is on disk before it can be billed.
import { randomUUID } from "node:crypto";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { Ledger } from "../../cache/ledger.ts";
import { BATCH_FORMAT, type PendingBatch, pendingBatches } from "../../cache/pending-batches.ts";
import type { BatchRequest } from "./batch-api.ts";
import { abandon, type BatchTarget, inTurn, patiently, type Step } from "./batch-target.ts";

/** Leaves out what another command has got or sent since. Gives the batches that now hold the requests. */
export const submit = (target: BatchTarget, offered: readonly BatchRequest[]): Step<PendingBatch[]> =>
  Effect.gen(function* () {
    const { api, server, model, owner } = target;
    const [pending, ledger] = yield* Effect.all([pendingBatches, Ledger]);
    const holders = new Set<PendingBatch>();
    const requests: BatchRequest[] = [];
    for (const request of offered) {
      const holder = yield* pending.holding(request.key);
      if (holder) holders.add(holder);
      else if (!(yield* ledger.find(request.key))) requests.push(request);
    }
    if (requests.length === 0) return [...holders];

    const file = api.upload ? yield* patiently(api.upload(server, requests)) : null;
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
      most: requests.reduce((sum, { most }) => sum + most, 0),
      keys: requests.map(({ key }) => key),
    } as const;
    yield* Effect.gen(function* () {
      yield* pending.save(intent);
      // Never tried twice. If it isn't known to have failed, collecting looks for it in the provider's list.
      const id = yield* Effect.catchAll(api.create(server, requests, file), (failure) =>
        failure.status !== undefined && failure.status < 500
          ? Effect.andThen(abandon(target, intent), failure)
          : Effect.succeed(null),
      );
      yield* pending.save({ ...intent, id });
    }).pipe(Effect.uninterruptible);
    return [...holders, intent];
  }).pipe(inTurn);
