// Gathers a walk's requests into batches. The walk goes on without their replies, and is made again once they come.
import * as Effect from "effect/Effect";
import type { CallFailed } from "../../base/http/failure.ts";
import { keyedLock } from "../../base/keyed-lock.ts";
import { getOrMake } from "../../base/memo.ts";
import { permits } from "../../base/permits.ts";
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
import { submit } from "./submit.ts";

/** Under both providers' limits, and small enough to hold in memory. */
const MOST_REQUESTS = 10_000;
const MOST_BYTES = 50_000_000;

export interface Batches {
  /** False if the request should be sent directly. One that is in a pending batch never is, with or without --batch. */
  readonly take: (call: Call) => Effect.Effect<boolean, LedgerError>;
  /** Sends what was gathered for these models, and waits for their batches. */
  readonly settle: (models: readonly string[]) => Effect.Effect<void, LedgerError>;
  /** Rises as requests are sent and batches waited for. A walk made before this rose may have more to find. */
  readonly settled: () => number;
  /** Whether the cap still holds a request back. */
  readonly areShort: () => boolean;
}

interface Pile {
  readonly target: BatchTarget;
  readonly requests: BatchRequest[];
  bytes: number;
}

export const openBatches = (recorder: Recorder, flag: boolean): Effect.Effect<Batches, never, BatchServices> =>
  Effect.gen(function* () {
    const services = yield* Effect.context<BatchServices>();
    const [pending, ledger] = yield* Effect.all([pendingBatches, Ledger]);
    const { budget } = recorder;
    const piles = new Map<string, Pile>();
    const awaited = new Map<string, { readonly target: BatchTarget; readonly most: number }>();
    // A command tries each request and each batch once, so its walks come to an end.
    const [tried, waitedFor] = [new Set<string>(), new Set<string>()];
    const [sending, oneWaiter] = [permits(1), keyedLock()];
    /** Held back by the cap. Any batch under way may hand back enough for them. */
    const short = new Set<string>();

    /** A pile may need no batch, because another command has got its replies since the walk. */
    let pilesSent = 0;

    const reporting = (
      target: BatchTarget,
      step: Effect.Effect<void, CallFailed | LedgerError, BatchServices>,
    ): Effect.Effect<void, LedgerError> =>
      step.pipe(
        Effect.catchTag("CallFailed", (failure) => recorder.report(target.model, target.owner, failure)),
        Effect.provide(services),
      );

    const expect = ({ name, most }: PendingBatch, target: BatchTarget): void => {
      if (awaited.has(name) || waitedFor.has(name)) return;
      awaited.set(name, { target, most });
      budget.setAsideForBatch(most);
    };

    const send = (name: string): Effect.Effect<void, LedgerError> =>
      Effect.suspend(() => {
        const pile = piles.get(name);
        // Taken at once, so that it can't outgrow its limits while it waits its turn.
        piles.delete(name);
        return pile ? sending(sendPile(pile)) : Effect.void;
      });

    const sendPile = ({ target, requests }: Pile): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        yield* reporting(
          target,
          Effect.map(submit(target, requests), (holders) => {
            for (const holder of holders) expect(holder, target);
            pilesSent++;
          }),
        );
        budget.setAsideForBatch(-requests.reduce((sum, { most }) => sum + most, 0));
      });

    const take: Batches["take"] = ({ model, client, owner, price, request }) =>
      Effect.gen(function* () {
        const { server } = client.channel;
        const api = PROTOCOLS[model.api].batchApi;
        if (api === undefined || server === undefined) return false;
        const target = { api, server, model, owner, price };
        const holder = yield* pending.holding(request.key);
        if (holder) expect(holder, target);
        if (holder || tried.has(request.key)) return true;
        if (!usesBatches(model, flag)) return false;
        // Media this large could make the provider turn away the whole batch.
        if (request.question.media?.length && request.body.length > MOST_BYTES) return false;

        const most = costOf(mostTokens(request), inBatch(price));
        if (!budget.affords(most)) {
          short.add(request.key);
          return true;
        }
        budget.setAsideForBatch(most);
        short.delete(request.key);
        tried.add(request.key);
        const { key, route, body } = request;
        const name = JSON.stringify([model.name, owner]);
        const pile = getOrMake(piles, name, (): Pile => ({ target, requests: [], bytes: 0 }));
        pile.bytes += Buffer.byteLength(body);
        if (pile.requests.push({ key, route, body, most }) >= MOST_REQUESTS || pile.bytes >= MOST_BYTES)
          yield* send(name);
        return true;
      });

    const waitFor = (name: string): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        const batch = awaited.get(name);
        if (batch === undefined) return;
        yield* reporting(batch.target, collect(recorder, batch.target, name));
        // A shard on another machine may have collected it, and told only its own index.
        yield* ledger.refresh;
        // One that could not be collected may still be billed, so its sum stays set aside.
        if (!(yield* pending.all).some((each) => each.name === name)) budget.setAsideForBatch(-batch.most);
        awaited.delete(name);
        waitedFor.add(name);
      });

    const settle: Batches["settle"] = (models) =>
      Effect.gen(function* () {
        const wanted = (all: ReadonlyMap<string, { readonly target: BatchTarget }>): string[] =>
          [...all].flatMap(([name, { target }]) =>
            short.size > 0 || models.includes(target.model.name) ? [name] : [],
          );
        yield* Effect.forEach(wanted(piles), send);
        // Another run may be part way through sending what this one gathered.
        const names = yield* sending(Effect.sync(() => wanted(awaited)));
        yield* Effect.forEach(names, (name) => oneWaiter(name, waitFor(name)), { concurrency: "unbounded" });
      });

    return { take, settle, areShort: (): boolean => short.size > 0, settled: (): number => pilesSent + waitedFor.size };
  });
