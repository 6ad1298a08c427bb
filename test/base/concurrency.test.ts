import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fifoSemaphore, forEachConcurrently, keyedLock } from "../../base/concurrency.ts";

test("results keep their order, and just as many items wait at once as the limit allows", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(), { maxLength: 40 }), fc.integer({ min: 1, max: 50 }), async (items, width) => {
      const [full, gate] = [Math.min(width, items.length), Effect.unsafeMakeLatch()];
      let [now, most] = [0, 0];
      const doubled = (item: number) =>
        Effect.gen(function* () {
          most = Math.max(most, ++now);
          if (now === full) yield* gate.open;
          yield* gate.await;
          yield* Effect.yieldNow();
          now--;
          return 2 * item;
        });
      expect(await Effect.runPromise(forEachConcurrently(items, doubled, width))).toEqual(
        items.map((item) => 2 * item),
      );
      expect(most).toBe(full);
    }),
  );
});

test("a key has one holder at a time, and is free again after any mix of failures and interruptions", async () => {
  const user = fc.record({ key: fc.constantFrom("a", "b"), fails: fc.boolean(), patience: fc.nat(12) });
  const ticks = (count: number) => Effect.repeatN(Effect.yieldNow(), count);
  await fc.assert(
    fc.asyncProperty(fc.array(user), async (users) => {
      const [lock, holders] = [keyedLock(), { a: 0, b: 0 }];
      let most = 0;
      const use = ({ key, fails, patience }) =>
        Effect.acquireUseRelease(
          Effect.sync(() => (most = Math.max(most, ++holders[key]))),
          () => Effect.andThen(ticks(3), fails ? Effect.fail("no") : Effect.void),
          () => Effect.sync(() => holders[key]--),
        ).pipe((held) => Effect.raceFirst(lock(key, held), ticks(patience)), Effect.ignore);
      await Effect.runPromise(Effect.forEach(users, use, { concurrency: "unbounded" }));
      expect(most).toBeLessThanOrEqual(1);
      expect(Effect.runSync(lock("a", lock("b", Effect.succeed("free"))))).toBe("free");
    }),
  );
});

test("holders never outnumber the permits, start in order, and leave every permit behind, even if interrupted", () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 4 }),
      fc.array(fc.constantFrom("succeed", "fail", "interrupt"), { maxLength: 30 }),
      async (count, fates) => {
        const runWhenAdmitted = fifoSemaphore(count);
        const started: number[] = [];
        let holders = 0;
        let most = 0;
        const hold = (index: number) =>
          Effect.acquireUseRelease(
            Effect.sync(() => {
              started.push(index);
              most = Math.max(most, ++holders);
            }),
            () => Effect.andThen(Effect.sleep(1), fates[index] === "fail" ? Effect.fail("no") : Effect.void),
            () => Effect.sync(() => holders--),
          ).pipe(runWhenAdmitted, Effect.ignore);
        await Effect.runPromise(
          Effect.gen(function* () {
            const fibers = yield* Effect.forEach(fates, (_, index) => Effect.fork(hold(index)));
            yield* Effect.yieldNow();
            yield* Fiber.interruptAll(fibers.filter((_, index) => fates[index] === "interrupt"));
            yield* Fiber.awaitAll(fibers);
            // Nested, so this ends only if all the permits are free.
            yield* Array.from({ length: count }).reduce((inner) => runWhenAdmitted(inner), Effect.void);
          }),
        );
        expect(most).toBeLessThanOrEqual(count);
        expect(started).toEqual(started.toSorted((a, b) => a - b));
        expect(started).toEqual(
          expect.arrayContaining(fates.flatMap((fate, at) => (fate === "interrupt" ? [] : [at]))),
        );
      },
    ),
  ));
