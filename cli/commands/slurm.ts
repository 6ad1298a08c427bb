// `titer run --executor slurm`, and the hidden command `titer slurm-job` that each submitted job runs.
import * as Effect from "effect/Effect";
import { inputError } from "../../base/errors.ts";
import type { Role } from "../../jobs/slurm/commands.ts";
import { finishJob } from "../../jobs/slurm/finish-job.ts";
import { runOnSlurm } from "../../jobs/slurm/run.ts";
import { shardJob } from "../../jobs/slurm/shard-job.ts";
import { submissionIn } from "../../jobs/slurm/state.ts";
import type { Options, Report, RunResult } from "../../report/types.ts";
import { runJob } from "../command.ts";
import { type CommandContext, print } from "../context.ts";
import { openProgress, openStatusLine } from "../progress.ts";
import { callsLine, isShardDone } from "../text/scores.ts";

/**
 * This needs a process of its own, because the submitted jobs start the same program with the same environment.
 * No `cwd` is added to the options: their digest names the submission, and a later command must find it by that name.
 */
export const runThroughSlurm = async (context: CommandContext, options: Options): Promise<Report<RunResult>> => {
  const { close, ...display } = await openStatusLine(context);
  let wasInterrupted = false;
  // Ctrl-C cancels the jobs, so that it stops the spending as in a local run. Closing the terminal leaves them running.
  context.events.once("SIGINT", () => {
    wasInterrupted = true;
    close();
  });
  return runJob(context, runOnSlurm(options, { ...display, cancels: () => wasInterrupted })).finally(close);
};

export const slurmJobCommand = async (context: CommandContext, role: Role, folder: string): Promise<boolean> => {
  const progress = await openProgress(context);
  const job = Effect.gen(function* () {
    const submission = yield* submissionIn(folder).read;
    // A job that Slurm requeued may outlive its submission, and find the files of a later one in the folder.
    if (submission === undefined || submission.name !== context.env.SLURM_JOB_NAME)
      return yield* inputError({ file: folder }, "this job's submission is over.", 'Use "titer run --executor slurm".');
    if (role === "finish") {
      const report = yield* finishJob(folder, submission, progress);
      return { runs: report?.runs, ok: !report || report.runs.every(({ status }) => status === "complete") };
    }
    const { runs } = yield* shardJob(folder, submission, Number(context.env.SLURM_ARRAY_TASK_ID), progress);
    return { runs, ok: isShardDone(runs) };
  });
  const { runs, ok } = await runJob(context, job).finally(progress.close);
  if (runs) print(context, callsLine(runs));
  return ok;
};
