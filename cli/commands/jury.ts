// `titer jury`: how the judges did, and how far they agree with each other and with human raters.
import { type JuryFlags, jury } from "../../jobs/results/jury.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { juryText } from "../text/jury.ts";

export const juryCommand = async (
  context: CommandContext,
  ids: readonly string[],
  flags: CommonFlags & JuryFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => jury(project, ids, flags));
  printResult(context, flags, result, juryText);
  return true;
};
