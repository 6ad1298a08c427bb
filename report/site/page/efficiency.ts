// The "Efficiency and cost" tab, which shows what each model's results cost in dollars, tokens and time.

import { dollars } from "../../../base/wording.ts";
import { cellsIn, markSymbols, marksLegend, NONE, type ShownColumn, shownColumnsOf } from "../../display.ts";
import type { Cell, Standing, Table } from "../../leaderboard/leaderboard.ts";
import { sumIfKnown } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import { figures } from "./figure.ts";
import { type GridColumn, grid, numberColumn } from "./grid.ts";
import { board, resultsIn } from "./overview.ts";
import { resultHref } from "./route.ts";
import { aggregateColumn, columnsByCategory, modelColumn, standingClass } from "./standing-columns.ts";
import { countText, muted, secondsText, section } from "./widgets.ts";

const requestsIn = (cell: Cell): number =>
  resultsIn([cell])
    .flatMap(({ outcomes }) => outcomes)
    .reduce((sum, [, count]) => sum + count, 0);

const timeColumn = (title: string, cells: readonly Cell[]): GridColumn<Standing> => {
  const timed = resultsIn(cells).flatMap(({ cell, runtime }) =>
    runtime ? [{ cell, runtime, calls: requestsIn(cell) }] : [],
  );
  const meanFor = ({ model }: Standing): number | null => {
    const own = timed.filter(({ cell }) => cell.model === model);
    const [seconds, calls] = [
      sumIfKnown(own.map(({ runtime, calls }) => runtime * calls)),
      sumIfKnown(own.map(({ calls }) => calls)),
    ];
    return seconds && calls ? seconds / calls : null;
  };
  return { ...numberColumn(title, meanFor, secondsText), ascending: true };
};

const costColumn = ({ column, cells }: ShownColumn): GridColumn<Standing> => ({
  title: column.title,
  detail: `n = ${countText(column.instances)}`,
  ascending: true,
  key: ({ model }: Standing): number | null | undefined => cells.get(model)?.cost.model,
  show: ({ model }: Standing): Content => {
    const cell = cells.get(model);
    if (cell === undefined) return muted(NONE);
    const { cost, tokens, marks, manifest } = cell;
    const each = [tokens.input, tokens.output].map((count) => countText(count / Math.max(1, requestsIn(cell))));
    return h(
      "a",
      { class: "score", href: resultHref(manifest) },
      h(
        "span",
        { class: "value" },
        cost.model === null ? "no price" : dollars(cost.model),
        h("sup", {}, markSymbols(marks)),
      ),
      h("small", {}, tokens.input + tokens.output > 0 ? each.join(" in, ").concat(" out") : "no tokens"),
    );
  },
});

export const efficiencyView = (table: Table): Content => {
  const all = shownColumnsOf(board, table);
  const shownColumns = all.filter((shown) => all.find(({ column }) => column === shown.column) === shown);
  const cells = cellsIn(shownColumns);
  const isTimed = resultsIn(cells).some(({ runtime }) => runtime);
  const summed = (
    title: string,
    part: (cell: Cell) => (number | null)[],
    format: (sum: number) => string,
  ): GridColumn<Standing> => ({
    ...numberColumn(
      title,
      ({ model }) => sumIfKnown(cells.filter((cell) => cell.model === model).flatMap(part)),
      format,
    ),
    ascending: true,
  });
  const columns = [
    modelColumn,
    aggregateColumn(table, "Macro-average", (row) => row.macro_average),
    { ...numberColumn("Cost", (row: Standing) => row.cost, dollars), ascending: true },
    ...(cells.some(({ jury }) => jury)
      ? [summed("Jury's cost", ({ jury, cost }) => (jury ? [cost.jury] : []), dollars)]
      : []),
    summed("Tokens in", ({ tokens }) => [tokens.input], countText),
    summed("Tokens out", ({ tokens }) => [tokens.output], countText),
    ...(isTimed ? [timeColumn("Time for a call", cells)] : []),
    ...columnsByCategory(shownColumns, costColumn),
  ];
  return [
    grid(`${table.title}: efficiency and cost`, columns, table.standings, standingClass),
    h(
      "p",
      { class: "key" },
      h("span", {}, "Under a result's cost are the mean tokens of a call."),
      h(
        "span",
        {},
        "A model's cost covers the columns that count in its average. Its other totals cover all of its results here.",
      ),
      marksLegend(cells).map((mark) => h("span", {}, mark)),
    ),
    figures(table, ["cost"]),
    isTimed &&
      section(
        "Time for a call",
        grid(
          `${table.title}: time`,
          [
            modelColumn,
            ...columnsByCategory(shownColumns, ({ column, cells: own }) => timeColumn(column.title, [...own.values()])),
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
