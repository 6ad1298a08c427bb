// Where a batch goes, and the steps that sending it and collecting it share.
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { fifoSemaphore } from "../../base/concurrency.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { Claims } from "../../cache/claims.ts";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import type { StoreFolder } from "../../cache/folder.ts";
import type { Ledger, LedgerError } from "../../cache/ledger.ts";
import { type PendingBatch, pendingBatches } from "../../cache/pending-batches.ts";
import type { Writer } from "../../cache/writer.ts";
import type { Call } from "../direct-call.ts";
import type { Server } from "../transports/http.ts";
import { type BatchApi, type ProviderCall, requireSuccess } from "./batch-api.ts";

/** The model and server that a batch is sent to, and the benchmark that it is for. */
export interface BatchTarget extends Pick<Call, "model" | "owner" | "price"> {
  readonly api: BatchApi;
  readonly server: Server;
}

export type BatchServices = Ledger | Claims | StoreFolder | Writer | Warnings;
export type BatchStep<A> = Effect.Effect<A, CallFailed | LedgerError, BatchServices>;

export const withRetries = <A>(call: ProviderCall<A>): ProviderCall<A> =>
  Effect.retry(call, {
    while: ({ kind }) => kind === "transient",
    times: 5,
    schedule: Schedule.jittered(Schedule.exponential("200 millis")),
  });

/** A claim keeps out other processes only, so the runs within this process need a lock as well. */
const oneAtATime = fifoSemaphore(1);

/** Runs the step while no other run or command can send or collect a batch. */
export const withBatchLock = <A>(step: BatchStep<A>): BatchStep<A> =>
  Effect.flatMap(Claims, ({ hold }) => oneAtATime(hold(digestOf("batches") as RequestKey, step)));

/** Deletes files at the provider, so that prompts stay there no longer than they must. */
export const deleteAtProvider = ({ server, model }: BatchTarget, routes: readonly string[]): BatchStep<void> =>
  Effect.forEach(
    routes,
    (route) =>
      withRetries(Effect.flatMap(server.send({ method: "DELETE", route }), requireSuccess)).pipe(
        Effect.catchAll(() => warn(`${model.name}: ${route} could not be deleted, and is still with the provider.`)),
      ),
    { discard: true },
  );

/** Forgets a batch that the provider never created, and deletes its uploaded file. */
export const abandon = (target: BatchTarget, batch: PendingBatch): BatchStep<void> =>
  Effect.andThen(
    Effect.flatMap(pendingBatches, ({ remove }) => remove(batch)),
    deleteAtProvider(target, batch.file !== null && target.api.fileRoute ? [target.api.fileRoute(batch.file)] : []),
  );
