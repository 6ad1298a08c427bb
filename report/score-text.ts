// Formats one score for tables and sentences. The terminal, citations and bundles share this wording.
import { counted } from "../base/wording.ts";
import type { Score } from "./types.ts";

export const SCORE_HEADINGS = ["Score", "95% interval", "n", "Missing"];

export const scoreCells = ({ mean, ci95, n, missing }: Score): string[] => [
  mean?.toFixed(3) ?? "none",
  ci95?.map((bound) => bound.toFixed(3)).join(" to ") ?? "",
  String(n),
  String(missing),
];

/** For example, "0.730 (95% interval 0.664 to 0.787, n = 200)". */
export const scorePhrase = (score: Score): string => {
  const [mean, interval] = scoreCells(score);
  const details = [
    interval && `95% interval ${interval}`,
    `n = ${score.n}${score.clusters ? ` in ${counted(score.clusters, "cluster")}` : ""}`,
    score.missing > 0 && `${score.missing} missing`,
    score.not_applicable && `${score.not_applicable} not applicable`,
  ];
  return `${mean} (${details.filter(Boolean).join(", ")})`;
};

/** Tables count the instances that a metric doesn't apply to only if there are any, so other tables keep their columns. */
export const hasNotApplicable = (
  results: readonly { readonly scores: Readonly<Record<string, { readonly not_applicable?: number }>> }[],
): boolean => results.some(({ scores }) => Object.values(scores).some(({ not_applicable }) => not_applicable));
