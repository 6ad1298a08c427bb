// `titer jury`: how the judges did, how far they agree with each other and with human raters, and the corrected scores.

import { rowFormatter } from "../../base/terminal-text.ts";
import { counted, withCommas } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { JuryReport } from "../../jobs/results/jury.ts";
import { type JuryFlags, jury } from "../../jobs/results/jury.ts";
import { correctionNote } from "../../report/display.ts";
import type { Agreement, Agreements, Comparison } from "../../report/leaderboard/jury/agreement.ts";
import type { Correction, JuryHealth, Statistic } from "../../report/leaderboard/leaderboard.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { indentedTable } from "../text/layout.ts";

const intervalOf = (figure: Statistic | null): string =>
  figure?.ci95?.map((limit) => limit.toFixed(2)).join(" to ") ?? "";

const agreementLine = ({ judges, agreement }: JuryHealth): string => {
  if (agreement) {
    const interval = agreement.ci95 ? ` (95% interval ${intervalOf(agreement)})` : "";
    return `The judges' agreement, ICC(3,k): ${agreement.value.toFixed(2)}${interval}`;
  }
  if (judges.some(({ mean, valid }) => mean === null && valid > 0))
    return "Means and agreement need the verdicts, which are text that this store lacks.";
  return judges.length < 2
    ? "One judge has nobody to agree with."
    : "No agreement can be measured: too few replies have every judge's verdict, or their scores don't vary.";
};

const judgeLines = (result: JuryReport["results"][number]): string[] => {
  const rows = [
    ["Judge", "Mean", "Valid", "Failed", "Agrees with the others", ""],
    ...result.judges.map(({ name, mean, valid, failure_rate, judges_itself, agreement, is_outlier }) => [
      name,
      mean?.toFixed(3) ?? "none",
      String(valid),
      failure_rate === null ? "none" : `${(100 * failure_rate).toFixed(1)}%`,
      agreement ? `r = ${agreement.value.toFixed(2)}${agreement.ci95 ? ` (${intervalOf(agreement)})` : ""}` : "none",
      [judges_itself && "JUDGES ITSELF", is_outlier && "DISAGREES WITH THE OTHERS"].filter(Boolean).join(", "),
    ]),
  ];
  const lines = [
    ...rows.map(rowFormatter(rows, ["left", "right", "right", "right", "left", "left"])),
    agreementLine(result),
  ];
  return [`${shortId(result.manifest)}  ${result.name}`, ...lines.map((line) => `  ${line}`)];
};

const figureText = (figure: Statistic | null): string =>
  figure ? `${figure.value.toFixed(2)}${figure.ci95 ? ` (${intervalOf(figure)})` : ""}` : "none";

const ratingCells = (name: string, compared: Comparison & Partial<Agreement>): string[] => {
  const { items, raters, jury_mean, raters_mean, icc, correlation, between_raters } = compared;
  return [
    name,
    ...[items, raters ?? ""].map(String),
    ...[jury_mean, raters_mean, correlation?.value, icc?.value].map((value) => value?.toFixed(2) ?? "none"),
    intervalOf(icc),
    between_raters ? figureText(between_raters) : "",
  ];
};

const ratingLines = ({ overall, benchmarks }: Agreements): string[] => {
  const rows = [
    ...benchmarks.flatMap(({ criteria, judges, ...each }) => [
      ratingCells(each.benchmark || "(not named)", each),
      ...(criteria.length > 1 ? criteria.map((own) => ratingCells(`  ${own.criterion}`, own)) : []),
      ...(judges.length > 1 ? judges.map((own) => ratingCells(`  judge ${own.judge}`, own)) : []),
    ]),
    ...(overall && benchmarks.length > 1 ? [ratingCells("All", overall)] : []),
  ];
  const between = rows.some((row) => row.at(-1)) ? "Between raters" : "";
  const headings = ["Benchmark", "Items", "Raters", "Jury's mean", "Raters' mean", "r", "ICC", "95% interval", between];
  return [
    "The jury's agreement with the raters, as a correlation (r) and as ICC(3,k) of z-scores:",
    ...indentedTable(
      [headings, ...rows],
      ["left", "right", "right", "right", "right", "right", "right", "left", "left"],
    ),
  ];
};

const disagreementLines = ({ disagreements }: Agreements): string[] => {
  const rows = disagreements.map(({ jury, rating, run, benchmark, instance, item }) => [
    ...[jury, rating].map((score) => score.toFixed(2)),
    run.includes(benchmark) ? run : `${benchmark} ${run}`,
    instance,
    item ?? "",
  ]);
  const headings = ["Jury", "Raters", "Run", "Instance", disagreements.some(({ item }) => item) ? "Item" : ""];
  return rows.length > 0
    ? ["The largest disagreements:", ...indentedTable([headings, ...rows], ["right", "right", "left", "left", "left"])]
    : [];
};

const moreRatingsText = ({ more_ratings }: Correction): string =>
  more_ratings === null
    ? "needs more instances"
    : more_ratings === 0
      ? "reached"
      : `rate about ${withCommas(more_ratings)} more`;

const widthHeading = (corrections: readonly (Correction | null)[]): string => {
  const widths = new Set(corrections.flatMap((each) => (each ? [Number(each.target_width.toPrecision(6))] : [])));
  return widths.size > 0 ? `For an interval ${[...widths].join(" or ")} wide` : "";
};

type ReportedCorrections = NonNullable<JuryReport["corrections"]>;

const resultLabel = ({ scores, earlier }: ReportedCorrections, id: string): string =>
  `${scores.find(({ manifest }) => manifest === id)?.name}${earlier.includes(id) ? ` (earlier: ${shortId(id)})` : ""}`;

const correctedLines = (corrections: ReportedCorrections): string[] => {
  const { scores } = corrections;
  if (scores.length === 0) return [];
  const rows = [
    ["Run", "Rated", "Jury", "Corrected", widthHeading(scores.map(({ corrected }) => corrected))],
    ...scores.map(({ manifest, rated, replies, jury_score, corrected }) => [
      resultLabel(corrections, manifest),
      `${withCommas(rated)} of ${withCommas(replies)}`,
      figureText(jury_score),
      corrected ? figureText(corrected) : "refused",
      corrected ? moreRatingsText(corrected) : "",
    ]),
  ];
  const hasGaps = scores.some(({ refusal, skipped }) => refusal !== null || skipped > 0);
  return [
    "The score that the raters would have given to all replies, with 95% intervals:",
    ...indentedTable(rows, ["left", "right", "left", "left", "left"]),
    ...scores.flatMap((score) =>
      correctionNote(score) ? `  ${resultLabel(corrections, score.manifest)}: ${correctionNote(score)}` : [],
    ),
    ...(hasGaps ? ['  With these ratings and --sheet FILE.csv, "titer jury" writes the replies to rate next.'] : []),
  ];
};

const differenceLines = (corrections: ReportedCorrections): string[] => {
  const { differences } = corrections;
  if (differences.length === 0) return [];
  const rows = [
    ["First", "Second", "Jury", "Corrected", widthHeading(differences.map(({ corrected }) => corrected))],
    ...differences.map(({ first, second, jury_difference, corrected }) => [
      resultLabel(corrections, first),
      resultLabel(corrections, second),
      jury_difference?.toFixed(2) ?? "none",
      figureText(corrected),
      `${moreRatingsText(corrected)}${corrected.more_ratings ? " of each" : ""}`,
    ]),
  ];
  return ["The first minus the second:", ...indentedTable(rows, ["left", "left", "right", "left", "left"])];
};

const sheetLines = ({ path, items, available }: NonNullable<JuryReport["sheet"]>): string[] => [
  `Wrote ${counted(items, "reply", "replies")}${items < available ? ` of ${withCommas(available)}` : ""} to ${path}.`,
  'Give each rater a copy, to fill in from the top. Read the copies back with "titer jury --ratings FILE".',
];

export const juryText = ({ results, ratings, corrections, sheet }: JuryReport): string =>
  [
    ...results.map(judgeLines),
    ...(ratings ? [ratingLines(ratings), disagreementLines(ratings)] : []),
    ...(corrections ? [correctedLines(corrections), differenceLines(corrections)] : []),
    ...(sheet ? [sheetLines(sheet)] : []),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");

export const juryCommand = async (
  context: CommandContext,
  ids: readonly string[],
  flags: CommonFlags & JuryFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => jury(project, ids, flags));
  printResult(context, flags, result, juryText);
  return true;
};
