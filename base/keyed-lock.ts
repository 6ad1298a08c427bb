import type * as Effect from "effect/Effect";
import { getOrMake } from "./memo.ts";
import { admit, runWhenAdmitted, type Waiter } from "./permits.ts";

/** Runs effects that share a key one at a time, so that the later ones can find the first one's result. */
export type KeyedLock = <A, E, R>(key: string, effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>;

export const keyedLock = (): KeyedLock => {
  /** The first waiter in each queue holds the lock for that key. */
  const queues = new Map<string, Set<Waiter>>();
  return <A, E, R>(key: string, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    runWhenAdmitted(
      effect,
      (waiter) => {
        const queue = getOrMake(queues, key, () => new Set()).add(waiter);
        waiter.isAdmitted = queue.size === 1;
      },
      (waiter) => {
        const queue = queues.get(key);
        queue?.delete(waiter);
        const [next] = queue ?? [];
        if (next === undefined) queues.delete(key);
        else if (waiter.isAdmitted) admit(next);
      },
    );
};
