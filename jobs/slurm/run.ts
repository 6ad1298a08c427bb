// `titer run --executor slurm`. It submits the jobs, or attaches to those already submitted, then watches them and
// gives the same report as a plain run.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { sortedEntries } from "../../base/collections.ts";
import { CheckFailed } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted } from "../../base/wording.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import { Ledger } from "../../cache/ledger.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Project } from "../../project/project.ts";
import type { Options, Report, RunResult } from "../../report/types.ts";
import type { GraphError } from "../../stages/graph.ts";
import { inProject } from "../in-project.ts";
import { inSession, type Observer } from "../run/session.ts";
import { outcomeIn, type Submission, type SubmissionOutcome, stateError, submissionIn } from "./state.ts";
import { earlierSubmission, submit } from "./submit.ts";
import { plannedRuns, writeResults } from "./submitted.ts";
import { cancel, watch, withSubmissionLock } from "./watch.ts";

interface Watcher extends Observer {
  readonly onNews: (text: string) => void;
  readonly onProgress: (line: string) => void;
  /** Whether the user who stopped the command wants the jobs cancelled too. */
  readonly cancels: () => boolean;
}

/**
 * Repeating a command gives the same folder. Concurrency and the spending limit are left out, since they don't change
 * the work.
 */
const folderOf = ({ store, cwd }: Project, { env, numThreads, maxCost, ...options }: Options): string =>
  join(store, "slurm", shortId(digestOf(JSON.stringify([cwd, sortedEntries({ ...options })]))));

const cancelOrDetach = ({ name }: Submission, { cancels, onNews }: Watcher): Effect.Effect<void, never, Warnings> =>
  cancels()
    ? cancel(name).pipe(
        Effect.map(() => onNews("The jobs are cancelled.")),
        Effect.catchAll(({ problem }) => warn(`${problem} The jobs may go on: try "scancel --name=${name}".`)),
      )
    : Effect.sync(() => onNews("The jobs go on, and the same command attaches to them again."));

/**
 * Gives the outcome's results and removes the submission, so that the same command next starts afresh. The logs stay if
 * something went wrong.
 */
const collectOutcome = (
  folder: string,
  { runs, warnings, error }: SubmissionOutcome,
): Effect.Effect<readonly RunResult[], GraphError | CheckFailed, Warnings> =>
  Effect.gen(function* () {
    yield* Effect.forEach(warnings, warn);
    if (error !== null) return yield* new CheckFailed({ message: error });
    yield* Effect.all([submissionIn(folder).remove, outcomeIn(folder).remove]);
    if (runs.every(({ status }) => status === "complete"))
      yield* attempt(() => rmSync(folder, { recursive: true, force: true }), stateError);
    return runs;
  });

export const runOnSlurm = (
  given: Options,
  watcher: Watcher,
): Effect.Effect<Report<RunResult>, GraphError | CheckFailed, Release> =>
  Effect.gen(function* () {
    const { folder, salt } = yield* inProject(given, undefined, (project, settings) => {
      const folder = folderOf(project, given);
      // --disable-cache picks a random salt. Every job, and any command that attaches later, must use the one that was
      // picked first.
      return Effect.map(submissionIn(folder).read, (earlier) => ({
        folder,
        salt: earlier?.options.salt ?? settings.salt,
      }));
    });
    const { disableCache, ...rest } = given;
    const options = { ...rest, ...(salt !== undefined && { salt }) };

    return yield* inSession(options, watcher, "run", (session) =>
      Effect.gen(function* () {
        const runs = yield* plannedRuns(session, watcher);
        const find = Effect.gen(function* () {
          const earlier = yield* earlierSubmission(session, runs, folder);
          return { earlier, submission: earlier ?? (yield* submit(session, runs, folder, options)) };
        });
        // Ctrl-C may come just as the jobs are being submitted, so the submission is read from the folder.
        const stopped = Effect.flatMap(submissionIn(folder).read, (found) =>
          found ? cancelOrDetach(found, watcher) : Effect.void,
        );
        const results = yield* Effect.gen(function* () {
          const { earlier, submission } = yield* withSubmissionLock(folder, find);
          if (submission === undefined) return undefined;
          const { name, shards } = submission;
          watcher.onNews(
            `${earlier ? "Attached to" : "Submitted"} ${counted(shards.length, "shard")} as ${name}, with logs in ${folder}.\n` +
              `The jobs go on if this terminal closes. To cancel them, press Ctrl-C or run "scancel --name=${name}".`,
          );
          const outcome = yield* watch(folder, submission, watcher.onProgress);
          return outcome && (yield* collectOutcome(folder, outcome));
        }).pipe(Effect.onInterrupt(() => Effect.ignore(stopped)));
        if (results) return results;
        // Either there was nothing to submit, or another command collected the outcome. The jobs may have recorded
        // replies on other hosts.
        yield* (yield* Ledger).refresh;
        return yield* writeResults(session, runs, [], watcher);
      }),
    );
  });
