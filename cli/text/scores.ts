// A result for the terminal: its scores, its breakdowns by answer, label and group, and the count of calls.

import { columnsFor } from "../../base/text-table.ts";
import { counted, grouped, nonZero } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { SCORE_HEADINGS, scoreCells } from "../../report/score-text.ts";
import type { RunResult, Runtime, ShardResult } from "../../report/types.ts";
import { answerLines, confusionLines, groupLines } from "./breakdown.ts";

const scoreRows = ({ scores, main_metric }: RunResult): string[][] =>
  Object.entries(scores).map(([metric, score]) => [
    `  ${metric}${metric === main_metric ? " (main)" : ""}`,
    ...scoreCells(score),
  ]);

const runtimeLine = ({ mean, n, untimed }: Runtime): string =>
  [
    `inference_runtime: ${mean === null ? "none" : `${mean.toFixed(3)} s a call, over ${counted(n, "call")}`}.`,
    ...(untimed > 0 ? [`No time is known for ${counted(untimed, "reply", "replies")} from a batch or an import.`] : []),
  ].join(" ");

const detailLines = ({ outcomes: { answered, ...otherOutcomes }, judges, caveats, ...run }: RunResult): string[] => [
  ...answerLines(run.answers),
  ...(nonZero(otherOutcomes).length > 0
    ? [`Replies: ${nonZero({ answered, ...otherOutcomes }).join(", ")}. All are scored.`]
    : []),
  ...judges.map(({ name, ...verdicts }) => `Verdicts of ${name}: ${nonZero(verdicts).join(", ") || "none"}.`),
  ...(run.inference_runtime ? [runtimeLine(run.inference_runtime)] : []),
  ...confusionLines(run.confusion),
  ...groupLines(run.groups, run.main_metric),
  ...caveats.map((caveat) => `Caveat: ${caveat}`),
];

export const scoreLines = (runs: readonly RunResult[]): string[] => {
  const headings = ["Run and metric", ...SCORE_HEADINGS];
  const line = columnsFor([headings, ...runs.flatMap(scoreRows)], ["left", "right", "left", "right", "right"]);
  return [
    line(headings),
    ...runs.flatMap((run) => [
      "",
      `${run.name}  manifest ${shortId(run.manifest)}${run.status === "complete" ? "" : "  INCOMPLETE"}`,
      ...scoreRows(run).map(line),
      ...detailLines(run).map((detail) => `  ${detail}`),
    ]),
  ];
};

export const callsLine = (runs: readonly Pick<RunResult, "calls">[]): string => {
  const total = (kind: keyof RunResult["calls"]): string =>
    grouped(runs.reduce((sum, { calls }) => sum + calls[kind], 0));
  return `Calls: ${total("made")} made, ${total("reused")} reused, ${total("failed")} failed.`;
};

export const isShardDone = (runs: readonly ShardResult[]): boolean => runs.every(({ calls }) => calls.failed === 0);
