// What sending a batch and collecting it share.
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import type { CallFailed } from "../../base/http/failure.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { permits } from "../../base/permits.ts";
import { Claims } from "../../cache/claims.ts";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import type { StoreFolder } from "../../cache/folder.ts";
import type { Ledger, LedgerError } from "../../cache/ledger.ts";
import { type PendingBatch, pendingBatches } from "../../cache/pending-batches.ts";
import type { Writer } from "../../cache/writer.ts";
import type { Call } from "../direct-call.ts";
import type { Server } from "../transports/http.ts";
import { type Asking, type BatchApi, checked } from "./batch-api.ts";

/** Who a batch is sent to, and for which benchmark. */
export interface BatchTarget extends Pick<Call, "model" | "owner" | "price"> {
  readonly api: BatchApi;
  readonly server: Server;
}

export type BatchServices = Ledger | Claims | StoreFolder | Writer | Notes;
export type Step<A> = Effect.Effect<A, CallFailed | LedgerError, BatchServices>;

export const patiently = <A>(asking: Asking<A>): Asking<A> =>
  Effect.retry(asking, {
    while: ({ kind }) => kind === "transient",
    times: 5,
    schedule: Schedule.jittered(Schedule.exponential("200 millis")),
  });

/** A claim keeps out other commands, and not this one. */
const oneAtATime = permits(1);

/** Keeps anyone else from sending or collecting meanwhile. */
export const inTurn = <A>(step: Step<A>): Step<A> =>
  Effect.flatMap(Claims, ({ hold }) => oneAtATime(hold(digestOf("batches") as RequestKey, step)));

/** Prompts don't stay with the provider longer than they must. */
export const deleteAtProvider = ({ server, model }: BatchTarget, routes: readonly string[]): Step<void> =>
  Effect.forEach(
    routes,
    (route) =>
      patiently(Effect.flatMap(server.send({ method: "DELETE", route }), checked)).pipe(
        Effect.catchAll(() => warn(`${model.name}: ${route} could not be deleted, and is still with the provider.`)),
      ),
    { discard: true },
  );

/** For a batch that the provider never made. */
export const abandon = (target: BatchTarget, batch: PendingBatch): Step<void> =>
  Effect.andThen(
    Effect.flatMap(pendingBatches, ({ remove }) => remove(batch)),
    deleteAtProvider(target, batch.file !== null && target.api.fileRoute ? [target.api.fileRoute(batch.file)] : []),
  );
