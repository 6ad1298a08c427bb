// The one bridge from code that throws or rejects into Effect's error channel.
import * as Effect from "effect/Effect";
import { InputError } from "./errors.ts";

/** Runs `action`, waits for it if it returns a promise, and fails with `toError(cause)` if it throws or rejects. */
export const attempt = <A, E>(action: () => A, toError: (cause: unknown) => E): Effect.Effect<Awaited<A>, E> =>
  Effect.suspend(() => {
    try {
      const result = action();
      if (!(result instanceof Promise)) return Effect.succeed(result as Awaited<A>);
      // The handlers are attached at once, so that a rejection is never unhandled if the fiber is interrupted.
      const settled = result.then(Effect.succeed, (cause) => Effect.failSync(() => toError(cause)));
      return Effect.flatten(Effect.promise<Effect.Effect<Awaited<A>, E>>(() => settled));
    } catch (cause) {
      return Effect.fail(toError(cause));
    }
  });

/** For code that throws an `InputError` on purpose, as readers do. That error is kept, and any other is converted. */
export const inputErrorOr =
  <E>(toError: (cause: unknown) => E) =>
  (cause: unknown): InputError | E =>
    cause instanceof InputError ? cause : toError(cause);
