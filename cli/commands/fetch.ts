// `titer fetch`: writes a folder for TITER_MIRROR, and says what is in it and what could not be fetched.
import { counted, formatBytes } from "../../base/wording.ts";
import { type FetchFlags, type FetchReport, fetch } from "../../jobs/benchmarks/fetch.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

const fetchText = ({ output, fetched, failed }: FetchReport): string => {
  if (fetched.length + failed.length === 0) return `These runs download nothing, so nothing was put in ${output}.`;
  const size = formatBytes(fetched.reduce((sum, { bytes }) => sum + bytes, 0));
  return [
    ...fetched.map(({ source, bytes }) => `${formatBytes(bytes).padStart(9)}  ${source}`),
    ...failed.map(({ message }) => `${"Failed".padStart(9)}  ${message}`),
    "",
    `Put ${counted(fetched.length, "source")} (${size}) in ${output}.`,
    failed.length > 0
      ? `The folder lacks ${counted(failed.length, "source")}. The same command tries again, and keeps what it has.`
      : "Copy the folder to the machine with no network, and set TITER_MIRROR there to its path.",
  ].join("\n");
};

export const fetchCommand = async (
  context: CommandContext,
  entries: readonly string[],
  flags: CommonFlags & FetchFlags,
): Promise<boolean> => {
  const report = await runInProject(context, flags, (project) => fetch(project, entries, flags));
  printResult(context, flags, report, fetchText);
  return report.ok;
};
