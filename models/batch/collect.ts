// Waits for a batch and records its replies. The batch stays in the store until they are recorded.
import { rmSync } from "node:fs";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { blocksOf, linesOf } from "../../base/file-reading.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { parseJson } from "../../base/json.ts";
import { warn } from "../../base/warnings.ts";
import { counted } from "../../base/wording.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { Ledger } from "../../cache/ledger.ts";
import { type PendingBatch, pendingBatches } from "../../cache/pending-batches.ts";
import { Writer } from "../../cache/writer.ts";
import { inBatch } from "../money/prices.ts";
import { findReply } from "../recorded-reply.ts";
import type { Recorder } from "../recorder.ts";
import { withUserClass } from "../refusals.ts";
import { type FinishedBatch, type ProviderCall, requireSuccess, tooLargeFailure } from "./batch-api.ts";
import {
  abandon,
  type BatchStep,
  type BatchTarget,
  deleteAtProvider,
  withBatchLock,
  withRetries,
} from "./batch-target.ts";

const FIRST_POLL_MILLIS = 250;
const LONGEST_POLL_MILLIS = 60_000;

/** A provider may list a batch some time after it was sent. */
const GRACE_MINUTES = 5;

type BatchWithId = PendingBatch & { readonly id: string };

/**
 * Reads the batch from the store, and asks the provider for its id if that is not known. It gives `undefined` if the
 * batch has been collected, or never reached the provider.
 */
const findWithId = (target: BatchTarget, name: string): BatchStep<BatchWithId | undefined> =>
  Effect.gen(function* () {
    const pending = yield* pendingBatches;
    const all = yield* pending.all;
    const batch = all.find((each) => each.name === name);
    if (batch === undefined) return undefined;
    if (batch.id !== null) return { ...batch, id: batch.id };
    const look = withRetries(target.api.find(target.server, batch, [...batch.ruled_out, ...all.map(({ id }) => id)]));
    const id = (yield* look) ?? (yield* Effect.delay(look, "2 seconds"));
    if (id !== undefined) return yield* Effect.as(pending.save({ ...batch, id }), { ...batch, id });
    const what = `a batch of ${counted(batch.keys.length, "request")}`;
    if ((yield* Clock.currentTimeMillis) - batch.at < GRACE_MINUTES * 60_000) {
      const advice = `In case it appears, it is not sent again for ${GRACE_MINUTES} minutes. Wait`;
      return yield* new CallFailed({
        kind: "rejected",
        summary: `${what} was sent, and the provider doesn't list it`,
        advice,
      });
    }
    yield* warn(`${batch.model}: ${what} never reached the provider, so it was not billed.`);
    return yield* Effect.as(abandon(target, batch), undefined);
  }).pipe(withBatchLock);

const pollUntilFinished = ({ api, server }: BatchTarget, id: string): ProviderCall<FinishedBatch> =>
  Effect.gen(function* () {
    for (let wait = FIRST_POLL_MILLIS; ; wait = Math.min(LONGEST_POLL_MILLIS, wait * 1.5)) {
      const state = yield* withRetries(api.poll(server, id));
      if (state) return state;
      yield* Effect.sleep(wait);
    }
  });

interface LineCounts {
  /** The lines for this batch's requests. */
  own: number;
  /** Those of them that have a response. */
  responses: number;
  /** The lines for requests that are not this batch's. */
  foreign: number;
}

const recordReplies = (
  recorder: Recorder,
  { api, server, model, price }: BatchTarget,
  { keys, owner }: PendingBatch,
  { results }: FinishedBatch,
): BatchStep<LineCounts> =>
  Effect.gen(function* () {
    const [ledger, writer] = yield* Effect.all([Ledger, Writer]);
    const report = (failure: CallFailed, key?: RequestKey): Effect.Effect<void> =>
      recorder.report(model, owner, new CallFailed({ ...failure, kind: "rejected" }), key);
    const unseen = new Set(keys);
    const counts = { own: 0, responses: 0, foreign: 0 };
    for (const route of results) {
      const into = writer.scratchFile();
      yield* withRetries(Effect.flatMap(server.send({ method: "GET", route, into }), requireSuccess));
      for (const line of linesOf(blocksOf(into))) {
        if (line.toString().trim() === "") continue;
        const result = api.readLine(parseJson(line.toString()));
        // The batch is kept, since this line may be a reply that was paid for.
        if (result === undefined)
          return yield* new CallFailed({ kind: "transient", summary: "a batch's results that can't be read" });
        const key = `sha256:${result.hex}` as RequestKey;
        const isOwn = unseen.delete(key);
        counts[isOwn ? "own" : "foreign"]++;
        if (!isOwn || result.response === undefined) continue;
        counts.responses++;
        if (yield* findReply(ledger, model, key)) continue;
        const received = {
          model,
          owner,
          key,
          response: withUserClass(model, server.redacted(result.response)),
          price: inBatch(price),
          estimatedInput: 0,
        };
        yield* Effect.catchTag(recorder.record(received), "CallFailed", (failure) => report(failure, key));
      }
      rmSync(into);
    }
    yield* ledger.flush;
    return counts;
  });

/** Records a finished batch's replies, and deletes it. It gives false if the id turned out to be another batch's. */
const close = (recorder: Recorder, target: BatchTarget, batch: BatchWithId, state: FinishedBatch): BatchStep<boolean> =>
  Effect.gen(function* () {
    const pending = yield* pendingBatches;
    const { own, responses, foreign } = yield* recordReplies(recorder, target, batch, state);
    if (own === 0 && foreign > 0)
      return yield* Effect.as(pending.save({ ...batch, id: null, ruled_out: [...batch.ruled_out, batch.id] }), false);
    if (responses + foreign < state.answered)
      return yield* new CallFailed({
        kind: "transient",
        summary: `only ${responses} of a batch's ${state.answered} replies came in its results`,
      });
    const detail = state.problem && target.server.redacted({ status: 400, body: state.problem }).body;
    if (responses < batch.keys.length && !state.isTooLarge) {
      const summary = `batch ${batch.id} ended with ${counted(batch.keys.length - responses, "request")} not run`;
      yield* recorder.report(
        target.model,
        batch.owner,
        new CallFailed({ kind: "rejected", summary, detail, advice: "See the batch in the provider's console" }),
      );
    }
    yield* pending.remove(batch);
    if (foreign === 0) yield* deleteAtProvider(target, state.routesToDelete);
    return state.isTooLarge ? yield* tooLargeFailure(detail) : true;
  });

export const collect = (recorder: Recorder, target: BatchTarget, name: string): BatchStep<void> =>
  Effect.gen(function* () {
    const batch = yield* findWithId(target, name);
    if (batch === undefined) return;
    yield* warn(
      `${target.model.name}: waiting for batch ${batch.id} of ${counted(batch.keys.length, "request")}, which may take a day. You can stop, and a later run collects it.`,
    );
    const state = yield* Effect.either(pollUntilFinished(target, batch.id));
    const closing = Effect.gen(function* () {
      // Another command may have collected and deleted it meanwhile.
      const isPending = (yield* (yield* pendingBatches).all).some((each) => each.name === name);
      return isPending ? yield* close(recorder, target, batch, yield* state) : true;
    });
    const advice = `The batch is kept; to give it up and pay again, delete batches/${name}.json in the store. Check the account and the network`;
    if (
      !(yield* Effect.catchTag(withBatchLock(closing), "CallFailed", (failure) =>
        failure.reason === "batch-too-large" ? failure : new CallFailed({ ...failure, advice }),
      ))
    )
      yield* collect(recorder, target, name);
  });
