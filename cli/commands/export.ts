// `titer export`: writes a suite's tables, figures or results, and lists what was written.

import { rowFormatter } from "../../base/terminal-text.ts";
import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { type ExportReport, exportSuite } from "../../jobs/export/export.ts";
import type { HelmExportReport } from "../../jobs/export/export-helm.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const MAX_FILES_SHOWN = 12;

const filesText = ({ suite, path, results, leaderboard, files }: ExportReport): string =>
  [
    `Wrote ${counted(results.length, "result")} of suite ${suite} to ${path}, in ${counted(files.length, "file")}.`,
    ...(files.length > MAX_FILES_SHOWN ? [] : files.map((file) => `  ${file}`)),
    "",
    `The leaderboard's manifest is ${shortId(leaderboard)}, which "titer explain" and "titer verify" take.`,
  ].join("\n");

const exportText = (exported: HelmExportReport | ExportReport): string => {
  if ("files" in exported) return filesText(exported);
  const { suite, path, results } = exported;
  const rows = results.map(({ name, manifest, text }) => [
    `  ${shortId(manifest)}`,
    name,
    text ? "with text" : "numbers only",
  ]);
  return [
    `Wrote ${counted(results.length, "run")} of suite ${suite} to ${path}.`,
    ...rows.map(rowFormatter(rows, ["left", "left", "left"])),
  ].join("\n");
};

export const exportCommand = async (
  context: CommandContext,
  flags: CommonFlags & Parameters<typeof exportSuite>[1],
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => exportSuite(project, flags));
  printResult(context, flags, result, exportText);
  return true;
};
