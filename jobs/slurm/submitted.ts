// What the command and Slurm's jobs must agree on: which runs were submitted, and how they are brought to a result.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { listed } from "../../base/wording.ts";
import { digestOf } from "../../cache/digest.ts";
import { runName } from "../../manifests/describe.ts";
import { Tally } from "../../models/money/tally.ts";
import type { RunResult } from "../../report/types.ts";
import type { GraphError } from "../../stages/prepare.ts";
import { complete } from "../run/run.ts";
import {
  type CheckedRun,
  checkedRuns,
  type Observer,
  type Session,
  type SessionServices,
  walking,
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
  Effect.provide(checkedRuns(session, observer), walking(session, false));

const changed = (names: readonly string[]): InputError =>
  inputError({}, `the inputs of ${listed(names)} changed after the jobs were submitted.`, "Submit them again.");

/** A job may start hours later. It pays for nothing that was added or edited meanwhile, as no one has checked that. */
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

export const tallyAfter = (states: readonly ShardState[], { inputs }: CheckedRun): Tally => {
  const tally = new Tally();
  for (const { made } of states)
    for (const [model, sum] of Object.entries(made[runName(inputs)] ?? {})) tally.addMade(model, sum, sum.calls);
  return tally;
};

/** It makes no call: one here would pass the cap, or ask again where a shard was refused. */
export const finish = (
  session: Session,
  runs: readonly CheckedRun[],
  states: readonly ShardState[],
  observer: Observer,
): Effect.Effect<RunResult[], GraphError, SessionServices> =>
  Effect.provide(
    complete(session, runs, observer, (run) => tallyAfter(states, run)),
    walking({ ...session, settings: { ...session.settings, onlyRecalls: true, retryFailed: false } }, false),
  );
