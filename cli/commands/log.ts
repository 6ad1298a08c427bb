// `titer log`: a table of every result so far.
import { log } from "../../jobs/results/log.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, projectOptions, runJob } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { logText } from "../text/log.ts";

export const logCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const results = await runJob(context, log(projectOptions(context, flags)));
  printResult(context, flags, { results }, () => logText(results));
  return true;
};
