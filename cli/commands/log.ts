// `titer log`: a table of every result so far.

import { rowFormatter } from "../../base/terminal-text.ts";
import { shortId } from "../../cache/digest.ts";
import { type LoggedResult, log } from "../../jobs/results/log.ts";
import { SCORE_HEADINGS, scoreCells } from "../../report/score-text.ts";
import { type CommonFlags, printResult, projectOptions, runJob } from "../command.ts";
import type { CommandContext } from "../context.ts";

const logText = (results: readonly LoggedResult[]): string => {
  if (results.length === 0) return 'No results yet. "titer run" makes them.';
  const rows = [
    ["Date (UTC)", "Manifest", "Suite", "Run", "Metric", ...SCORE_HEADINGS],
    ...results.map(({ date, manifest, suite, name, main_metric, score, status }) => [
      date.slice(0, 16).replace("T", " "),
      shortId(manifest),
      suite,
      name,
      main_metric,
      ...scoreCells(score),
      status === "complete" ? "" : "INCOMPLETE",
    ]),
  ];
  return rows
    .map(rowFormatter(rows, ["left", "left", "left", "left", "left", "right", "left", "right", "right", "left"]))
    .join("\n");
};

export const logCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const results = await runJob(context, log(projectOptions(context, flags)));
  printResult(context, flags, { results }, () => logText(results));
  return true;
};
