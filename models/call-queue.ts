// The queue of calls to one model. It decides when a call may go, when to try it again, and when to give up. It is
// written by hand because its waits depend on state that all of the model's calls share, which a retry schedule can't
// see. Its times come from `performance.now`, because the time of day can step back and would then hold every call.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Random from "effect/Random";
import { fifoSemaphore, type Semaphore } from "../base/concurrency.ts";
import { CallFailed } from "../base/http/failure.ts";
import type { Limits } from "./model.ts";
import { Pace } from "./pace.ts";

const TRIES = 5;
const FIRST_WAIT_MILLIS = 200;
/** A 429 says that the server is busy and not that the request is faulty, so it is allowed more tries. */
const THROTTLED_TRIES = 30;
/**
 * After this many slow-downs with no reply, the queue gives up. Their pauses add up to more than a minute, which is the
 * period of providers' rate limits.
 */
const ROUNDS_WITHOUT_REPLY = 10;
const LONGEST_WAIT_MILLIS = 600_000;
/** A waiting call checks again this often, because another call may have freed tokens or closed the queue. */
const LONGEST_SLEEP_MILLIS = 250;

export interface CallQueue {
  /** Bounds the calls that are in flight or waiting to be tried again. */
  readonly admit: Semaphore;
  /**
   * Tries until the call succeeds, fails for good, or finds that the queue has closed after a fatal failure. `tokens`
   * is the most that the call may use, and `call` gives how many it did use.
   */
  readonly sendWithRetries: <E>(
    tokens: number,
    call: Effect.Effect<number, CallFailed | E>,
  ) => Effect.Effect<void, CallFailed | E>;
}

const jitter: Effect.Effect<number> = Random.nextRange(0.5, 1.5);

/** `shareOfHost` gives this model its share of the calls that may be in flight to its host. */
export const openCallQueue = (
  shareOfHost: (limit: () => number) => Semaphore,
  limits: Limits,
  concurrency: number,
): CallQueue => {
  const pace = new Pace(limits, concurrency);
  const inFlight = shareOfHost(() => pace.concurrency);
  const maxAdmitted = Math.max(16, 2 * concurrency);
  let closed = false;
  let failuresInARow = 0;

  /**
   * Slows the pace or closes the queue, as the failure demands. It gives the failure back, as a fatal one if it closed
   * the queue.
   */
  const handleFailure = (failure: CallFailed, round: number): Effect.Effect<CallFailed> =>
    Effect.gen(function* () {
      const now = performance.now();
      const retryAfter = failure.kind === "transient" ? failure.retryAfterMillis : undefined;
      if (failure.status === 429) pace.throttled(round, now, yield* jitter, retryAfter !== undefined);
      pace.pause(now + (retryAfter ?? 0));
      const tooLong = (retryAfter ?? 0) > LONGEST_WAIT_MILLIS;
      const fatal = failure.kind === "fatal" || tooLong || pace.roundsWithoutReply >= ROUNDS_WITHOUT_REPLY;
      closed ||= fatal;
      const summary = tooLong
        ? `${failure.summary}, asking for a wait of ${Math.round((retryAfter ?? 0) / 60_000)} minutes`
        : failure.summary;
      return fatal ? new CallFailed({ ...failure, kind: "fatal", summary }) : failure;
    });

  const sendWithRetries = <E>(
    tokens: number,
    call: Effect.Effect<number, CallFailed | E>,
  ): Effect.Effect<void, CallFailed | E> =>
    Effect.gen(function* () {
      // A failure is handled while the permit is still held, so that no waiting call is sent just after a 401 or a 429.
      const once: Effect.Effect<"done" | "too early" | CallFailed, E> = inFlight(
        Effect.gen(function* () {
          const now = performance.now();
          if (closed) return "done";
          if (now < pace.readyAt) return "too early";
          const round = pace.sent(now, tokens);
          const result = yield* Effect.either(call);
          if (Either.isLeft(result))
            return yield* result.left instanceof CallFailed
              ? handleFailure(result.left, round)
              : Effect.fail(result.left);
          pace.answered(tokens - result.right);
          failuresInARow = 0;
          return "done";
        }),
      );
      for (let [tries, throttled] = [0, 0]; ; ) {
        const result = yield* once;
        if (result === "done") return;
        if (result === "too early") {
          yield* Effect.sleep(Math.min(LONGEST_SLEEP_MILLIS, Math.ceil(pace.readyAt - performance.now())));
        } else if (result.kind !== "transient" || (result.status === 429 && ++throttled === THROTTLED_TRIES)) {
          return yield* result;
        } else if (result.status !== 429 && ++tries === TRIES) {
          // The limit is twice the calls admitted at once, so that a few neighbouring prompts that always fail can't
          // stop the rest.
          closed ||= ++failuresInARow >= 2 * maxAdmitted;
          return yield* closed ? new CallFailed({ ...result, kind: "fatal" }) : result;
        } else if (result.status !== 429) {
          yield* Effect.sleep(FIRST_WAIT_MILLIS * 2 ** (tries - 1) * (yield* jitter));
        }
      }
    });

  return { admit: fifoSemaphore(maxAdmitted), sendWithRetries };
};
