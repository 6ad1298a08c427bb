// Puts the index writes that come close together into one transaction, since a commit costs far more than a write.
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { indexError, type StoreError } from "./errors.ts";

export interface GroupCommit {
  /**
   * Queues a write and waits for its commit. Writes happen in the order in which they were queued, even if the wait is
   * interrupted.
   */
  readonly write: <A>(action: () => A) => Effect.Effect<A, StoreError>;
  /** Queues a write without waiting. `resume` is called with its result after the commit. */
  readonly writeLater: (action: () => unknown, resume?: Write["resume"]) => void;
  /** Commits the queued writes now. */
  readonly commit: () => void;
}

interface Write {
  readonly action: () => unknown;
  readonly resume: undefined | ((outcome: Exit.Exit<unknown, StoreError>) => void);
}

export const groupCommit = (transaction: <A>(action: () => A) => A): GroupCommit => {
  let waiting: Write[] = [];

  const outcomesOf = (writes: readonly Write[]): Exit.Exit<unknown, StoreError>[] => {
    try {
      return transaction(() => writes.map(({ action }) => Exit.succeed(action())));
    } catch (cause) {
      return writes.map(() => Exit.fail(indexError(cause)));
    }
  };

  const commit = (): void => {
    const writes = waiting;
    waiting = [];
    if (writes.length > 0) for (const [at, outcome] of outcomesOf(writes).entries()) writes[at]?.resume?.(outcome);
  };

  const add = (write: Write): void => {
    // The HTTP client sends its waiting requests at the end of this turn. The commit comes a turn later, so that the work
    // which it resumes doesn't hold them up.
    if (waiting.push(write) === 1) setImmediate(() => setImmediate(commit));
  };

  return {
    write: <A>(action: () => A): Effect.Effect<A, StoreError> =>
      Effect.async((resume) => add({ action, resume: resume as NonNullable<Write["resume"]> })),
    writeLater: (action: () => unknown, resume?: Write["resume"]): void => add({ action, resume }),
    commit,
  };
};
