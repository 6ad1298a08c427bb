// `titer import`: takes in a bundle or HELM's runs, and prints their scores.
import { importFrom } from "../../jobs/exchange/import.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { helmImportText, importText } from "../text/archive.ts";

export const importCommand = async (context: CommandContext, path: string, flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => importFrom(project, path, flags.suite));
  if ("bundle" in result) {
    printResult(context, flags, result, importText);
    return true;
  }
  printResult(context, flags, result, helmImportText);
  return result.runs.every(({ status }) => status === "complete");
};
