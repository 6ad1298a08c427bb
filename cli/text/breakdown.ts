// Breaks a result down for the terminal: how its answers were parsed, its confusion matrix, and its scores by group.

import type { Alignment } from "../../base/text-table.ts";
import { clipped, nonZero } from "../../base/wording.ts";
import { scoreCells } from "../../report/score-text.ts";
import type { Answers, Confusion, Group } from "../../report/types.ts";
import { indentedTable } from "./tree.ts";

const MAX_LABELS = 12;
const MAX_GROUPS = 30;

const cellText = (text: string, length: number): string => clipped(text.replace(/\s+/g, " "), length);

export const answerLines = (answers: Answers | null | undefined): string[] => {
  if (!answers) return [];
  const { metric, ...counts } = answers;
  return [`Answers by ${metric}: ${nonZero(counts).join(", ") || "none"}.`];
};

export const confusionLines = (confusion: Confusion | null | undefined): string[] => {
  if (!confusion) return [];
  const { labels, counts } = confusion;
  if (labels.length > MAX_LABELS) return [`The confusion matrix has ${labels.length} labels; --json gives it.`];
  const rows = [
    ["", ...labels.map((label) => cellText(label, 14)), "(none)"],
    ...labels.map((label, index) => [cellText(label, 24), ...(counts[index] ?? []).map(String)]),
  ];
  return [
    "Right label (rows) by the label given (columns):",
    ...indentedTable(rows, ["left", ...labels.map((): Alignment => "right"), "right"]),
  ];
};

/** Shows the main metric for each group. A metric that has no value per instance, such as F1, is replaced by accuracy. */
export const groupLines = (groups: readonly Group[], main: string, limit = MAX_GROUPS): string[] =>
  [...new Set(groups.map(({ field }) => field))].flatMap((field) => {
    const own = groups.filter((group) => group.field === field);
    const metric = own[0]?.scores[main] ? main : "accuracy";
    const rows = own.slice(0, limit).flatMap(({ value, scores }) => {
      const [mean = "", interval = "", n] = scores[metric] ? scoreCells(scores[metric]) : [];
      return [[cellText(value, 40) || "(empty)", mean, interval, `n = ${n}`]];
    });
    return [
      `${metric} by ${field}:`,
      ...indentedTable(rows, ["left", "right", "left", "left"]),
      ...(own.length > rows.length ? [`  and ${own.length - rows.length} more, which "titer run --json" gives`] : []),
    ];
  });
