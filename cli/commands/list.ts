// `titer list`: the benchmarks, metrics and models, or the details of one benchmark.
import { type ListFlags, list } from "../../jobs/benchmarks/list.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { listText } from "../text/list.ts";

export const listCommand = async (
  context: CommandContext,
  what: string | undefined,
  flags: CommonFlags & ListFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => list(project, what, flags));
  printResult(context, flags, result, listText);
  return true;
};
