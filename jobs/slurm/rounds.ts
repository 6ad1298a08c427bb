// Submits one round of Slurm jobs: an array of the shards that have not ended, and a finishing job that runs after
// them.
import * as Effect from "effect/Effect";
import { arrayArguments, finishArguments, type SlurmFailed, type SlurmJob, sbatch, scancel } from "./commands.ts";
import { type StateError, type Submission, shardState, submissionIn } from "./state.ts";

/** Without a limit, a shard that always runs out of memory would be submitted for ever. */
export const MAX_ROUNDS = 4;

export const CANCELLED =
  "the jobs were cancelled. Every reply that came is recorded, and the same command goes on from there.";

export const unfinishedShards = (folder: string, { shards }: Submission): Effect.Effect<number[], StateError> =>
  Effect.filter(shards, (index) => Effect.map(shardState(folder, index), ({ ended }) => !ended));

/**
 * Whether someone meant to stop the run. One cancelled task among several counts as a kill, and is tried again. Any
 * wider cancellation means that the spending should stop.
 */
export const wereCancelled = (jobs: readonly SlurmJob[], array: string | null): boolean => {
  const isCancelled = ({ state }: SlurmJob): boolean => state === "CANCELLED";
  const tasks = jobs.filter(({ id }) => id === array);
  const cancelled = tasks.filter(isCancelled).length;
  return (
    jobs.some((job) => !job.isTask && isCancelled(job)) || cancelled > 1 || (cancelled === 1 && tasks.length === 1)
  );
};

export const submitRound = (folder: string, last: Submission): Effect.Effect<void, SlurmFailed | StateError> =>
  Effect.gen(function* () {
    const file = submissionIn(folder);
    const shards = yield* unfinishedShards(folder, last);
    const next = { ...last, rounds: last.rounds + 1, array: null };
    yield* file.write(next);
    const array = shards.length > 0 ? yield* sbatch(arrayArguments(folder, next, shards)) : null;
    yield* file.write({ ...next, array });
    yield* Effect.tapError(sbatch(finishArguments(folder, next, array)), () =>
      array === null ? Effect.void : Effect.ignore(scancel(array)),
    );
  }).pipe(Effect.uninterruptible);
