// `titer compare` and `titer breakdown`: a test of the difference between two results, and scores by group.

import { POWER, SIGNIFICANCE_LEVEL } from "../../base/statistics/paired-test.ts";
import { rowFormatter } from "../../base/terminal-text.ts";
import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Breakdown } from "../../jobs/results/compare.ts";
import { breakdown, compare } from "../../jobs/results/compare.ts";
import type { Comparison } from "../../manifests/audit/comparison.ts";
import type { GroupGap } from "../../manifests/audit/group-gaps.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { groupLines, groupName } from "../text/scores.ts";

/** A tiny value is never rounded to 0, because an interval that ends at 0 would seem to contradict the test. */
const differenceText = (value: number): string =>
  value !== 0 && Math.abs(value) < 0.0005 ? value.toPrecision(1) : value.toFixed(3);

const withSign = (value: number): string => (value > 0 ? "+" : "") + differenceText(value);

/** A p-value just below the significance level is rounded down, so that it never looks equal to the level. */
export const pValueText = (p: number): string => {
  if (p < 0.001) return "p < 0.001";
  return `p = ${p < SIGNIFICANCE_LEVEL && Number(p.toFixed(3)) >= SIGNIFICANCE_LEVEL ? (Math.floor(p * 1e4) / 1e4).toFixed(4) : p.toFixed(3)}`;
};

const conclusionText = ({ distinguishable, difference, ci95, metric }: Comparison): string => {
  if (distinguishable)
    return `The two are distinguishable: the ${difference > 0 ? "first" : "second"} has the higher ${metric}.`;
  return `The two are not distinguishable${ci95 ? "" : ": no test can tell with so few"}. That doesn't show that they are equal.`;
};

export const caveatLines = (caveats: readonly string[]): string[] => caveats.map((caveat) => `Caveat: ${caveat}`);

const TEST_NAMES: Readonly<Record<Comparison["test"], string>> = {
  mcnemar: "McNemar's exact test",
  permutation: "A paired permutation test",
  bootstrap: "A paired bootstrap",
};

export const compareText = (comparison: Comparison): string => {
  const { first, second, metric, test, n, clusters, difference, ci95, p_value, caveats } = comparison;
  const detectable = comparison.smallest_detectable_difference;
  const rows = [
    ["", "Result", metric, "Higher on", "Run"],
    ["First", shortId(first.manifest), first.mean.toFixed(3), String(first.higher), first.name],
    ["Second", shortId(second.manifest), second.mean.toFixed(3), String(second.higher), second.name],
  ].map((row) => (test === "bootstrap" ? row.toSpliced(3, 1) : row));
  const interval = ci95 ? `95% interval ${ci95.map(withSign).join(" to ")}` : "no interval";
  return [
    ...rows.map(rowFormatter(rows, ["left", "left", "right", test === "bootstrap" ? "left" : "right", "left"])),
    "",
    `Difference ${withSign(difference)} (${interval}), ${pValueText(p_value)}`,
    conclusionText(comparison),
    "The difference is the first minus the second.",
    `${TEST_NAMES[test]}, on ${counted(n, "shared instance")}${clusters < n ? ` in ${counted(clusters, "cluster")}` : ""}.`,
    ...(detectable === null
      ? []
      : [`The smallest difference that it would detect ${POWER * 100}% of the time is ${differenceText(detectable)}.`]),
    ...caveatLines(caveats),
  ].join("\n");
};

const MAX_GAPS = 5;

/** Shows the gaps that are distinguishable, or else the widest. */
const gapLines = (gaps: readonly GroupGap[]): string[] => {
  const clear = gaps.filter(({ distinguishable }) => distinguishable);
  const correction = gaps.length > 1 ? ` after correcting for ${gaps.length} pairs` : "";
  return [
    ...(clear.length > 0 ? clear.slice(0, MAX_GAPS) : gaps.slice(0, 1)).map(
      ({ higher, lower, difference, ci95, adjusted_p_value, distinguishable }) =>
        `  Gap, ${groupName(higher)} minus ${groupName(lower)}: ${withSign(difference)} (95% interval ${ci95.map(withSign).join(" to ")}), ${pValueText(adjusted_p_value)}${correction}, ${distinguishable ? "" : "not "}distinguishable`,
    ),
    ...(clear.length > MAX_GAPS ? [`  and ${clear.length - MAX_GAPS} more, which --json gives`] : []),
  ];
};

export const breakdownText = ({ manifest, name, metric, measures, groups, gaps, caveats }: Breakdown): string => {
  const tables = [...new Set(groups.map(({ field }) => field))].flatMap((field) =>
    [metric, ...measures].flatMap((each) => [
      ...groupLines(
        groups.filter((group) => group.field === field),
        each,
        groups.length,
      ),
      ...gapLines(gaps.filter((gap) => gap.field === field && gap.metric === each)),
    ]),
  );
  return [`${shortId(manifest)}  ${name}`, ...tables, ...caveatLines(caveats)].join("\n");
};

type MetricFlags = CommonFlags & { readonly metric?: string };

export const compareCommand = async (
  context: CommandContext,
  first: string,
  second: string,
  flags: MetricFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => compare(project, first, second, flags.metric));
  printResult(context, flags, result, compareText);
  return true;
};

export const breakdownCommand = async (
  context: CommandContext,
  id: string,
  flags: MetricFlags & { readonly by: string[] },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => breakdown(project, id, flags.by, flags.metric));
  printResult(context, flags, result, breakdownText);
  return true;
};
