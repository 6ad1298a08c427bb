// `titer run`: brings results up to date, in this process, as one shard of several, or through Slurm.
import { run } from "../../jobs/run/run.ts";
import type { Options, Report, RunResult, ShardOptions } from "../../report/types.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, projectOptions, runJob } from "../command.ts";
import type { CommandContext } from "../context.ts";
import type { RunFlags } from "../helm-flags.ts";
import { runOptions } from "../helm-flags.ts";
import { openProgress } from "../progress.ts";
import { isShareDone, runText, shardText } from "../text/run.ts";

const runOneShard = async (context: CommandContext, options: ShardOptions, flags: CommonFlags): Promise<boolean> => {
  const [{ runShard }, progress] = await Promise.all([import("../../jobs/run/shard.ts"), openProgress(context)]);
  const report = await runJob(context, runShard({ ...options, ...projectOptions(context) }, progress)).finally(
    progress.close,
  );
  printResult(context, flags, report, () => shardText(options.shard, report));
  return isShareDone(report.runs) && !report.unpushed;
};

const runLocally = async (context: CommandContext, options: Options): Promise<Report<RunResult>> => {
  const progress = await openProgress(context);
  return runJob(context, run({ ...options, ...projectOptions(context) }, progress)).finally(progress.close);
};

export const runCommand = async (
  context: CommandContext,
  entries: readonly string[],
  { shard, executor, ...flags }: RunFlags & { readonly shard?: string; readonly executor?: "slurm" },
): Promise<boolean> => {
  if (flags.dryRun) return (await import("./status.ts")).statusCommand(context, entries, flags);
  const options = runOptions(entries, flags);
  if (shard !== undefined) return runOneShard(context, { ...options, shard }, flags);
  const runAll = executor === "slurm" ? (await import("./slurm.ts")).runThroughSlurm : runLocally;
  const report = await runAll(context, options);
  printResult(context, flags, report, runText);
  return report.runs.every(({ status }) => status === "complete");
};
