// Claims for a store that several hosts share. Each request in flight has a lock in the store's folder. Reading the
// other writers' segments before every call would be too slow. Instead, a writer keeps its claim for LINGER_MILLIS
// after the reply is on the disk, and no writer acts on a view of the ledger that is older than FRESH_MILLIS. So
// whoever gets a claim has already seen any reply to that request.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { attempt } from "../base/attempt.ts";
import type { Hold } from "./claims.ts";
import { hexOf, type RequestKey } from "./digest.ts";
import { storeError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import { holderOf, tryLock, unlock } from "./folder-lock.ts";
import { Ledger, type LedgerError } from "./ledger.ts";
import { Writer } from "./writer.ts";

const FRESH_MILLIS = 1000;
const LINGER_MILLIS = 2 * FRESH_MILLIS;
/**
 * How long a silent writer keeps its claims. It is short, since taking a live writer for dead only repeats its calls in
 * flight.
 */
const SILENCE_MILLIS = 30_000;

const claimError = storeError("claim a request");

export const sharedClaims: Effect.Effect<Hold, never, StoreFolder | Writer | Ledger | Scope.Scope> = Effect.gen(
  function* () {
    const [folder, writer, ledger] = yield* Effect.all([StoreFolder, Writer, Ledger]);
    const lockOf = (key: RequestKey): string => join(folder.claims, hexOf(key));
    /**
     * The claims that this writer has finished with, each with the time at which its reply was known to be on the disk.
     */
    const finished = new Map<RequestKey, { flushed?: number }>();
    let refreshedAt = Number.NEGATIVE_INFINITY;

    const refresh = Effect.suspend(() => {
      const began = performance.now();
      return Effect.map(ledger.refresh, () => {
        refreshedAt = began;
      });
    });
    const refreshIfStale = Effect.suspend(() =>
      performance.now() - refreshedAt < FRESH_MILLIS ? Effect.void : refresh,
    );

    /** Returns without the claim if the request gets a reply meanwhile, since nothing will be sent then. */
    const claim = (key: RequestKey): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        finished.delete(key);
        for (let wait = 25; ; wait = Math.min(2 * wait, FRESH_MILLIS / 2)) {
          const holder = yield* attempt(() => tryLock(lockOf(key), writer.id, writer.scratchFile()), claimError);
          yield* refreshIfStale;
          if (holder === writer.id || (yield* ledger.find(key)) !== undefined) return;
          if (writer.isAlive(holder, SILENCE_MILLIS)) {
            yield* Effect.sleep(wait);
            continue;
          }
          yield* refresh;
          // If the dead writer recorded a reply, its claim stays. Otherwise a third writer with an older view could
          // take the claim and pay again.
          if ((yield* ledger.find(key)) !== undefined) return;
          yield* attempt(() => unlock(lockOf(key), holder), claimError);
        }
      });

    const releaseFinished = Effect.gen(function* () {
      const unflushed = [...finished.values()].filter(({ flushed }) => flushed === undefined);
      yield* ledger.flush;
      const now = performance.now();
      for (const each of unflushed) each.flushed = now;
      yield* attempt(() => {
        for (const [key, { flushed = now }] of finished)
          if (now - flushed >= LINGER_MILLIS && finished.delete(key)) unlock(lockOf(key), writer.id);
      }, claimError);
    });

    /**
     * The last writer to end removes all claims. That is safe, because a writer that starts later reads the whole
     * ledger first.
     */
    const removeAllIfLast = attempt(() => {
      const claims = readdirSync(folder.claims).map((name) => join(folder.claims, name));
      if (claims.length === 0) return;
      const held = claims.map((lock) => ({ lock, holder: holderOf(lock) }));
      if (readdirSync(folder.writers).some((other) => other !== writer.id && writer.isAlive(other))) return;
      for (const { lock, holder } of held) unlock(lock, holder);
    }, claimError);

    yield* Effect.addFinalizer(() => Effect.ignore(Effect.andThen(ledger.flush, removeAllIfLast)));
    yield* Effect.forkScoped(
      Effect.interruptible(Effect.forever(Effect.delay(Effect.ignore(releaseFinished), FRESH_MILLIS))),
    );

    return <A, E, R>(key: RequestKey, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E | LedgerError, R> =>
      Effect.ensuring(
        Effect.andThen(claim(key), effect),
        Effect.sync(() => finished.set(key, {})),
      );
  },
);
