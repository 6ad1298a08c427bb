// The "Efficiency and cost" tab, which shows what each model's results cost in dollars, tokens and time.

import { sumOf } from "../../../base/statistics/moments.ts";
import { dollars } from "../../../base/wording.ts";
import { cellsOf, type Entry, entriesOf } from "../../figures/reading.ts";
import type { Cell, Standing, Table } from "../../leaderboard/board.ts";
import { marksKey, signsOf } from "../../marks.ts";
import { type Content, h } from "./dom.ts";
import { figures } from "./figure.ts";
import { grid, type Heading, numberColumn } from "./grid.ts";
import { board, resultsIn } from "./overview.ts";
import { resultHref } from "./route.ts";
import { aggregateColumn, entryColumns, modelColumn, standingClass } from "./standing-columns.ts";
import { NONE, quiet, secondsText, section, whole } from "./widgets.ts";

const requestsIn = (cell: Cell): number =>
  resultsIn([cell])
    .flatMap(({ outcomes }) => outcomes)
    .reduce((sum, [, count]) => sum + count, 0);

/** Unknown if any part is. */
const total = (parts: readonly (number | null)[]): number | null =>
  parts.length > 0 && parts.every((part) => part !== null) ? sumOf(parts) : null;

const timeColumn = (title: string, cells: readonly Cell[]): Heading<Standing> => {
  const timed = resultsIn(cells).flatMap(({ cell, runtime }) =>
    runtime ? [{ cell, runtime, calls: requestsIn(cell) }] : [],
  );
  const meanFor = ({ model }: Standing): number | null => {
    const own = timed.filter(({ cell }) => cell.model === model);
    const [seconds, calls] = [
      total(own.map(({ runtime, calls }) => runtime * calls)),
      total(own.map(({ calls }) => calls)),
    ];
    return seconds && calls ? seconds / calls : null;
  };
  return { ...numberColumn(title, meanFor, secondsText), rises: true };
};

const costColumn = ({ column, cells }: Entry): Heading<Standing> => ({
  title: column.title,
  detail: `n = ${whole(column.instances)}`,
  rises: true,
  key: ({ model }: Standing): number | null | undefined => cells.get(model)?.cost.model,
  show: ({ model }: Standing): Content => {
    const cell = cells.get(model);
    if (cell === undefined) return quiet(NONE);
    const { cost, tokens, marks, manifest } = cell;
    const each = [tokens.input, tokens.output].map((count) => whole(count / Math.max(1, requestsIn(cell))));
    return h(
      "a",
      { class: "score", href: resultHref(manifest) },
      h(
        "span",
        { class: "value" },
        cost.model === null ? "no price" : dollars(cost.model),
        h("sup", {}, signsOf(marks)),
      ),
      h("small", {}, tokens.input + tokens.output > 0 ? each.join(" in, ").concat(" out") : "no tokens"),
    );
  },
});

export const efficiencyView = (table: Table): Content => {
  const all = entriesOf(board, table);
  const entries = all.filter((entry) => all.find(({ column }) => column === entry.column) === entry);
  const cells = cellsOf(entries);
  const isTimed = resultsIn(cells).some(({ runtime }) => runtime);
  const summed = (
    title: string,
    part: (cell: Cell) => (number | null)[],
    format: (sum: number) => string,
  ): Heading<Standing> => ({
    ...numberColumn(title, ({ model }) => total(cells.filter((cell) => cell.model === model).flatMap(part)), format),
    rises: true,
  });
  const headings = [
    modelColumn,
    aggregateColumn(table, "Macro-average", (row) => row.macro_average),
    { ...numberColumn("Cost", (row: Standing) => row.cost, dollars), rises: true },
    ...(cells.some(({ jury }) => jury)
      ? [summed("Jury's cost", ({ jury, cost }) => (jury ? [cost.jury] : []), dollars)]
      : []),
    summed("Tokens in", ({ tokens }) => [tokens.input], whole),
    summed("Tokens out", ({ tokens }) => [tokens.output], whole),
    ...(isTimed ? [timeColumn("Time for a call", cells)] : []),
    ...entryColumns(entries, costColumn),
  ];
  return [
    grid(`${table.title}: efficiency and cost`, headings, table.standings, standingClass),
    h(
      "p",
      { class: "key" },
      h("span", {}, "Under a result's cost are the mean tokens of a call."),
      h(
        "span",
        {},
        "A model's cost covers the columns that count in its average. Its other totals cover all of its results here.",
      ),
      marksKey(cells).map((mark) => h("span", {}, mark)),
    ),
    figures(table, ["cost"]),
    isTimed &&
      section(
        "Time for a call",
        grid(
          `${table.title}: time`,
          [
            modelColumn,
            ...entryColumns(entries, ({ column, cells: own }) => timeColumn(column.title, [...own.values()])),
          ],
          table.standings,
          standingClass,
        ),
        h(
          "p",
          { class: "key" },
          "The mean over a result's first 100 instances, or HELM's own for an import. It depends on the server's load and the network.",
        ),
      ),
  ];
};
