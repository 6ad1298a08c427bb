// `titer log`: a table of every result so far.

import { rowFormatter } from "../../base/terminal-text.ts";
import { listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { type LoggedResult, log } from "../../jobs/results/log.ts";
import { SCORE_HEADINGS, scoreCells } from "../../report/score-text.ts";
import { type CommonFlags, printResult, projectOptions, runJob } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { changeCells } from "../text/diff.ts";

const MAX_CAUSES = 4;

const changeText = ({ manifest, previous, causes, main_metric, score }: LoggedResult): string => {
  if (previous === null) return "";
  if (previous.manifest === manifest) return "logged again";
  const [, , change] = previous.main_metric === main_metric ? changeCells(previous.score.mean, score.mean) : [];
  const why = causes === null ? "a manifest can't be read" : listed(causes, MAX_CAUSES);
  return [change, why].filter(Boolean).join(": ");
};

const notesOn = (result: LoggedResult): string =>
  [
    result.status === "incomplete" && "INCOMPLETE",
    changeText(result),
    result.tags.length > 0 && `tagged ${result.tags.join(", ")}`,
    result.withdrawn && "WITHDRAWN",
  ]
    .filter(Boolean)
    .join("; ");

const logText = (results: readonly LoggedResult[]): string => {
  if (results.length === 0) return 'No results yet. "titer run" makes them.';
  const rows = [
    ["Date (UTC)", "Manifest", "Suite", "Run", "Metric", ...SCORE_HEADINGS, "Change and notes"],
    ...results.map((result) => [
      result.date.slice(0, 16).replace("T", " "),
      shortId(result.manifest),
      result.suite,
      result.name,
      result.main_metric,
      ...scoreCells(result.score),
      notesOn(result),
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
