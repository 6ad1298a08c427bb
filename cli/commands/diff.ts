// `titer diff`: what differs between two results, or between two states of a study.
import { diff } from "../../jobs/results/diff.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { diffText } from "../text/diff.ts";
import { studyDiffText } from "../text/study-diff.ts";

export const diffCommand = async (
  context: CommandContext,
  first: string,
  second: string | undefined,
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => diff(project, first, second, flags.suite));
  printResult(context, flags, result, (found) => ("runs" in found ? studyDiffText(found) : diffText(found)));
  return true;
};
