// A result's replies by how they were read, by label and by group.

import { type Alignment, columnsFor } from "../../base/text-table.ts";
import { clipped, nonZero } from "../../base/wording.ts";
import { scoreCells } from "../../report/score-text.ts";
import type { Answers, Confusion, Group } from "../../report/types.ts";

const MOST_LABELS = 12;
const MOST_GROUPS = 30;

const laidOut = (rows: readonly (readonly string[])[], alignments: readonly Alignment[]): string[] =>
  rows.map(columnsFor(rows, alignments)).map((line) => `  ${line}`);

const cellText = (text: string, length: number): string => clipped(text.replace(/\s+/g, " "), length);

export const answerLines = (answers: Answers | null | undefined): string[] => {
  if (!answers) return [];
  const { metric, ...counts } = answers;
  return [`Answers by ${metric}: ${nonZero(counts).join(", ") || "none"}.`];
};

export const confusionLines = (confusion: Confusion | null | undefined): string[] => {
  if (!confusion) return [];
  const { labels, counts } = confusion;
  if (labels.length > MOST_LABELS) return [`The confusion matrix has ${labels.length} labels; --json gives it.`];
  const rows = [
    ["", ...labels.map((label) => cellText(label, 14)), "(none)"],
    ...labels.map((label, index) => [cellText(label, 24), ...(counts[index] ?? []).map(String)]),
  ];
  return [
    "Right label (rows) by the label given (columns):",
    ...laidOut(rows, ["left", ...labels.map((): Alignment => "right"), "right"]),
  ];
};

/** By the main metric or, where that has no value per instance, by accuracy. */
export const groupLines = (groups: readonly Group[], main: string, most = MOST_GROUPS): string[] =>
  [...new Set(groups.map(({ field }) => field))].flatMap((field) => {
    const own = groups.filter((group) => group.field === field);
    const metric = own[0]?.scores[main] ? main : "accuracy";
    const rows = own.slice(0, most).flatMap(({ value, scores }) => {
      const [mean = "", interval = "", n] = scores[metric] ? scoreCells(scores[metric]) : [];
      return [[cellText(value, 40) || "(empty)", mean, interval, `n = ${n}`]];
    });
    return [
      `${metric} by ${field}:`,
      ...laidOut(rows, ["left", "right", "left", "left"]),
      ...(own.length > rows.length ? [`  and ${own.length - rows.length} more, which "titer run --json" gives`] : []),
    ];
  });
