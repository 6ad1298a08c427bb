// `titer import`: takes in a bundle or HELM's runs, and prints their scores.

import { counted, listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Imported } from "../../jobs/import/add-to-project.ts";
import { importFrom } from "../../jobs/import/import.ts";
import type { HelmImportReport } from "../../jobs/import/import-helm.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { indented } from "../text/layout.ts";
import { scoreLines } from "../text/scores.ts";

const helmImportText = ({ suite, runs, replies }: HelmImportReport): string =>
  [
    ...scoreLines(runs),
    "",
    `Imported ${counted(runs.length, "result")} from HELM into results/${suite}/, with ${counted(replies, "new reply", "new replies")}.`,
  ].join("\n");

const importText = ({ suite, runs, bundle, replies, written, to_add }: Imported): string =>
  [
    ...scoreLines(runs),
    "",
    `Imported bundle ${shortId(bundle)} into results/${suite}/, with ${counted(replies, "new reply", "new replies")}.`,
    ...(written.length > 0 ? [`Its files are ${listed(written)}.`] : []),
    ...(to_add === null ? [] : ["To run them, add this to titer.yaml:", "", ...indented(to_add, "  ")]),
    ...(written.length > 0 && to_add === null
      ? [
          'To repeat the study on your own model, declare it there and use "titer run --add-model NAME". You pay only for what is new.',
        ]
      : []),
  ].join("\n");

export const importCommand = async (context: CommandContext, path: string, flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => importFrom(project, path, flags.suite));
  if ("bundle" in result) {
    printResult(context, flags, result, importText);
    return true;
  }
  printResult(context, flags, result, helmImportText);
  return result.runs.every(({ status }) => status === "complete");
};
