// `titer run --executor slurm`, and the command that its jobs run.
import * as Effect from "effect/Effect";
import { inputError } from "../../base/input-error.ts";
import { finishJob } from "../../jobs/slurm/finish-job.ts";
import { runOnSlurm } from "../../jobs/slurm/run.ts";
import type { Role } from "../../jobs/slurm/sbatch.ts";
import { shardJob } from "../../jobs/slurm/shard-job.ts";
import { submissionIn } from "../../jobs/slurm/state.ts";
import type { Options, Report, RunResult } from "../../report/types.ts";
import { print } from "../output.ts";
import { failUnless, stoppably } from "../perform.ts";
import { openLine, openProgress } from "../progress.ts";
import { callsLine, isShareDone } from "../text/run.ts";

export const throughSlurm = async (options: Options): Promise<Report<RunResult>> => {
  const { close, ...display } = await openLine();
  let wasInterrupted = false;
  // Ctrl-C stops the spending, as in a plain run. A closed terminal doesn't.
  process.once("SIGINT", () => {
    wasInterrupted = true;
    close();
  });
  return stoppably(runOnSlurm(options, { ...display, cancels: () => wasInterrupted })).finally(close);
};

export const slurmJobCommand = async (role: Role, folder: string): Promise<void> => {
  const progress = await openProgress();
  const job = Effect.gen(function* () {
    const submission = yield* submissionIn(folder).read;
    const index = Number(process.env.SLURM_ARRAY_TASK_ID);
    // A job that Slurm requeued may outlive its submission, and find a later one's files.
    if (submission === undefined || submission.name !== process.env.SLURM_JOB_NAME)
      return yield* inputError({ file: folder }, "this job's submission is over.", 'Use "titer run --executor slurm".');
    if (role === "finish") {
      const report = yield* finishJob(folder, submission, progress);
      if (report) failUnless(report.runs.every(({ status }) => status === "complete"));
      return report?.runs;
    }
    const { runs } = yield* shardJob(folder, submission, index, progress);
    failUnless(isShareDone(runs));
    return runs;
  });
  const runs = await stoppably(job).finally(progress.close);
  if (runs) print(callsLine(runs));
};
