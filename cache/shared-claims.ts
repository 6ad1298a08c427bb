// Claims for a store that has several indexes: a lock in the store for each request in flight.
// Reading the other writers' segments before every call would be too slow. So a claim outlasts its reply for a while,
// and a writer's view need only be fresher than that: whoever gets a claim has seen any reply to it.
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
/** Short, since taking a live writer for dead costs only its calls in flight. */
const SILENCE_MILLIS = 30_000;

const claimError = storeError("claim a request");

export const sharedClaims: Effect.Effect<Hold, never, StoreFolder | Writer | Ledger | Scope.Scope> = Effect.gen(
  function* () {
    const [folder, writer, ledger] = yield* Effect.all([StoreFolder, Writer, Ledger]);
    const lockOf = (key: RequestKey): string => join(folder.claims, hexOf(key));
    /** This writer's claims that are no longer in use, with the time at which the ledger was next on the disk. */
    const spent = new Map<RequestKey, { flushed?: number }>();
    let seen = Number.NEGATIVE_INFINITY;

    const refresh = Effect.suspend(() => {
      const began = performance.now();
      return Effect.map(ledger.refresh, () => {
        seen = began;
      });
    });
    const freshen = Effect.suspend(() => (performance.now() - seen < FRESH_MILLIS ? Effect.void : refresh));

    /** Ends without the claim once the request has a reply, since then nothing is sent. */
    const claim = (key: RequestKey): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        spent.delete(key);
        for (let wait = 25; ; wait = Math.min(2 * wait, FRESH_MILLIS / 2)) {
          const holder = yield* attempt(() => tryLock(lockOf(key), writer.id, writer.scratchFile()), claimError);
          yield* freshen;
          if (holder === writer.id || (yield* ledger.find(key)) !== undefined) return;
          if (writer.isAlive(holder, SILENCE_MILLIS)) {
            yield* Effect.sleep(wait);
            continue;
          }
          yield* refresh;
          // A third writer, with an older view, could take a freed claim.
          if ((yield* ledger.find(key)) !== undefined) return;
          yield* attempt(() => unlock(lockOf(key), holder), claimError);
        }
      });

    const releaseSpent = Effect.gen(function* () {
      const unflushed = [...spent.values()].filter(({ flushed }) => flushed === undefined);
      yield* ledger.flush;
      const now = performance.now();
      for (const each of unflushed) each.flushed = now;
      yield* attempt(() => {
        for (const [key, { flushed = now }] of spent)
          if (now - flushed >= LINGER_MILLIS && spent.delete(key)) unlock(lockOf(key), writer.id);
      }, claimError);
    });

    /** The last writer to leave clears up. One that comes later reads the whole ledger first. */
    const clearUp = attempt(() => {
      const claims = readdirSync(folder.claims).map((name) => join(folder.claims, name));
      if (claims.length === 0) return;
      const held = claims.map((lock) => ({ lock, holder: holderOf(lock) }));
      if (readdirSync(folder.writers).some((other) => other !== writer.id && writer.isAlive(other))) return;
      for (const { lock, holder } of held) unlock(lock, holder);
    }, claimError);

    yield* Effect.addFinalizer(() => Effect.ignore(Effect.andThen(ledger.flush, clearUp)));
    yield* Effect.forkScoped(
      Effect.interruptible(Effect.forever(Effect.delay(Effect.ignore(releaseSpent), FRESH_MILLIS))),
    );

    return <A, E, R>(key: RequestKey, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E | LedgerError, R> =>
      Effect.ensuring(
        Effect.andThen(claim(key), effect),
        Effect.sync(() => spent.set(key, {})),
      );
  },
);
