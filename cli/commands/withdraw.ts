// `titer withdraw`: takes runs out of the suite.

import { type Withdrawn, withdraw } from "../../jobs/results/withdraw.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const withdrawnText = ({ suite, runs }: Withdrawn): string =>
  [
    ...runs.map(({ name }) => `Withdrew ${name} from suite ${suite}.`),
    "The log and the replies stay, so running a run again brings it back with no call.",
  ].join("\n");

export const withdrawCommand = async (
  context: CommandContext,
  names: readonly string[],
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => withdraw(project, names, flags.suite));
  printResult(context, flags, result, withdrawnText);
  return true;
};
