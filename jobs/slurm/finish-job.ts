// The Slurm job that runs after the array of shards. It submits killed shards again, or else writes the results.
import * as Effect from "effect/Effect";
import { CheckFailed, messageOf } from "../../base/errors.ts";
import { listed } from "../../base/wording.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Report, RunResult } from "../../report/types.ts";
import type { GraphError } from "../../stages/graph.ts";
import { inSession, type Observer } from "../run/session.ts";
import { jobsNamed } from "./commands.ts";
import { CANCELLED, MAX_ROUNDS, submitRound, unfinishedShards, wereCancelled } from "./rounds.ts";
import { outcomeIn, type Submission, shardStates } from "./state.ts";
import { submittedRuns, writeResults } from "./submitted.ts";

/** Gives `undefined` if it left the results to a later round. */
export const finishJob = (
  folder: string,
  submission: Submission,
  observer: Observer,
): Effect.Effect<Report<RunResult> | undefined, GraphError | CheckFailed, Release> =>
  Effect.gen(function* () {
    const { name, array, rounds, options, cwd } = submission;
    const outcome = outcomeIn(folder);
    const killed = yield* unfinishedShards(folder, submission);
    if (killed.length > 0 && wereCancelled(yield* jobsNamed(name), array))
      return yield* Effect.as(outcome.write({ runs: [], warnings: [], error: CANCELLED }), undefined);
    if (killed.length > 0 && rounds < MAX_ROUNDS) return yield* Effect.as(submitRound(folder, submission), undefined);

    const states = yield* shardStates(folder, submission);
    const report = yield* inSession({ ...options, cwd }, observer, "run", (session) =>
      Effect.flatMap(submittedRuns(session, submission, observer), (runs) =>
        writeResults(session, runs, states, observer),
      ),
    ).pipe(Effect.tapError((error) => outcome.write({ runs: [], warnings: [], error: messageOf(error) })));
    const gaveUp = `After ${MAX_ROUNDS} tries, these shards had not ended: ${listed(killed.map(String))}. See their logs in ${folder}, and give them more "time" or "memory" if they ran out.`;
    const warnings = [...(killed.length > 0 ? [gaveUp] : []), ...report.warnings];
    yield* outcome.write({ runs: report.runs, warnings, error: null });
    return report;
  }).pipe(
    // No outcome is written in this case, so a command that is watching will submit the next round from its own host.
    Effect.catchTag("SlurmFailed", ({ problem }) => new CheckFailed({ message: problem })),
  );
