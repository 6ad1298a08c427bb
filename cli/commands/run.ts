// `titer run`: brings results up to date, in this process, as one shard of several, or through Slurm.

import { counted } from "../../base/wording.ts";
import { run } from "../../jobs/run/run.ts";
import type { Options, Report, RunResult, ShardOptions, ShardResult } from "../../report/types.ts";
import { type CommonFlags, printResult, projectOptions, runJob } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { type RunFlags, runOptions } from "../helm-flags.ts";
import { openProgress } from "../progress.ts";
import { usageLines } from "../text/cost.ts";
import { overviewLines, unavailableLines } from "../text/overview.ts";
import { callsLine, isShardDone, scoreLines } from "../text/scores.ts";

/** The width of output that doesn't go to a terminal. */
const PLAIN_WIDTH = 100;

const runText = ({ suite, runs, unavailable }: Report<RunResult>, width: number): string => {
  const incomplete = runs.filter(({ status }) => status !== "complete").length;
  return [
    ...scoreLines(runs),
    ...usageLines(runs.flatMap(({ usage }) => usage)),
    ...overviewLines(runs, width),
    "",
    `${callsLine(runs)} Manifests are in results/${suite}/.`,
    ...(incomplete > 0
      ? [`Incomplete: ${counted(incomplete, "run")}. A score with missing instances covers only the rest.`]
      : []),
    ...unavailableLines(unavailable),
  ].join("\n");
};

const shardText = (shard: string, { runs }: Report<ShardResult>): string =>
  [
    ...runs.map(
      ({ name, instances, calls }) =>
        `${name}  ${counted(instances, "instance")}${calls.failed > 0 ? "  INCOMPLETE" : ""}`,
    ),
    ...usageLines(runs.flatMap(({ usage }) => usage)),
    "",
    callsLine(runs),
    isShardDone(runs)
      ? `Shard ${shard} is done. Once all are, the same command without --shard gives the scores, and makes no call.`
      : `Shard ${shard} is not done. Run it again: only what is missing is sent.`,
  ].join("\n");

const runOneShard = async (context: CommandContext, options: ShardOptions, flags: CommonFlags): Promise<boolean> => {
  const [{ runShard }, progress] = await Promise.all([import("../../jobs/run/shard.ts"), openProgress(context)]);
  const report = await runJob(context, runShard({ ...options, ...projectOptions(context) }, progress)).finally(
    progress.close,
  );
  printResult(context, flags, report, () => shardText(options.shard, report));
  return isShardDone(report.runs) && !report.unpushed && !report.unavailable;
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
  printResult(context, flags, report, () => runText(report, context.stdout.columns || PLAIN_WIDTH));
  return report.runs.every(({ status }) => status === "complete") && !report.unavailable;
};
