// A result for the terminal: its scores, its breakdowns by answer, label and group, and the count of calls.

import type { Alignment } from "../../base/terminal-text.ts";
import { rowFormatter } from "../../base/terminal-text.ts";
import { counted, listed, nonZero, shortened, withCommas } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { SCORE_HEADINGS, scoreCells } from "../../report/score-text.ts";
import type { Answers, Confusion, Group, RunResult, Runtime, Score, ShardResult } from "../../report/types.ts";
import { CLASS_MEASURES, forLabel, splitMeasure } from "../../stages/classes.ts";
import { scoredField } from "../../stages/extraction.ts";
import { indentedTable } from "./layout.ts";

const MAX_LABELS = 12;
const MAX_GROUPS = 30;
const MAX_FIELDS = 20;

const cellText = (text: string, length: number): string => shortened(text.replace(/\s+/g, " "), length);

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

export const groupName = (value: string): string => cellText(value, 40) || "(empty)";

/** Shows the main metric for each group. A metric that has no value per instance, such as F1, is replaced by accuracy. */
export const groupLines = (groups: readonly Group[], main: string, limit = MAX_GROUPS): string[] =>
  [...new Set(groups.map(({ field }) => field))].flatMap((field) => {
    const own = groups.filter((group) => group.field === field);
    const metric = own[0]?.scores[main] ? main : "accuracy";
    const rows = own.slice(0, limit).flatMap(({ value, scores }) => {
      const [mean = "", interval = "", n] = scores[metric] ? scoreCells(scores[metric]) : [];
      return [[groupName(value), mean, interval, `n = ${n}`]];
    });
    return [
      `${metric} by ${field}:`,
      ...indentedTable(rows, ["left", "right", "left", "left"]),
      ...(own.length > rows.length ? [`  and ${own.length - rows.length} more, which "titer run --json" gives`] : []),
    ];
  });

/** The labels that have clinical measures. */
const measuredLabels = ({ scores }: RunResult): string[] =>
  Object.keys(scores).flatMap((name) => {
    const { measure, label } = splitMeasure(name);
    return measure === "npv" && label !== undefined && forLabel("ppv", label) in scores ? [label] : [];
  });

/** The scores of an extraction's fields that are not listed: those that apply to the fewest instances. */
const unlistedFields = ({ scores }: RunResult): string[] =>
  Object.entries(scores)
    .filter(
      ([name]) => scoredField(name) !== undefined && !isPerPerturbation(name) && !/\.worst_(case|of_k)$/.test(name),
    )
    .sort(([, a], [, b]) => b.n - a.n)
    .flatMap(([name, { n }], rank) => (n === 0 || rank >= MAX_FIELDS ? [name] : []));

const unlistedFieldLines = (run: RunResult): string[] => {
  const { length } = unlistedFields(run).filter((name) => run.scores[name]?.n !== 0);
  return length > 0 ? [`There are scores for ${counted(length, "more field")}; "titer explain" gives them.`] : [];
};

export const MATCH_SCORE = /^(quasi_)?(prefix_)?exact_match\b/;

export const REPEATED_MATCHES_NOTE = "Match scores that repeat another are left out; --json gives every score.";

/** The four match scores are often equal. These are the ones that only repeat the main score or an earlier match. */
const repeatedMatches = ({ scores, main_metric }: RunResult): string[] => {
  // What follows a score's name, such as "@5", is a part of its row, so that like is compared with like.
  const rowOf = (name: string, score: Score): string => [name.replace(/^\w+/, ""), ...scoreCells(score)].join();
  const main = scores[main_metric];
  const shown = new Set(main ? [rowOf(main_metric, main)] : []);
  return Object.entries(scores).flatMap(([name, score]) => {
    if (name === main_metric || !MATCH_SCORE.test(name)) return [];
    const row = rowOf(name, score);
    if (shown.has(row)) return [name];
    shown.add(row);
    return [];
  });
};

/** A row for each label's measures would bury the other scores, so those go in a table of their own. */
const listedScores = (run: RunResult): [string, Score][] => {
  const byLabel = measuredLabels(run).flatMap((label) => CLASS_MEASURES.map((each) => forLabel(each, label)));
  const unlisted = new Set([...byLabel, ...unlistedFields(run), ...repeatedMatches(run)]);
  return Object.entries(run.scores).filter(([name]) => name === run.main_metric || !unlisted.has(name));
};

const labelLines = (run: RunResult): string[] => {
  const labels = measuredLabels(run);
  // With two labels, the positive one's measures are already listed, and the other's mirror them.
  if (labels.length === 0 || (labels.length === 2 && run.confusion && "sensitivity" in run.scores)) return [];
  if (labels.length > MAX_LABELS)
    return [`There are measures for ${labels.length} labels; "titer explain" gives them.`];
  const rows = labels.map((label) => [
    cellText(label, 24),
    ...CLASS_MEASURES.map((measure) => run.scores[forLabel(measure, label)]?.mean?.toFixed(3) ?? "none"),
  ]);
  return [
    'Each label against the rest ("titer explain" gives the intervals):',
    ...indentedTable([["", ...CLASS_MEASURES], ...rows], ["left", ...CLASS_MEASURES.map((): Alignment => "right")]),
  ];
};

/** A perturbation's scores apply only to the instances that it changes, and their n already says how many those are. */
const isPerPerturbation = (metric: string): boolean => /^flip_rate\b|\.(under|change)\.\w+$/.test(metric);

/** It goes without saying that sensitivity does not apply to negative instances, nor a field's score to rows without it. */
const notApplicableLines = ({ scores }: RunResult): string[] => {
  const counts = Object.entries(scores).flatMap(([metric, { not_applicable }]) =>
    not_applicable &&
    !isPerPerturbation(metric) &&
    scoredField(metric) === undefined &&
    !CLASS_MEASURES.includes(splitMeasure(metric).measure)
      ? [`${metric} to ${counted(not_applicable, "instance")}`]
      : [],
  );
  return counts.length > 0 ? [`Not applicable: ${listed(counts)}.`] : [];
};

const scoreRows = (run: RunResult): string[][] =>
  listedScores(run).map(([metric, score]) => [
    `  ${metric}${metric === run.main_metric ? " (main)" : ""}`,
    ...scoreCells(score),
  ]);

const runtimeLine = ({ mean, n, untimed }: Runtime): string =>
  [
    `inference_runtime: ${mean === null ? "none" : `${mean.toFixed(3)} s a call, over ${counted(n, "call")}`}.`,
    ...(untimed > 0 ? [`No time is known for ${counted(untimed, "reply", "replies")} from a batch or an import.`] : []),
  ].join(" ");

const detailLines = (run: RunResult): string[] => [
  ...unlistedFieldLines(run),
  ...notApplicableLines(run),
  ...answerLines(run.answers),
  ...(nonZero({ ...run.outcomes, answered: 0 }).length > 0
    ? [
        `Replies: ${nonZero(run.outcomes).join(", ")}. ${run.scores.num_turns ? "The last of each episode is scored" : "All are scored"}.`,
      ]
    : []),
  ...run.judges.map(({ name, ...verdicts }) => `Verdicts of ${name}: ${nonZero(verdicts).join(", ") || "none"}.`),
  ...(run.imported_replies ? [`Rests on ${counted(run.imported_replies, "imported reply", "imported replies")}.`] : []),
  ...(run.inference_runtime ? [runtimeLine(run.inference_runtime)] : []),
  ...confusionLines(run.confusion),
  ...labelLines(run),
  ...groupLines(run.groups, run.main_metric),
  ...run.caveats.map((caveat) => `Caveat: ${caveat}`),
];

export const scoreLines = (runs: readonly RunResult[]): string[] => {
  const headings = ["Run and metric", ...SCORE_HEADINGS];
  const line = rowFormatter([headings, ...runs.flatMap(scoreRows)], ["left", "right", "left", "right", "right"]);
  return [
    line(headings),
    ...runs.flatMap((run) => [
      "",
      `${run.name}  manifest ${shortId(run.manifest)}${run.status === "complete" ? "" : "  INCOMPLETE"}`,
      ...scoreRows(run).map(line),
      ...detailLines(run).map((detail) => `  ${detail}`),
    ]),
    ...(runs.some((run) => repeatedMatches(run).length > 0) ? ["", REPEATED_MATCHES_NOTE] : []),
  ];
};

export const callsLine = (runs: readonly Pick<RunResult, "calls">[]): string => {
  const total = (kind: keyof RunResult["calls"]): string =>
    withCommas(runs.reduce((sum, { calls }) => sum + calls[kind], 0));
  return `Calls: ${total("made")} made, ${total("reused")} reused, ${total("failed")} failed.`;
};

export const isShardDone = (runs: readonly ShardResult[]): boolean => runs.every(({ calls }) => calls.failed === 0);
