import * as Effect from "effect/Effect";

/**
 * Like `Effect.forEach` with a concurrency of `limit`, but it starts more fibers only while items are left waiting, and
 * doubles their number each time. Most items find a recorded reply without waiting, and a fiber for each of them would
 * cost more than the lookup.
 */
export const forEachAtOnce = <A, B, E, R>(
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
