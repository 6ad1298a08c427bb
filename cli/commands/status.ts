// `titer status`: which runs are stale and why, and what it would cost to bring them up to date.

import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { status } from "../../jobs/run/status.ts";
import type { Report, RunStatus } from "../../report/types.ts";
import { printResult, projectOptions, runJob } from "../command.ts";
import { type CommandContext, warningPrinter } from "../context.ts";
import { type RunFlags, runOptions } from "../helm-flags.ts";
import { estimateLines } from "../text/cost.ts";
import { unavailableLines } from "../text/overview.ts";

const runLines = ({ name, manifest, stages, reasons, calls }: RunStatus): string[] => {
  if (reasons.length === 0 && manifest !== null) return [`${name}  up to date, manifest ${shortId(manifest)}`];
  const stale = Object.entries(stages).flatMap(([stage, state]) => (state === "stale" ? [stage] : []));
  return [
    `${name}  stale, ${counted(calls.needed, "call")} needed`,
    ...reasons.map((reason) => `  ${reason}`),
    ...(stale.length > 0 ? [`  Stages to run: ${stale.join(", ")}`] : []),
  ];
};

const statusText = ({ suite, runs, unavailable }: Report<RunStatus>): string => {
  const stale = runs.filter(({ reasons }) => reasons.length > 0).length;
  const needed = runs.reduce((sum, { calls }) => sum + calls.needed, 0);
  const conclusion =
    stale === 0
      ? `Suite ${suite} is up to date.`
      : `Stale in suite ${suite}: ${stale} of ${counted(runs.length, "run")}. "titer run" would make ${counted(needed, "call")}.`;
  return [
    ...runs.flatMap(runLines),
    ...estimateLines(runs.flatMap(({ estimate }) => estimate)),
    "",
    conclusion,
    ...unavailableLines(unavailable),
  ].join("\n");
};

export const statusCommand = async (
  context: CommandContext,
  entries: readonly string[],
  flags: RunFlags,
): Promise<boolean> => {
  const options = { ...runOptions(entries, flags), ...projectOptions(context) };
  const report = await runJob(context, status(options, { onWarning: warningPrinter(context) }));
  printResult(context, flags, report, statusText);
  return report.unavailable === undefined;
};
