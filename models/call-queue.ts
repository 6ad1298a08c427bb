// The line to one endpoint: when a call may go, when to try it again, and when to give up.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Random from "effect/Random";
import { CallFailed } from "../base/http/failure.ts";
import { type Permits, permits } from "../base/permits.ts";
import type { Limits } from "./model.ts";
import { Pace } from "./pace.ts";

const TRIES = 5;
const FIRST_WAIT_MILLIS = 200;
/** A 429 is the endpoint's state and not the request's fault, so it has its own, longer count. */
const THROTTLED_TRIES = 30;
/** Their pauses add up to more than the minute over which limits are counted. */
const ROUNDS_WITHOUT_REPLY = 10;
const LONGEST_WAIT_MILLIS = 600_000;
/** A waiting call looks again this often, as a reply may have freed tokens or closed the line. */
const LONGEST_NAP_MILLIS = 250;

export interface CallQueue {
  /** Bounds the calls that are in flight or waiting to be tried again. */
  readonly admit: Permits;
  /**
   * Tries until the call succeeds, fails for good, or finds the line closed.
   * `tokens` is the most that it may use, and `attempt` gives how many it did.
   */
  readonly persist: <E>(
    tokens: number,
    attempt: Effect.Effect<number, CallFailed | E>,
  ) => Effect.Effect<void, CallFailed | E>;
}

const jitter: Effect.Effect<number> = Random.nextRange(0.5, 1.5);

/** `laneOf` shares out the server's calls in flight among its endpoints. */
export const openCallQueue = (
  laneOf: (limit: () => number) => Permits,
  limits: Limits,
  concurrency: number,
): CallQueue => {
  const pace = new Pace(limits, concurrency);
  const inFlight = laneOf(() => pace.concurrency);
  const width = Math.max(16, 2 * concurrency);
  let closed = false;
  let failuresInARow = 0;

  /** Gives the failure as it finally stands. */
  const heed = (failure: CallFailed, round: number): Effect.Effect<CallFailed> =>
    Effect.gen(function* () {
      const now = yield* Clock.currentTimeMillis;
      const asked = failure.kind === "transient" ? failure.retryAfterMillis : undefined;
      if (failure.status === 429) pace.throttled(round, now, yield* jitter, asked !== undefined);
      pace.pause(now + (asked ?? 0));
      const tooLong = (asked ?? 0) > LONGEST_WAIT_MILLIS;
      const fatal = failure.kind === "fatal" || tooLong || pace.roundsWithoutReply >= ROUNDS_WITHOUT_REPLY;
      closed ||= fatal;
      const summary = tooLong
        ? `${failure.summary}, asking for a wait of ${Math.round((asked ?? 0) / 60_000)} minutes`
        : failure.summary;
      return fatal ? new CallFailed({ ...failure, kind: "fatal", summary }) : failure;
    });

  const persist = <E>(
    tokens: number,
    attempt: Effect.Effect<number, CallFailed | E>,
  ): Effect.Effect<void, CallFailed | E> =>
    Effect.gen(function* () {
      // The failure is heeded while the permit is held, so that no queued call slips out after a 401 or a 429.
      const once: Effect.Effect<"over" | "early" | CallFailed, E> = inFlight(
        Effect.gen(function* () {
          const now = yield* Clock.currentTimeMillis;
          if (closed) return "over";
          if (now < pace.readyAt) return "early";
          const round = pace.sent(now, tokens);
          const result = yield* Effect.either(attempt);
          if (Either.isLeft(result))
            return yield* result.left instanceof CallFailed ? heed(result.left, round) : Effect.fail(result.left);
          pace.answered(tokens - result.right);
          failuresInARow = 0;
          return "over";
        }),
      );
      for (let [tries, throttled] = [0, 0]; ; ) {
        const result = yield* once;
        if (result === "over") return;
        if (result === "early") {
          yield* Effect.sleep(Math.min(LONGEST_NAP_MILLIS, Math.ceil(pace.readyAt - (yield* Clock.currentTimeMillis))));
        } else if (result.kind !== "transient" || (result.status === 429 && ++throttled === THROTTLED_TRIES)) {
          return yield* result;
        } else if (result.status !== 429 && ++tries === TRIES) {
          // Twice the width, so that a few neighbouring prompts that always fail can't hold back the rest.
          closed ||= ++failuresInARow >= 2 * width;
          return yield* closed ? new CallFailed({ ...result, kind: "fatal" }) : result;
        } else if (result.status !== 429) {
          yield* Effect.sleep(FIRST_WAIT_MILLIS * 2 ** (tries - 1) * (yield* jitter));
        }
      }
    });

  return { admit: permits(width), persist };
};
