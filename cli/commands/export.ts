// `titer export`: writes a suite's tables, figures or results, and lists what was written.
import { exportSuite } from "../../jobs/exchange/export.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { exportText } from "../text/archive.ts";

export const exportCommand = async (
  context: CommandContext,
  flags: CommonFlags & Parameters<typeof exportSuite>[1],
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => exportSuite(project, flags));
  printResult(context, flags, result, exportText);
  return true;
};
