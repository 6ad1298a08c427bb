// The commands that make and list results.
import { type Example, init } from "../../jobs/init.ts";
import { log } from "../../jobs/results/log.ts";
import { run } from "../../jobs/run/run.ts";
import { status } from "../../jobs/run/status.ts";
import type { Options, Report, RunResult, ShardOptions } from "../../report/types.ts";
import { print, warn } from "../output.ts";
import { type Flags, failUnless, show, stoppably } from "../perform.ts";
import { openProgress } from "../progress.ts";
import { logText } from "../text/log.ts";
import { isShareDone, runText, shardText } from "../text/run.ts";
import { statusText } from "../text/status.ts";

const shardCommand = async (options: ShardOptions, flags: Flags): Promise<void> => {
  const [{ runShard }, progress] = await Promise.all([import("../../jobs/run/shard.ts"), openProgress()]);
  const report = await stoppably(runShard(options, progress)).finally(progress.close);
  failUnless(isShareDone(show(flags, report, (shown) => shardText(options.shard, shown)).runs) && !report.unpushed);
};

const runHere = async (options: Options): Promise<Report<RunResult>> => {
  const progress = await openProgress();
  return stoppably(run(options, progress)).finally(progress.close);
};

interface RunOptions extends Partial<ShardOptions> {
  readonly executor?: "slurm";
}

export const runCommand = async ({ shard, executor, ...options }: RunOptions, flags: Flags): Promise<void> => {
  if (shard !== undefined) return shardCommand({ ...options, shard }, flags);
  const report = await (executor ? (await import("./slurm.ts")).throughSlurm(options) : runHere(options));
  failUnless(show(flags, report, runText).runs.every((result) => result.status === "complete"));
};

export const statusCommand = async (options: Options, flags: Flags): Promise<void> => {
  show(flags, await stoppably(status(options, { onWarning: warn })), statusText);
};

export const logCommand = async ({ json = false, ...options }: Flags): Promise<void> => {
  show({ json }, { results: await stoppably(log(options)) }, ({ results }) => logText(results));
};

export const initCommand = async (folder: string, { example }: { readonly example: Example }): Promise<void> => {
  const files = await stoppably(init(folder, example));
  const next = folder === "." ? 'Next, "titer run".' : `Next, go into ${folder} and type "titer run".`;
  print(
    [
      "Wrote a starter project:",
      ...files.map((file) => `  ${file}`),
      "",
      `${next} It needs no network and no key.`,
    ].join("\n"),
  );
};
