// Checks a run as `run` does, and submits what it lacks, unless the same command has done so already.
import { randomBytes } from "node:crypto";
import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { warn } from "../../base/notes.ts";
import { listed } from "../../base/wording.ts";
import { readLog } from "../../manifests/results.ts";
import type { Options } from "../../report/types.ts";
import type { GraphError } from "../../stages/prepare.ts";
import { checkAll } from "../run/readiness.ts";
import type { CheckedRun, Session, SessionServices } from "../run/session.ts";
import { missingWork } from "./missing.ts";
import { submitRound } from "./rounds.ts";
import { SCRIPT, scriptIn } from "./sbatch.ts";
import { isAlive, jobsNamed, type SlurmFailed } from "./slurm.ts";
import { outcomeIn, STATE_FORMAT, type Submission, stateError, submissionIn } from "./state.ts";
import { changedSince, digestsOf } from "./submitted.ts";

const DEFAULT_SHARDS = 4;

type Step = Effect.Effect<Submission | undefined, GraphError, SessionServices>;

const refusal = ({ project }: Session, { problem, isAbsent }: SlurmFailed): InputError =>
  isAbsent
    ? inputError({ file: "--executor" }, problem, "Run this on a host that can submit to Slurm, such as a login node.")
    : inputError(project.file?.placeOf("slurm") ?? {}, problem, 'Check "slurm" in titer.yaml, and that Slurm is up.');

/** One that is under way, or whose results came while no one was watching and still stand. */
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
    const log = yield* readLog(session.suite.folder);
    const stands =
      outcome?.error === null &&
      outcome.runs.every(({ name, manifest }) => log.findLast((line) => line.name === name)?.manifest === manifest);
    return stands && differing.length === 0 ? earlier : undefined;
  }).pipe(Effect.catchTag("SlurmFailed", (failure) => refusal(session, failure)));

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
    yield* Effect.catchTag(submitRound(folder, submission), "SlurmFailed", (failure) => refusal(session, failure));
    return submission;
  });
