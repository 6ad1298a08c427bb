// `titer compare --judge`: how often judges prefer one result's replies to another's.
import { inputError } from "../../base/errors.ts";
import { rowFormatter } from "../../base/terminal-text.ts";
import { counted, listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { type HeadToHeadObserver, headToHead } from "../../jobs/results/head-to-head.ts";
import type { HeadToHead } from "../../report/library-types.ts";
import type { Estimate } from "../../report/types.ts";
import { type CommonFlags, printResult, projectOptions, runJob } from "../command.ts";
import { type CommandContext, printMessage } from "../context.ts";
import { openProgress } from "../progress.ts";
import { estimateLines, usageLines } from "../text/cost.ts";
import { caveatLines, compareCommand, pValueText } from "./compare.ts";

const intervalText = (ci95: HeadToHead["ci95"]): string =>
  ci95 ? `95% interval ${ci95.map((limit) => limit.toFixed(3)).join(" to ")}` : "no interval";

const estimateText = (estimate: readonly Estimate[]): string => {
  const calls = estimate.reduce((sum, each) => sum + each.calls, 0);
  return [`The comparison needs ${counted(calls, "call")}.`, ...estimateLines(estimate)].join("\n");
};

const findingLines = (report: HeadToHead): string[] => {
  const { n, wins, losses, win_rate, ci95, p_value, distinguishable, order_changed: changed } = report;
  if (win_rate === null) return ["No pair has a verdict."];
  return [
    `The first's win rate is ${win_rate.toFixed(3)} (${intervalText(ci95)}), ${pValueText(p_value ?? 1)}. A tie counts as half a win.`,
    distinguishable
      ? `The two are distinguishable: the judges prefer the ${wins > losses ? "first" : "second"}.`
      : "The two are not distinguishable. That doesn't show that they are equal.",
    ...(changed.mean === null
      ? []
      : [
          `The order changed ${(100 * changed.mean).toFixed(1)}% of the verdicts on ${counted(changed.n, "pair")}. Such a verdict counts as a tie.`,
        ]),
    ...(n > changed.n
      ? [`No judge was needed for ${counted(n - changed.n, "pair")} with equal, empty or refused replies.`]
      : []),
  ];
};

const headToHeadText = (report: HeadToHead): string => {
  const { first, second, manifest, wins, ties, losses, missing, judges, calls, usage, estimate, caveats } = report;
  if (manifest === null) return estimateText(estimate);
  const rows = [
    ["", "Result", "Wins", "Ties", "Losses", "Run"],
    ["First", shortId(first.manifest), ...[wins, ties, losses].map(String), first.name],
    ["Second", shortId(second.manifest), ...[losses, ties, wins].map(String), second.name],
  ];
  return [
    ...rows.map(rowFormatter(rows, ["left", "left", "right", "right", "right", "left"])),
    "",
    ...findingLines(report),
    ...(missing > 0
      ? [
          `INCOMPLETE: a valid verdict is missing for ${counted(missing, "pair")}, which these figures leave out. The rest may not be a fair sample.`,
        ]
      : []),
    `Judged by ${listed(judges.map(({ name }) => name))}. Calls: ${calls.made} made, ${calls.reused} reused, ${calls.failed} failed.`,
    `Its manifest is ${shortId(manifest)}, which "titer explain" and "titer verify" take.`,
    ...caveatLines(caveats),
    ...usageLines(usage),
  ].join("\n");
};

interface CompareFlags extends CommonFlags {
  readonly metric?: string;
  readonly judge?: string[];
  readonly judgePrompt?: string;
  readonly dryRun?: boolean;
  readonly maxCost?: number;
  readonly numThreads?: number;
  readonly retryFailed?: boolean;
}

/** Without a judge, `titer compare` compares the scores. */
export const headToHeadCommand = async (
  context: CommandContext,
  first: string,
  second: string,
  flags: CompareFlags,
): Promise<boolean> => {
  const { json: _json, metric: _metric, judge: judges, ...judging } = flags;
  if (judges === undefined) {
    if (Object.keys(judging).length === 0) return compareCommand(context, first, second, flags);
    throw inputError(
      {},
      "without a judge, compare makes no call.",
      "Add --judge MODEL, or remove the flags about calls.",
    );
  }
  const progress = await openProgress(context);
  const observer: HeadToHeadObserver = {
    ...progress,
    // The other stages take no time here, and would crowd out the judges' progress.
    onNode: (event): void => {
      if (event.stage === "annotate") progress.onNode?.(event);
    },
    onEstimate: (estimate): void => {
      if (estimate.length > 0) printMessage(context, `${estimateText(estimate)}\n`);
    },
  };
  const job = headToHead([first, second], { ...projectOptions(context), ...judging, judges }, observer);
  const report = await runJob(context, job).finally(progress.close);
  printResult(context, flags, report, headToHeadText);
  return report.manifest === null || report.status === "complete";
};
