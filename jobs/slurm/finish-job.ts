// The job after the array. It submits the shards that were killed again, or else writes the results.
import * as Effect from "effect/Effect";
import { CheckFailed } from "../../base/check-failed.ts";
import { messageOf } from "../../base/input-error.ts";
import { listed } from "../../base/wording.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Report, RunResult } from "../../report/types.ts";
import type { GraphError } from "../../stages/prepare.ts";
import { inSession, type Observer } from "../run/session.ts";
import { CANCELLED, MOST_ROUNDS, submitRound, unended, wereCancelled } from "./rounds.ts";
import { jobsNamed } from "./slurm.ts";
import { outcomeIn, type Submission, shardStates } from "./state.ts";
import { finish, submittedRuns } from "./submitted.ts";

/** Gives `undefined` if it left the results to a later round. */
export const finishJob = (
  folder: string,
  submission: Submission,
  observer: Observer,
): Effect.Effect<Report<RunResult> | undefined, GraphError | CheckFailed, Release> =>
  Effect.gen(function* () {
    const { name, array, rounds, options, cwd } = submission;
    const outcome = outcomeIn(folder);
    const killed = yield* unended(folder, submission);
    if (killed.length > 0 && wereCancelled(yield* jobsNamed(name), array))
      return yield* Effect.as(outcome.write({ runs: [], warnings: [], error: CANCELLED }), undefined);
    if (killed.length > 0 && rounds < MOST_ROUNDS) return yield* Effect.as(submitRound(folder, submission), undefined);

    const states = yield* shardStates(folder, submission);
    const report = yield* inSession({ ...options, cwd }, observer, "run", (session) =>
      Effect.flatMap(submittedRuns(session, submission, observer), (runs) => finish(session, runs, states, observer)),
    ).pipe(Effect.tapError((error) => outcome.write({ runs: [], warnings: [], error: messageOf(error) })));
    const gaveUp = `After ${MOST_ROUNDS} tries, these shards had not ended: ${listed(killed.map(String))}. See their logs in ${folder}, and give them more "time" or "memory" if they ran out.`;
    const warnings = [...(killed.length > 0 ? [gaveUp] : []), ...report.warnings];
    yield* outcome.write({ runs: report.runs, warnings, error: null });
    return report;
  }).pipe(
    // There is no outcome, so a command that is watching submits from its own host.
    Effect.catchTag("SlurmFailed", ({ problem }) => new CheckFailed({ message: problem })),
  );
