// Polls a submission until it has an outcome. The jobs don't depend on this, and go on if nobody is watching.
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { CheckFailed } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, dollars, nonZero, withCommas } from "../../base/wording.ts";
import { Claims } from "../../cache/claims.ts";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import { isAlive, jobsNamed, type SlurmFailed, type SlurmJob, scancel } from "./commands.ts";
import { CANCELLED, MAX_ROUNDS, submitRound, wereCancelled } from "./rounds.ts";
import {
  outcomeIn,
  type ShardState,
  type StateError,
  type Submission,
  type SubmissionOutcome,
  shardStates,
  submissionIn,
} from "./state.ts";

const FIRST_POLL_MILLIS = 250;
/** Slurm's controller serves the whole cluster, so a long job is polled less and less often, down to this interval. */
const LONGEST_POLL_MILLIS = 20_000;

const pollSchedule = Schedule.union(Schedule.exponential(FIRST_POLL_MILLIS, 1.1), Schedule.spaced(LONGEST_POLL_MILLIS));

/** Runs a step under a lock on the submission. Without it, two commands could both find no job and both submit. */
export const withSubmissionLock = <A, E, R>(
  folder: string,
  step: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | StateError, R | Claims> =>
  Effect.flatMap(Claims, ({ hold }) => hold(digestOf(folder) as RequestKey, step));

export const progressOf = (
  { calls, rounds }: Pick<Submission, "calls" | "rounds">,
  jobs: readonly SlurmJob[],
  states: readonly ShardState[],
): string => {
  const live = jobs.filter(isAlive);
  const tasks = live.filter(({ isTask }) => isTask);
  const waiting = tasks.filter(({ state }) => state === "PENDING");
  const ended = states.filter((state) => state.ended).length;
  const running = Math.min(tasks.length - waiting.length, states.length - ended);
  const stopped = states.length - ended - running - waiting.length;
  const next = tasks.length > 0 ? waiting[0] : live.find(({ state }) => state === "PENDING");
  const made = states.flatMap((state) => Object.values(state.made)).flatMap((models) => Object.values(models));
  const sum = (field: "calls" | "dollars"): number => made.reduce((total, each) => total + each[field], 0);
  return [
    `Shards: ${nonZero({ ended, running, waiting: waiting.length, stopped }).join(", ")}.`,
    ...(tasks.length === 0 ? ["Finishing."] : []),
    ...(next && !/^(None|Dependency)$/.test(next.reason) ? [`Slurm's reason to wait: ${next.reason}.`] : []),
    `${withCommas(sum("calls"))} of about ${counted(calls, "call")} made${sum("dollars") > 0 ? `, for ${dollars(sum("dollars"))}` : ""}.`,
    ...(rounds > 1 ? [`Try ${rounds} of ${MAX_ROUNDS}.`] : []),
  ].join(" ");
};

type Poll = Effect.Effect<
  SubmissionOutcome | "gone" | "alive",
  SlurmFailed | StateError | CheckFailed,
  Claims | Warnings
>;

const endOf = (folder: string, name: string): Effect.Effect<SubmissionOutcome | "gone" | undefined, StateError> =>
  Effect.map(Effect.all([outcomeIn(folder).read, submissionIn(folder).read]), ([outcome, submission]) =>
    submission?.name === name ? outcome : "gone",
  );

/**
 * Once no job is alive there should be an outcome. If the finishing job was killed or could not submit, there is none,
 * and this submits the next round in its place.
 */
const afterLastJob = (folder: string, name: string): Poll =>
  Effect.gen(function* () {
    const jobs = yield* jobsNamed(name);
    if (jobs.some(isAlive)) return "alive";
    const [end, submission] = yield* Effect.all([endOf(folder, name), submissionIn(folder).read]);
    if (end !== undefined || submission === undefined) return end ?? "gone";
    if (wereCancelled(jobs, submission.array)) return yield* new CheckFailed({ message: CANCELLED });
    if (submission.rounds >= MAX_ROUNDS)
      return yield* new CheckFailed({
        message: `the jobs gave no result in ${MAX_ROUNDS} tries, and the last ended as ${jobs.findLast(({ isTask }) => !isTask)?.state ?? "unknown"}. See the logs in ${folder}. If there are none, check that the nodes can reach that folder, the project and Titer.`,
      });
    return yield* Effect.as(submitRound(folder, submission), "alive" as const);
  });

/** Gives `undefined` if another command that was watching has collected the outcome. */
export const watch = (
  folder: string,
  submission: Submission,
  onProgress: (line: string) => void,
): Effect.Effect<SubmissionOutcome | undefined, StateError | CheckFailed, Claims | Warnings> => {
  const { name } = submission;
  const poll: Poll = Effect.gen(function* () {
    const jobs = yield* jobsNamed(name);
    const states = yield* shardStates(folder, submission);
    for (const { warnings } of states) yield* Effect.forEach(warnings, warn);
    if (!jobs.some(isAlive))
      return (yield* endOf(folder, name)) ?? (yield* withSubmissionLock(folder, afterLastJob(folder, name)));
    onProgress(progressOf((yield* submissionIn(folder).read) ?? submission, jobs, states));
    return "alive";
  });
  return poll.pipe(
    // Retry for about a minute, since queries to a busy controller often time out.
    Effect.retry({ while: ({ _tag }) => _tag === "SlurmFailed", times: 6, schedule: Schedule.exponential("1 second") }),
    Effect.catchTag(
      "SlurmFailed",
      ({ problem }) => new CheckFailed({ message: `${problem} Any jobs go on, and the same command attaches again.` }),
    ),
    Effect.repeat({ schedule: Schedule.passthrough(pollSchedule), while: (seen) => seen === "alive" }),
    Effect.map((seen) => (typeof seen === "string" ? undefined : (seen as SubmissionOutcome))),
  );
};

/** Cancels again until no job is alive, since a finishing job may submit more just as it is cancelled. */
export const cancel = (name: string): Effect.Effect<void, SlurmFailed> =>
  Effect.andThen(scancel(`--name=${name}`), jobsNamed(name)).pipe(
    Effect.repeat({ schedule: pollSchedule, while: (jobs) => jobs.some(isAlive) }),
    Effect.asVoid,
  );
