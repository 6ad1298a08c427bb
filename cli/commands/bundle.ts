// `titer bundle`: archives a suite, and prints what the bundle holds.
import { bundle } from "../../jobs/exchange/bundle.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { bundleText } from "../text/archive.ts";

export const bundleCommand = async (
  context: CommandContext,
  flags: CommonFlags & Parameters<typeof bundle>[1],
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => bundle(project, flags));
  printResult(context, flags, result, bundleText);
  return true;
};
