// Makes the same checks as `run`, then submits the shards that have work, unless the same command has already done so.
import { randomBytes } from "node:crypto";
import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { warn } from "../../base/warnings.ts";
import { listed } from "../../base/wording.ts";
import * as Records from "../../cache/records.ts";
import { readLog, standing } from "../../manifests/results.ts";
import { Tally } from "../../models/money/tally.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import type { Options } from "../../report/types.ts";
import type { GraphError, GraphServices } from "../../stages/graph.ts";
import { bertScore } from "../../stages/metric/built-in/bert-score.ts";
import { stageNameOf } from "../../stages/metric/kinds/instance.ts";
import type { Values } from "../../stages/records.ts";
import { shardAssignments } from "../../stages/shard-graph.ts";
import { checkAll } from "../run/readiness.ts";
import type { CheckedRun, Session, SessionServices } from "../run/session.ts";
import { walkLayer } from "../run/session.ts";
import { wholeGraph } from "../run/walks.ts";
import { isAlive, jobsNamed, SCRIPT, type SlurmFailed, scriptIn } from "./commands.ts";
import { submitRound } from "./rounds.ts";
import { outcomeIn, STATE_FORMAT, type Submission, stateError, submissionIn } from "./state.ts";
import { changedSince, digestsOf } from "./submitted.ts";

/** Finds the shards that have work to do, and estimates their calls, from a dry run of each run. */
export const missingWork = (
  session: Session,
  runs: readonly PlannedRun[],
  count: number,
): Effect.Effect<{ readonly shards: number[]; readonly calls: number }, GraphError, SessionServices> =>
  Effect.gen(function* () {
    const [shards, tally] = [new Set<number>(), new Tally()];
    for (const planned of runs) {
      const evaluated = yield* wholeGraph(planned, tally);
      if (evaluated.summary.complete) continue;
      const note = <Trial>(
        questions: Parameters<typeof shardAssignments>[1],
        output: Records.Records<{ readonly trials: readonly Trial[] }>,
        isMissing: (trial: Trial) => boolean,
      ): Effect.Effect<void, GraphError, GraphServices> =>
        Effect.flatMap(shardAssignments(count, questions), ({ output: assigned }) =>
          Records.forEach(Records.join({ assigned, output }), (each) => {
            if (each.output.trials.some(isMissing)) shards.add(each.assigned.shard);
          }),
        );
      for (const part of [evaluated, ...evaluated.branches]) {
        yield* note(part, part.replies.node.output, ({ reply }) => reply === null);
        for (const { node } of part.verdicts) yield* note(part, node.output, ({ state }) => state === "unanswered");
      }
      const heavy = evaluated.metrics.find(({ ingredients }) => ingredients.stage === stageNameOf(bertScore));
      if (heavy) yield* note(evaluated, heavy.output as Records.Records<Values>, (values) => values === null);
    }
    return { shards: [...shards].sort((a, b) => a - b), calls: tally.callsIn("needed") };
  }).pipe(Effect.provide(walkLayer(session, true)));

const DEFAULT_SHARDS = 4;

type Step = Effect.Effect<Submission | undefined, GraphError, SessionServices>;

const asInputError = ({ project }: Session, { problem, isAbsent }: SlurmFailed): InputError =>
  isAbsent
    ? inputError({ file: "--executor" }, problem, "Run this on a host that can submit to Slurm, such as a login node.")
    : inputError(project.file?.placeOf("slurm") ?? {}, problem, 'Check "slurm" in titer.yaml, and that Slurm is up.');

/**
 * Gives this command's earlier submission if its jobs are still running, or if they ended with nobody watching and
 * their results are still current.
 */
export const earlierSubmission = (session: Session, runs: readonly CheckedRun[], folder: string): Step =>
  Effect.gen(function* () {
    const earlier = yield* submissionIn(folder).read;
    if (earlier === undefined) return undefined;
    const changed = changedSince(earlier, runs);
    const added = Object.keys(digestsOf(runs)).filter((name) => !Object.hasOwn(earlier.runs, name));
    const differing = [...changed, ...added];
    if ((yield* jobsNamed(earlier.name)).some(isAlive)) {
      if (differing.length > 0)
        return yield* inputError(
          {},
          `this command's jobs are under way, and ${listed(differing)} changed since they were submitted.`,
          `Let them end, or stop them with "scancel --name=${earlier.name}". Then run it again.`,
        );
      if (earlier.options.maxCost !== session.settings.maxCost)
        yield* warn("The jobs that are under way keep the --max-cost that they were submitted with.");
      return earlier;
    }
    const outcome = yield* outcomeIn(folder).read;
    const latest = standing(yield* readLog(session.suite.folder)).filter(({ withdrawn }) => !withdrawn);
    const isCurrent =
      outcome?.error === null &&
      outcome.runs.every(({ manifest }) => latest.some((line) => line.manifest === manifest));
    return isCurrent && differing.length === 0 ? earlier : undefined;
  }).pipe(Effect.catchTag("SlurmFailed", (failure) => asInputError(session, failure)));

/** Gives `undefined`, and submits nothing, if no shard has work to do. */
export const submit = (
  session: Session,
  runs: readonly CheckedRun[],
  folder: string,
  { env, cwd, updateSources, ...options }: Options,
): Step =>
  Effect.gen(function* () {
    yield* checkAll(session, runs);
    const slurm = session.project.file?.value.slurm ?? {};
    const count = slurm.shards ?? DEFAULT_SHARDS;
    const { shards, calls } = yield* missingWork(session, runs, count);
    if (shards.length === 0) return yield* Effect.as(submissionIn(folder).remove, undefined);

    yield* attempt(() => {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder, { recursive: true });
      writeFileSync(scriptIn(folder), SCRIPT);
    }, stateError);
    const submission: Submission = {
      format: STATE_FORMAT,
      name: `titer-${randomBytes(6).toString("hex")}`,
      at: yield* Clock.currentTimeMillis,
      command: [process.execPath, realpathSync(process.argv[1] ?? "")],
      cwd: session.project.cwd,
      options,
      runs: digestsOf(runs),
      slurm,
      count,
      shards,
      calls,
      rounds: 0,
      array: null,
    };
    yield* Effect.catchTag(submitRound(folder, submission), "SlurmFailed", (failure) => asInputError(session, failure));
    return submission;
  });
