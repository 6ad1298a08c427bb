// `titer status`: which runs are stale and why, and what it would cost to bring them up to date.
import { status } from "../../jobs/run/status.ts";
import { printResult, projectOptions, runJob } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { warningPrinter } from "../context.ts";
import type { RunFlags } from "../helm-flags.ts";
import { runOptions } from "../helm-flags.ts";
import { statusText } from "../text/status.ts";

export const statusCommand = async (
  context: CommandContext,
  entries: readonly string[],
  flags: RunFlags,
): Promise<boolean> => {
  const options = { ...runOptions(entries, flags), ...projectOptions(context) };
  const report = await runJob(context, status(options, { onWarning: warningPrinter(context) }));
  printResult(context, flags, report, statusText);
  return true;
};
