// `titer compare` and `titer breakdown`: a test of the difference between two results, and scores by group.
import { breakdown, compare } from "../../jobs/results/compare.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { breakdownText, compareText } from "../text/compare.ts";

type MetricFlags = CommonFlags & { readonly metric?: string };

export const compareCommand = async (
  context: CommandContext,
  first: string,
  second: string,
  flags: MetricFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => compare(project, first, second, flags.metric));
  printResult(context, flags, result, compareText);
  return true;
};

export const breakdownCommand = async (
  context: CommandContext,
  id: string,
  flags: MetricFlags & { readonly by: string[] },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => breakdown(project, id, flags.by, flags.metric));
  printResult(context, flags, result, breakdownText);
  return true;
};
