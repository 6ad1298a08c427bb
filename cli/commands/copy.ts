// `titer copy`: writes a catalog benchmark as a file to edit, and says what to do next.
import { type Copied, copy } from "../../jobs/benchmarks/copy.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const copiedText = ({ name, file, from }: Copied): string =>
  `Wrote ${file}, a copy of ${from} named ${name}.\nEdit it, see its prompts with "titer check ${file}", and run it with "titer run ${file}:model=MODEL".`;

export const copyCommand = async (
  context: CommandContext,
  name: string,
  folder: string | undefined,
  flags: CommonFlags,
): Promise<boolean> => {
  printResult(context, flags, await runInProject(context, flags, (project) => copy(project, name, folder)), copiedText);
  return true;
};
