// `titer jury`: how the judges did, and how far they agree with each other and with human raters.

import { rowFormatter } from "../../base/terminal-text.ts";
import { counted, withCommas } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { JuryReport } from "../../jobs/results/jury.ts";
import { type JuryFlags, jury } from "../../jobs/results/jury.ts";
import type { Agreement, Agreements } from "../../report/leaderboard/jury/agreement.ts";
import type { JuryHealth, Statistic } from "../../report/leaderboard/leaderboard.ts";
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

const ratingCells = (name: string, { items, raters, jury_mean, raters_mean, icc }: Agreement): string[] => [
  name,
  ...[items, raters].map(String),
  ...[jury_mean, raters_mean, icc?.value].map((value) => value?.toFixed(2) ?? "none"),
  intervalOf(icc),
];

const ratingLines = ({ overall, benchmarks }: Agreements): string[] => {
  const rows = [
    ["Benchmark", "Items", "Raters", "Jury's mean", "Raters' mean", "ICC", "95% interval"],
    ...benchmarks.map((each) => ratingCells(each.benchmark || "(not named)", each)),
    ...(overall && benchmarks.length > 1 ? [ratingCells("All", overall)] : []),
  ];
  return [
    "The jury's agreement with the raters, as ICC(3,k) of z-scores:",
    ...indentedTable(rows, ["left", "right", "right", "right", "right", "right", "left"]),
  ];
};

const sheetLines = ({ path, items, available }: NonNullable<JuryReport["sheet"]>): string[] => [
  `Wrote ${counted(items, "reply", "replies")}${items < available ? ` of ${withCommas(available)}` : ""} to ${path}.`,
  'Give each rater a copy, and read the copies back with "titer jury --ratings FILE".',
];

export const juryText = ({ results, ratings, sheet }: JuryReport): string =>
  [...results.map(judgeLines), ...(ratings ? [ratingLines(ratings)] : []), ...(sheet ? [sheetLines(sheet)] : [])]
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
