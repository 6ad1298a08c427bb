// Limits on how many effects run at once: fair semaphores, a lock for each key, and a concurrent `forEach`.
//
// Effect's own semaphore is not used because it wakes every waiter at each release, which takes quadratic time when
// thousands of calls are waiting.
import * as Effect from "effect/Effect";
import { getOrCreate } from "./collections.ts";

/** Waits for a permit, first come first served, and holds it while the effect runs. */
export type Semaphore = <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>;

export interface Waiter {
  isAdmitted: boolean;
  wake: (() => void) | undefined;
}

const admit = (waiter: Waiter): void => {
  waiter.isAdmitted = true;
  waiter.wake?.();
};

const waitForTurn = (waiter: Waiter): Effect.Effect<void> =>
  Effect.async((resume) => {
    waiter.wake = (): void => resume(Effect.void);
    if (waiter.isAdmitted) waiter.wake();
  });

/**
 * Joins a queue, runs the effect once it is admitted, and leaves the queue however the effect ends. Every model call
 * goes through several of these, so it avoids Effect's heavier resource handling.
 */
const runWhenAdmitted = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
  join: (waiter: Waiter) => void,
  leave: (waiter: Waiter) => void,
): Effect.Effect<A, E, R> =>
  Effect.uninterruptibleMask((restore) => {
    const waiter: Waiter = { isAdmitted: false, wake: undefined };
    join(waiter);
    return Effect.flatMap(
      Effect.exit(restore(waiter.isAdmitted ? effect : Effect.zipRight(waitForTurn(waiter), effect))),
      (exit) => {
        leave(waiter);
        return exit;
      },
    );
  });

/** One user of a shared pool of permits. It has its own queue and its own limit, which may change over time. */
interface Client {
  readonly limit: () => number;
  readonly waiting: Set<Waiter>;
  held: number;
}

/**
 * Makes a pool of `count` permits, and returns a function that adds a client with its own limit. A free permit goes to
 * the client that holds the fewest, so that a slow client can't keep them all.
 */
export const sharedSemaphore = (count: number): ((limit: () => number) => Semaphore) => {
  const clients: Client[] = [];
  let free = count;

  const handOut = (): void => {
    while (free > 0) {
      let client: Client | undefined;
      for (const each of clients)
        if (each.waiting.size > 0 && each.held < Math.min(each.limit(), client?.held ?? count)) client = each;
      const [next] = client?.waiting ?? [];
      if (client === undefined || next === undefined) return;
      // The client moves to the back of the list, so that clients that tie take turns.
      if (clients.length > 1) clients.push(...clients.splice(clients.indexOf(client), 1));
      client.waiting.delete(next);
      client.held++;
      free--;
      admit(next);
    }
  };

  return (limit: () => number): Semaphore => {
    const client: Client = { limit, waiting: new Set(), held: 0 };
    clients.push(client);

    const join = (waiter: Waiter): void => {
      client.waiting.add(waiter);
      handOut();
    };

    const leave = (waiter: Waiter): void => {
      if (client.waiting.delete(waiter)) return;
      client.held--;
      free++;
      handOut();
    };

    return <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> => runWhenAdmitted(effect, join, leave);
  };
};

export const fifoSemaphore = (count: number): Semaphore => sharedSemaphore(count)(() => count);

/** Runs effects that share a key one at a time, so that the later ones can find the first one's result. */
export type KeyedLock = <A, E, R>(key: string, effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>;

export const keyedLock = (): KeyedLock => {
  /** The first waiter in each queue holds the lock for that key. */
  const queues = new Map<string, Set<Waiter>>();
  return <A, E, R>(key: string, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    runWhenAdmitted(
      effect,
      (waiter) => {
        const queue = getOrCreate(queues, key, () => new Set()).add(waiter);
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

/**
 * Like `Effect.forEach` with a concurrency of `limit`, but it starts more fibers only while items are left waiting, and
 * doubles their number each time. Most items find a recorded reply without waiting, and a fiber for each of them would
 * cost more than the lookup.
 */
export const forEachConcurrently = <A, B, E, R>(
  items: readonly A[],
  convert: (item: A) => Effect.Effect<B, E, R>,
  limit: number,
): Effect.Effect<B[], E, R> =>
  Effect.suspend(() => {
    if (items.length === 1 || limit === 1) return Effect.forEach(items, (item) => convert(item));
    const results: B[] = new Array(items.length);
    let next = 0;
    const worker = Effect.gen(function* () {
      for (let index = next++; index < items.length; index = next++) results[index] = yield* convert(items[index] as A);
    });
    const addWorkers = (working: number): Effect.Effect<void, E, R> =>
      Effect.suspend(() => {
        const more = Math.min(working || 1, limit - working, items.length - next);
        if (more <= 0) return Effect.void;
        const started = [...Array.from({ length: more }, () => worker), addWorkers(working + more)];
        return Effect.all(started, { concurrency: "unbounded", discard: true });
      });
    return Effect.as(addWorkers(0), results);
  });
