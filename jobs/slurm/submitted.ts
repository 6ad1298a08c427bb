// What the command and its Slurm jobs have in common: checking that the runs are the ones that were submitted, and
// writing their results.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { listed } from "../../base/wording.ts";
import { digestOf } from "../../cache/digest.ts";
import { runName } from "../../manifests/describe.ts";
import { Tally } from "../../models/money/tally.ts";
import type { RunResult } from "../../report/types.ts";
import type { GraphError } from "../../stages/graph.ts";
import { complete } from "../run/run.ts";
import {
  type CheckedRun,
  checkedRuns,
  type Observer,
  type Session,
  type SessionServices,
  walkLayer,
} from "../run/session.ts";
import type { ShardState, Submission } from "./state.ts";

export const digestsOf = (runs: readonly CheckedRun[]): Submission["runs"] =>
  Object.fromEntries(runs.map(({ inputs }) => [runName(inputs), digestOf(JSON.stringify(inputs))]));

export const changedSince = ({ runs }: Submission, now: readonly CheckedRun[]): string[] => {
  const digests = digestsOf(now);
  return Object.keys(runs).filter((name) => digests[name] !== runs[name]);
};

export const plannedRuns = (
  session: Session,
  observer: Observer,
): Effect.Effect<CheckedRun[], GraphError, SessionServices> =>
  Effect.provide(checkedRuns(session, observer), walkLayer(session, false));

const changed = (names: readonly string[]): InputError =>
  inputError({}, `the inputs of ${listed(names)} changed after the jobs were submitted.`, "Submit them again.");

/**
 * Gives the runs that were submitted, and fails if any has changed. A job may start hours later, and must not pay for
 * anything that was added or edited meanwhile, since nobody has checked that.
 */
export const submittedRuns = (
  session: Session,
  submission: Submission,
  observer: Observer,
): Effect.Effect<CheckedRun[], GraphError, SessionServices> =>
  Effect.flatMap(plannedRuns(session, observer), (runs) => {
    const names = changedSince(submission, runs);
    return names.length > 0
      ? changed(names)
      : Effect.succeed(runs.filter(({ inputs }) => Object.hasOwn(submission.runs, runName(inputs))));
  });

/** A tally that starts with the calls that these shards have already made for the run. */
export const tallyAfter = (states: readonly ShardState[], { inputs }: CheckedRun): Tally => {
  const tally = new Tally();
  for (const { made } of states)
    for (const [model, sum] of Object.entries(made[runName(inputs)] ?? {})) tally.addMade(model, sum, sum.calls);
  return tally;
};

/**
 * Writes the results from recorded replies alone. A call here could exceed the spending limit, or repeat a request that
 * was refused to a shard.
 */
export const writeResults = (
  session: Session,
  runs: readonly CheckedRun[],
  states: readonly ShardState[],
  observer: Observer,
): Effect.Effect<RunResult[], GraphError, SessionServices> =>
  Effect.provide(
    complete(session, runs, observer, (run) => tallyAfter(states, run)),
    walkLayer({ ...session, settings: { ...session.settings, onlyRecalls: true, retryFailed: false } }, false),
  );
