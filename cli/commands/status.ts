// `titer status`: which runs are stale and why, and what it would cost to bring them up to date.

import { sumOf } from "../../base/statistics/moments.ts";
import { counted, withCommas } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { status } from "../../jobs/run/status.ts";
import type { Report, RunStatus } from "../../report/types.ts";
import { printResult, projectOptions, runJob } from "../command.ts";
import { type CommandContext, warningPrinter } from "../context.ts";
import { type RunFlags, runOptions } from "../helm-flags.ts";
import { estimateLines } from "../text/cost.ts";
import { unavailableLines } from "../text/overview.ts";

/** With episodes the number of calls is a range, since it isn't known when each will end. */
const callsText = (calls: readonly RunStatus["calls"][]): string => {
  const fewest = sumOf(calls.map(({ needed }) => needed));
  const most = sumOf(calls.map(({ needed, needed_at_most = needed }) => needed_at_most));
  return most > fewest ? `${withCommas(fewest)} to ${counted(most, "call")}` : counted(most, "call");
};

const runLines = ({ name, manifest, stages, reasons, calls }: RunStatus): string[] => {
  if (reasons.length === 0 && manifest !== null) return [`${name}  up to date, manifest ${shortId(manifest)}`];
  const stale = Object.entries(stages).flatMap(([stage, state]) => (state === "stale" ? [stage] : []));
  return [
    `${name}  stale, ${callsText([calls])} needed`,
    ...reasons.map((reason) => `  ${reason}`),
    ...(stale.length > 0 ? [`  Stages to run: ${stale.join(", ")}`] : []),
  ];
};

const statusText = ({ suite, runs, unavailable }: Report<RunStatus>): string => {
  const stale = runs.filter(({ reasons }) => reasons.length > 0).length;
  const needed = callsText(runs.map(({ calls }) => calls));
  const conclusion =
    stale === 0
      ? `Suite ${suite} is up to date.`
      : `Stale in suite ${suite}: ${stale} of ${counted(runs.length, "run")}. "titer run" would make ${needed}.`;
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
  return true;
};
