// What `titer run` prints.

import { columnsFor } from "../../base/text-table.ts";
import { counted, grouped, nonZero } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { SCORE_HEADINGS, scoreCells } from "../../report/score-text.ts";
import type { Report, RunResult, Runtime, ShardResult } from "../../report/types.ts";
import { answerLines, confusionLines, groupLines } from "./breakdown.ts";
import { usageLines } from "./cost.ts";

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

const remarks = ({ outcomes: { answered, ...cutShort }, judges, caveats, ...run }: RunResult): string[] => [
  ...answerLines(run.answers),
  ...(nonZero(cutShort).length > 0
    ? [`Replies: ${nonZero({ answered, ...cutShort }).join(", ")}. All are scored.`]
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
      ...remarks(run).map((remark) => `  ${remark}`),
    ]),
  ];
};

export const callsLine = (runs: readonly Pick<RunResult, "calls">[]): string => {
  const total = (kind: keyof RunResult["calls"]): string =>
    grouped(runs.reduce((sum, { calls }) => sum + calls[kind], 0));
  return `Calls: ${total("made")} made, ${total("reused")} reused, ${total("failed")} failed.`;
};

export const runText = ({ suite, runs }: Report<RunResult>): string => {
  const incomplete = runs.filter(({ status }) => status !== "complete").length;
  return [
    ...scoreLines(runs),
    ...usageLines(runs.flatMap(({ usage }) => usage)),
    "",
    `${callsLine(runs)} Manifests are in results/${suite}/.`,
    ...(incomplete > 0
      ? [`Incomplete: ${counted(incomplete, "run")}. A score with missing instances covers only the rest.`]
      : []),
  ].join("\n");
};

export const isShareDone = (runs: readonly ShardResult[]): boolean => runs.every(({ calls }) => calls.failed === 0);

export const shardText = (shard: string, { runs }: Report<ShardResult>): string =>
  [
    ...runs.map(
      ({ name, instances, calls }) =>
        `${name}  ${counted(instances, "instance")}${calls.failed > 0 ? "  INCOMPLETE" : ""}`,
    ),
    ...usageLines(runs.flatMap(({ usage }) => usage)),
    "",
    callsLine(runs),
    isShareDone(runs)
      ? `Shard ${shard} is done. Once all are, the same command without --shard gives the scores, and makes no call.`
      : `Shard ${shard} is not done. Run it again: only what is missing is sent.`,
  ].join("\n");
