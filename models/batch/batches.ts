// Gathers requests into batches. A walk of the graph continues without their replies, and is repeated once they have
// arrived.
import * as Effect from "effect/Effect";
import { getOrCreate } from "../../base/collections.ts";
import { fifoSemaphore, keyedLock } from "../../base/concurrency.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import { warn } from "../../base/warnings.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import { type PendingBatch, pendingBatches } from "../../cache/pending-batches.ts";
import type { Call } from "../direct-call.ts";
import { costOf, inBatch } from "../money/prices.ts";
import { mostTokens } from "../money/tokens.ts";
import { PROTOCOLS } from "../protocols.ts";
import type { Recorder } from "../recorder.ts";
import { usesBatches } from "./apis.ts";
import type { BatchRequest } from "./batch-api.ts";
import type { BatchServices, BatchTarget } from "./batch-target.ts";
import { collect } from "./collect.ts";
import { QueueLimit } from "./queue-limit.ts";
import { submit } from "./submit.ts";

/** These are below both providers' limits, and small enough to hold in memory. */
const MAX_REQUESTS = 10_000;
const MAX_BYTES = 50_000_000;

export interface Batches {
  /**
   * Takes the request for a batch, or gives false if it should be sent directly. A request that is in a pending batch
   * is never sent directly, with or without --batch.
   */
  readonly take: (call: Call) => Effect.Effect<boolean, LedgerError>;
  /** Sends what was gathered for these models, and waits for their batches. */
  readonly sendAndWait: (models: readonly string[]) => Effect.Effect<void, LedgerError>;
  /**
   * A count that rises as batches are sent and collected. If it has risen since a walk began, another walk may find
   * more replies.
   */
  readonly progress: () => number;
  /** Whether the spending limit still holds a request back. */
  readonly isOverBudget: () => boolean;
}

/** The requests that have been gathered for one model and benchmark, and not sent yet. */
interface Unsent {
  readonly target: BatchTarget;
  readonly requests: BatchRequest[];
  bytes: number;
}

/** Requests that have left for the provider. */
interface Sent {
  readonly target: BatchTarget;
  readonly keys: readonly string[];
  /** How many of the model's requests were in the provider's queue, counting these. */
  readonly queued: number;
}

export const openBatches = (recorder: Recorder, flag: boolean): Effect.Effect<Batches, never, BatchServices> =>
  Effect.gen(function* () {
    const services = yield* Effect.context<BatchServices>();
    const [pending, ledger] = yield* Effect.all([pendingBatches, Ledger]);
    const { budget } = recorder;
    const unsent = new Map<string, Unsent>();
    const awaited = new Map<string, Sent & { readonly maxCost: number }>();
    const beingSent = new Set<Unsent>();
    const limits = new Map<string, QueueLimit>();
    // A command tries each request and waits for each batch only once, so that it can't repeat its walk forever. The
    // requests of a batch that was too large are the exception, and each try of those is smaller than the last.
    const [tried, waitedFor] = [new Set<string>(), new Set<string>()];
    const [sending, oneWaiter] = [fifoSemaphore(1), keyedLock()];
    /**
     * The requests that the spending limit holds back. Any running batch may cost less than was set aside for it, and
     * so make room for them.
     */
    const overBudget = new Set<string>();

    /**
     * It counts groups and not batches. A group may need no batch, if another command has got its replies since the
     * walk.
     */
    let groupsSent = 0;
    let refusals = 0;

    const limitOf = ({ model }: BatchTarget): QueueLimit => getOrCreate(limits, model.name, () => new QueueLimit());

    const countFor = <Group extends { readonly target: BatchTarget }>(
      { model }: BatchTarget,
      groups: Iterable<Group>,
      size: (group: Group) => number,
    ): number =>
      [...groups].reduce((sum, group) => sum + (group.target.model.name === model.name ? size(group) : 0), 0);

    const queuedFor = (target: BatchTarget): number => countFor(target, awaited.values(), ({ keys }) => keys.length);

    const hasRoom = (target: BatchTarget): boolean => {
      const gathered = countFor(target, [...unsent.values(), ...beingSent], ({ requests }) => requests.length);
      return limitOf(target).hasRoom(queuedFor(target) + gathered);
    };

    /** Reports the step's failure. If the batch was only too large, its requests are left for the next walk. */
    const reporting = (
      { target, keys, queued }: Sent,
      step: Effect.Effect<void, CallFailed | LedgerError, BatchServices>,
    ): Effect.Effect<void, LedgerError> =>
      step.pipe(
        Effect.catchTag("CallFailed", (failure) => {
          if (failure.reason !== "batch-too-large") return recorder.report(target.model, target.owner, failure);
          refusals++;
          if (!limitOf(target).refused(queued)) return recorder.report(target.model, target.owner, failure);
          for (const key of keys) tried.delete(key);
          return warn(`${target.model.name}: a batch was too large for the provider, so it is split and sent in turn.`);
        }),
        Effect.provide(services),
      );

    const awaitLater = ({ name, keys, most: maxCost }: PendingBatch, target: BatchTarget): void => {
      if (awaited.has(name) || waitedFor.has(name)) return;
      awaited.set(name, { target, keys, queued: queuedFor(target) + keys.length, maxCost });
      budget.setAsideForBatch(maxCost);
    };

    const send = (name: string): Effect.Effect<void, LedgerError> =>
      Effect.suspend(() => {
        const group = unsent.get(name);
        // It is removed at once, so that it can't grow past its limits while it waits to be sent.
        unsent.delete(name);
        if (group === undefined) return Effect.void;
        beingSent.add(group);
        return sending(
          Effect.ensuring(
            sendGroup(group),
            Effect.sync(() => beingSent.delete(group)),
          ),
        );
      });

    const sendGroup = ({ target, requests }: Unsent): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        yield* reporting(
          { target, keys: requests.map(({ key }) => key), queued: queuedFor(target) + requests.length },
          Effect.map(submit(target, requests), (sent) => {
            for (const pendingBatch of sent) awaitLater(pendingBatch, target);
            groupsSent++;
          }),
        );
        budget.setAsideForBatch(-requests.reduce((sum, { maxCost }) => sum + maxCost, 0));
      });

    const take: Batches["take"] = ({ model, client, owner, price, request }) =>
      Effect.gen(function* () {
        const { server } = client.channel;
        const api = PROTOCOLS[model.api].batchApi;
        if (api === undefined || server === undefined) return false;
        const target = { api, server, model, owner, price };
        const pendingBatch = yield* pending.batchWith(request.key);
        if (pendingBatch) awaitLater(pendingBatch, target);
        if (pendingBatch || tried.has(request.key)) return true;
        if (!usesBatches(model, flag)) return false;
        // Media this large could make the provider reject the whole batch.
        if (request.question.media?.length && request.body.length > MAX_BYTES) return false;
        // A later walk takes the request, once a batch ahead of it has ended.
        if (!hasRoom(target)) return true;

        const maxCost = costOf(mostTokens(request), inBatch(price));
        if (!budget.affords(maxCost)) {
          overBudget.add(request.key);
          return true;
        }
        budget.setAsideForBatch(maxCost);
        overBudget.delete(request.key);
        tried.add(request.key);
        const { key, route, body } = request;
        const name = JSON.stringify([model.name, owner]);
        const group = getOrCreate(unsent, name, (): Unsent => ({ target, requests: [], bytes: 0 }));
        group.bytes += Buffer.byteLength(body);
        if (group.requests.push({ key, route, body, maxCost }) >= MAX_REQUESTS || group.bytes >= MAX_BYTES)
          yield* send(name);
        return true;
      });

    const waitFor = (name: string): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        const batch = awaited.get(name);
        if (batch === undefined) return;
        yield* reporting(
          batch,
          Effect.map(collect(recorder, batch.target, name), () => limitOf(batch.target).finished()),
        );
        // A shard on another machine may have collected the batch, and updated only its own index.
        yield* ledger.refresh;
        // A batch that could not be collected may still be billed, so its cost stays set aside.
        if (!(yield* pending.all).some((each) => each.name === name)) budget.setAsideForBatch(-batch.maxCost);
        awaited.delete(name);
        waitedFor.add(name);
      });

    const sendAndWait: Batches["sendAndWait"] = (models) =>
      Effect.gen(function* () {
        const wanted = (all: ReadonlyMap<string, { readonly target: BatchTarget }>): string[] =>
          [...all].flatMap(([name, { target }]) =>
            overBudget.size > 0 || models.includes(target.model.name) ? [name] : [],
          );
        yield* Effect.forEach(wanted(unsent), send);
        // Another run may be part way through sending what this one gathered.
        const names = yield* sending(Effect.sync(() => wanted(awaited)));
        yield* Effect.forEach(names, (name) => oneWaiter(name, waitFor(name)), { concurrency: "unbounded" });
      });

    return {
      take,
      sendAndWait,
      isOverBudget: (): boolean => overBudget.size > 0,
      progress: (): number => groupsSent + refusals + waitedFor.size,
    };
  });
