// `titer verify`: checks a result or a bundle, and says what was proved and what was not.
import { verify } from "../../jobs/results/verify.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { verifyText } from "../text/verify.ts";

export const verifyCommand = async (
  context: CommandContext,
  target: string,
  flags: CommonFlags & { readonly runPlugins?: boolean },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => verify(project, target, flags.runPlugins === true));
  printResult(context, flags, result, verifyText);
  return result.ok;
};
