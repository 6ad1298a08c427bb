// `titer diff`: which inputs of two results differ, and which instances changed their values.
import { diff } from "../../jobs/results/audit.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { diffText } from "../text/diff.ts";

export const diffCommand = async (
  context: CommandContext,
  first: string,
  second: string,
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => diff(project, first, second));
  printResult(context, flags, result, diffText);
  return true;
};
