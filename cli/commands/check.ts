// `titer check`: checks benchmarks without calling a model, and prints a few of their prompts.
import { type CheckFlags, check } from "../../jobs/benchmarks/check.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { checkText } from "../text/check.ts";

export const checkCommand = async (
  context: CommandContext,
  entries: readonly string[],
  flags: CommonFlags & CheckFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => check(project, entries, flags));
  printResult(context, flags, result, checkText);
  return result.ok;
};
