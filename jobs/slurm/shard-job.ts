// The Slurm job for one shard. It saves its state as it goes, so that if it is killed, the next try continues from
// there.
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { messageOf } from "../../base/errors.ts";
import { runName } from "../../manifests/describe.ts";
import type { Tally } from "../../models/money/tally.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Report, ShardResult } from "../../report/types.ts";
import type { GraphError } from "../../stages/graph.ts";
import { type CheckedRun, inSession, type Observer } from "../run/session.ts";
import { workShare } from "../run/shard.ts";
import { type Submission, shardIn, shardState } from "./state.ts";
import { submittedRuns, tallyAfter } from "./submitted.ts";

/**
 * The saved spending runs ahead of the true figure by this fraction of the limit, so that not every call waits for the
 * disk. A killed shard loses that much of its limit.
 */
const HEADROOM = 0.01;

export const shardJob = (
  folder: string,
  submission: Submission,
  index: number,
  observer: Observer,
): Effect.Effect<Report<ShardResult>, GraphError, Release> =>
  Effect.gen(function* () {
    const { options, cwd, count, shards, at } = submission;
    const file = shardIn(folder, index);
    const before = yield* shardState(folder, index);
    const limit = (options.maxCost ?? 0) / shards.length;
    const warnings = new Set(before.warnings);
    const tallies = new Map<string, Tally>();
    const sums = { committed: before.committed, written: before.committed };

    const stateOf = (committed: number, ended: boolean): Parameters<typeof file.write>[0] => ({
      made: {
        ...before.made,
        ...Object.fromEntries([...tallies].map(([run, { made }]) => [run, Object.fromEntries(made)])),
      },
      committed,
      warnings: [...warnings],
      ended,
    });
    const onCommit = (dollars: number): void => {
      sums.committed = before.committed + dollars;
      if (sums.committed <= sums.written) return;
      sums.written = sums.committed + HEADROOM * limit;
      file.writeNow(stateOf(sums.written, false));
    };
    const tallyOf = (run: CheckedRun): Tally => {
      const tally = tallyAfter([before], run);
      tallies.set(runName(run.inputs), tally);
      return tally;
    };
    const onWarning = (text: string): void => {
      // Warnings about one run are not saved, because the finishing job gives them again for the whole run.
      if (![...tallies.keys()].some((run) => text.startsWith(`${run}: `))) warnings.add(text);
      observer.onWarning?.(text);
    };

    // The gateway divides the limit by the number of all shards, but only the submitted ones have a part of it.
    // Multiplying by `count` undoes that division.
    const left = options.maxCost === undefined ? {} : { maxCost: count * Math.max(0, limit - before.committed) };
    const own = { ...options, ...left, cwd, shard: `${index}/${count}` };
    const work = inSession(own, { ...observer, onWarning }, "run", (session) =>
      Effect.flatMap(submittedRuns(session, submission, observer), (runs) => {
        const settings = { ...session.settings, since: at, onCommit };
        return workShare({ ...session, settings }, runs, { index, count }, observer, tallyOf);
      }),
    );
    const saveProgress = Effect.suspend(() => Effect.ignore(file.write(stateOf(sums.written, false))));
    return yield* Effect.raceFirst(work, Effect.forever(Effect.delay(saveProgress, "1 second"))).pipe(
      Effect.onExit((exit) => {
        const wasStopped = Exit.isFailure(exit) && Cause.isInterruptedOnly(exit.cause);
        if (Exit.isFailure(exit) && !wasStopped)
          warnings.add(`A shard stopped: ${messageOf(Cause.squash(exit.cause))}`);
        return Effect.ignore(file.write(stateOf(sums.committed, !wasStopped)));
      }),
    );
  });
