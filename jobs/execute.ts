// Runs a job as a promise, for the command and the library. The promise rejects with the job's own error, where
// Effect's `runPromise` would wrap it.
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { Release, thisRelease } from "../pipeline/release.ts";

/** If `signal` is aborted, the job stops and cleans up, and the promise then rejects with the signal's reason. */
export const execute = async <A, E>(job: Effect.Effect<A, E, Release>, signal?: AbortSignal): Promise<A> => {
  signal?.throwIfAborted();
  const exit = await Effect.runPromiseExit(Effect.provideService(job, Release, thisRelease), signal && { signal });
  if (Exit.isSuccess(exit)) return exit.value;
  throw signal?.aborted ? signal.reason : Cause.squash(exit.cause);
};
