// Limits on how many effects run at once: fair semaphores, a lock for each key, and a concurrent `forEach`.
//
// Effect's own semaphore is not used because it wakes every waiter at each release, which takes quadratic time when
// thousands of calls are waiting.
import * as Effect from "effect/Effect";

/** Waits for a permit, first come first served, and holds it while the effect runs. */
export type Permits = <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>;

export interface Waiter {
  isAdmitted: boolean;
  wake: (() => void) | undefined;
}

export const admit = (waiter: Waiter): void => {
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
export const runWhenAdmitted = <A, E, R>(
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
export const sharedPermits = (count: number): ((limit: () => number) => Permits) => {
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

  return (limit: () => number): Permits => {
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

export const permits = (count: number): Permits => sharedPermits(count)(() => count);
