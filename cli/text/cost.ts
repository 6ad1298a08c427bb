// The tables of tokens and dollars that `titer run` and `titer status` print, summed by model over all the runs.

import { rowFormatter } from "../../base/terminal-text.ts";
import { dollars, listed, withCommas } from "../../base/wording.ts";
import type { Estimate, Usage } from "../../report/types.ts";

type TokenCounts = Pick<Usage, "model" | "calls" | "input_tokens" | "output_tokens">;

const totalOf = <A>(rows: readonly A[], value: (row: A) => number | null): number =>
  rows.reduce((sum, row) => sum + (value(row) ?? 0), 0);

/** The total, or a range of totals if episodes could run longer. `longest` gives a row's figures in that case. */
const rangeOf = <A>(
  rows: readonly A[],
  value: (row: A) => number | null,
  show: (total: number) => string,
  longest: (row: A) => A,
): string => [...new Set([rows, rows.map(longest)].map((each) => show(totalOf(each, value))))].join(" to ");

const atTurnLimit = (row: Estimate): Estimate => ({ ...row, ...row.at_most });

const costTable = <A extends TokenCounts>(
  rows: readonly A[],
  costColumns: Readonly<Record<string, (row: A) => number | null>>,
  longest = (row: A): A => row,
): string[] => {
  const lines = [...new Set(rows.map(({ model }) => model))].map((model) => {
    const own = rows.filter((row) => row.model === model);
    const counts = (["calls", "input_tokens", "output_tokens"] as const).map((field) =>
      rangeOf(own, (row) => row[field], withCommas, longest),
    );
    return [
      model,
      ...counts,
      ...Object.values(costColumns).map((value) =>
        own.some((row) => value(row) === null) ? "no price" : rangeOf(own, value, dollars, longest),
      ),
    ];
  });
  const table = [["Model or judge", "Calls", "Tokens in", "Tokens out", ...Object.keys(costColumns)], ...lines];
  return table.map(rowFormatter(table, ["left", "right", "right", "right", "right", "right"]));
};

const unpricedNote = (models: readonly string[]): string =>
  models.length > 0 ? ` That leaves out ${listed([...new Set(models)])}, with no "price" in titer.yaml.` : "";

/** Gives no lines if every call was free, as a baseline's are. */
export const usageLines = (usage: readonly Usage[]): string[] => {
  const rows = usage.filter(({ calls, spent, saved }) => (spent === null ? calls > 0 : spent + (saved ?? 0) > 0));
  if (rows.length === 0) return [];
  const total = `Spent ${dollars(totalOf(rows, (row) => row.spent))}. Recorded replies saved ${dollars(totalOf(rows, (row) => row.saved))}.`;
  const note = unpricedNote(rows.flatMap(({ model, spent }) => (spent === null ? [model] : [])));
  return [
    "",
    ...costTable(rows, { Spent: (row) => row.spent, Saved: (row) => row.saved }),
    ...(rows.some(({ spent }) => spent !== null) ? [total + note] : []),
  ];
};

export const estimateLines = (estimate: readonly Estimate[]): string[] => {
  const rows = estimate.filter((row) => atTurnLimit(row).cost !== 0);
  if (rows.length === 0) return [];
  const what = rows.some(({ at_most }) => at_most) ? "reply and every episode" : "reply";
  const total = `About ${rangeOf(rows, (row) => row.cost, dollars, atTurnLimit)}, or ${dollars(totalOf(rows, (row) => row.cost_at_limit))} if every ${what} ran to its limit.`;
  const note = unpricedNote(rows.flatMap(({ model, cost }) => (cost === null ? [model] : [])));
  return [
    "",
    ...costTable(rows, { About: (row) => row.cost, "At limit": (row) => row.cost_at_limit }, atTurnLimit),
    ...(rows.some(({ cost }) => cost !== null) ? [total + note] : []),
  ];
};
