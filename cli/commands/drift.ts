// `titer drift`: whether the models still answer as they did when their replies were recorded.

import { counted } from "../../base/wording.ts";
import { type DriftReport, drift, type RunDrift } from "../../jobs/drift/drift.ts";
import type { Estimate } from "../../report/types.ts";
import { type CommonFlags, printResult, projectOptions, runJob } from "../command.ts";
import { type CommandContext, printMessage } from "../context.ts";
import { openProgress } from "../progress.ts";
import { estimateLines, usageLines } from "../text/cost.ts";

interface DriftFlags extends CommonFlags {
  readonly maxEvalInstances?: number;
  readonly numThreads?: number;
  readonly maxCost?: number;
}

const HEADINGS: Readonly<Record<RunDrift["status"], string>> = {
  same: "no change found",
  changed: "CHANGED",
  unchecked: "NOT CHECKED",
};

const runLines = ({ name, status, compared, answers, score, reasons, caveats }: RunDrift): string[] => {
  const details = [
    ...(compared > 0 ? [`Answers that differ: ${answers.differing} of ${compared}.`] : []),
    ...(score
      ? [`${score.metric} on these instances: ${score.recorded.toFixed(3)} recorded, ${score.fresh.toFixed(3)} fresh.`]
      : []),
    ...reasons,
    ...caveats.map((caveat) => `Caveat: ${caveat}`),
  ];
  return [`${name}  ${HEADINGS[status]}`, ...details.map((detail) => `  ${detail}`)];
};

const driftText = ({ ok, runs }: DriftReport): string => {
  const countOf = (status: RunDrift["status"]): number => runs.filter((run) => run.status === status).length;
  const [changed, unchecked, all] = [countOf("changed"), countOf("unchecked"), counted(runs.length, "run")];
  return [
    ...runs.flatMap(runLines),
    ...usageLines(runs.flatMap(({ usage }) => usage)),
    "",
    ...(ok ? [`No change was found in ${all}.`] : []),
    ...(changed > 0
      ? [`Changed: ${changed} of ${all}. Their results stay as they are. "titer run --disable-cache" measures anew.`]
      : []),
    ...(unchecked > 0 ? [`Not checked: ${unchecked} of ${all}. A change in those is not ruled out.`] : []),
  ].join("\n");
};

export const driftCommand = async (
  context: CommandContext,
  entries: readonly string[],
  flags: DriftFlags,
): Promise<boolean> => {
  const { maxEvalInstances, numThreads, maxCost } = flags;
  const options = {
    ...projectOptions(context, flags),
    entries,
    ...(maxEvalInstances !== undefined && { sampleSize: maxEvalInstances }),
    ...(numThreads !== undefined && { numThreads }),
    ...(maxCost !== undefined && { maxCost }),
  };
  const onEstimate = (estimate: readonly Estimate[]): void => {
    const [, ...table] = estimateLines(estimate);
    const note = "An answer that differs may be asked for once more, with no judge.";
    if (table.length > 0) printMessage(context, ["This check makes these calls:", ...table, note, ""].join("\n"));
  };
  const progress = await openProgress(context);
  // Only the nodes that make calls count items. The others take no time here, and would crowd them out.
  const onNode: NonNullable<typeof progress.onNode> = (event) => event.items > 0 && progress.onNode?.(event);
  const report = await runJob(context, drift(options, { ...progress, onNode, onEstimate })).finally(progress.close);
  printResult(context, flags, report, driftText);
  return report.ok;
};
