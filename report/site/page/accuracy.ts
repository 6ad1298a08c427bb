// The "Accuracy" tab, which shows the leaderboard's ranks, averages and scores.

import {
  averageIn,
  categoryTablesOf,
  cellsIn,
  extentOf,
  isBaseline,
  markSymbols,
  marksLegend,
  NONE,
  rangeText,
  type ShownColumn,
  scoreOf,
  shownColumnsOf,
  statisticText,
} from "../../display.ts";
import { linearScale } from "../../figures/axis.ts";
import { COLOURS, line, shape } from "../../figures/svg.ts";
import type { Standing, Table } from "../../leaderboard/leaderboard.ts";
import { caveatsOf, type Footnotes, footnotesFor } from "./caveats.ts";
import { type Content, h } from "./dom.ts";
import { figures, svgElement } from "./figure.ts";
import { type GridColumn, grid } from "./grid.ts";
import { board } from "./overview.ts";
import { resultHref } from "./route.ts";
import { aggregateColumn, columnsByCategory, modelColumn, standingClass } from "./standing-columns.ts";
import { countText, muted, notes, section, stackedStatistic } from "./widgets.ts";

const rankColumn: GridColumn<Standing> = {
  title: "Rank",
  detail: "range",
  ascending: true,
  key: ({ rank }: Standing): number | undefined => rank?.rank,
  show: ({ model, rank }: Standing): Content =>
    rank
      ? [h("span", { class: "value" }, String(rank.rank)), h("small", {}, rangeText(rank))]
      : h("small", {}, isBaseline(board, model) ? "baseline" : "unranked"),
};

const categoryColumn = (category: Table): GridColumn<Standing> => ({
  ...aggregateColumn(category, category.title, ({ model }) => averageIn(category, model)),
  group: "Macro-average by category",
});

const BAR = { width: 128, height: 14, inset: 4 };

const barColumn = ({ standings }: Table): GridColumn<Standing> => {
  const { share, ticks } = linearScale(
    standings.flatMap(({ macro_average: own }) => (own ? extentOf(own) : [])),
    8,
    [0, 1],
  );
  const x = (value: number): number => BAR.inset + share(value) * (BAR.width - 2 * BAR.inset);
  const y = BAR.height / 2;
  return {
    title: "Interval",
    kind: "text",
    detail: h(
      "span",
      { class: "ends" },
      [ticks[0], ticks.at(-1)].map((tick) => h("span", {}, tick?.text)),
    ),
    show: ({ model, macro_average: statistic }: Standing): Content => {
      if (!statistic) return null;
      const stroke = isBaseline(board, model) ? COLOURS.muted : COLOURS.accent;
      const [low, high] = statistic.ci95 ?? [statistic.value, statistic.value];
      return svgElement(
        shape(
          "svg",
          { width: BAR.width, height: BAR.height, "aria-hidden": "true" },
          line(BAR.inset, y, BAR.width - BAR.inset, y, COLOURS.grid),
          line(x(low), y, x(high), y, stroke, { "stroke-width": 2 }),
          shape("circle", { cx: x(statistic.value), cy: y, r: 3.2, fill: stroke }),
        ),
      );
    },
  };
};

const scoreColumn = (shown: ShownColumn, footnotes: Footnotes): GridColumn<Standing> => {
  const { title, metric, column, isMain, isCounted, cells } = shown;
  const ascending = isMain && column.lower_is_better;
  const hasRanks = isMain && [...cells.values()].filter(({ rank }) => rank).length > 1;
  return {
    title,
    ascending,
    detail: [
      h("span", { class: "metric", title: metric }, ascending && "↓ ", metric),
      `n = ${countText(column.instances)}`,
      h("sup", {}, footnotes.ofColumn(shown)),
      !isCounted && h("span", { class: "metric" }, "not in the average"),
    ],
    key: ({ model }: Standing): number | undefined => scoreOf(cells.get(model), metric)?.value,
    show: ({ model }: Standing): Content => {
      const cell = cells.get(model);
      if (cell === undefined) return muted(NONE);
      const statistic = scoreOf(cell, metric);
      const rank = hasRanks ? cell.rank : null;
      const summary = [
        `${model}, ${title}: ${statistic ? statisticText(statistic) : "no score"}`,
        ...(rank ? [`Rank ${rank.rank}, range ${rangeText(rank)}`] : []),
        ...cell.marks,
        ...caveatsOf(cell),
      ];
      const signs = markSymbols(cell.marks) + footnotes.ofCell(shown, cell);
      return h(
        "a",
        {
          class: `score${rank?.rank === 1 ? " best" : ""}${rank?.range[0] === 1 ? " leading" : ""}`,
          href: resultHref(cell.manifest),
          title: summary.join("\n"),
        },
        statistic ? stackedStatistic(statistic, signs) : [h("span", { class: "value" }, "none", h("sup", {}, signs))],
      );
    },
  };
};

export const accuracyView = (table: Table): Content => {
  const shownColumns = shownColumnsOf(board, table);
  const footnotes = footnotesFor(shownColumns);
  const has = (field: "rank" | "macro_average" | "mean_win_rate"): boolean => table.standings.some((row) => row[field]);
  const columns = [
    modelColumn,
    ...(has("rank") ? [rankColumn] : []),
    ...(has("macro_average")
      ? [{ ...aggregateColumn(table, "Macro-average", (row) => row.macro_average), detail: "0 to 1" }, barColumn(table)]
      : []),
    ...(has("mean_win_rate")
      ? [
          aggregateColumn(
            table,
            "Mean win rate",
            (row) => row.mean_win_rate,
            (row) => row.partial === true,
          ),
        ]
      : []),
    ...categoryTablesOf(board, table).map(categoryColumn),
    ...columnsByCategory(shownColumns, (shown) => scoreColumn(shown, footnotes)),
  ];
  return [
    grid(`${table.title}: accuracy`, columns, table.standings, standingClass),
    h(
      "p",
      { class: "key" },
      h("span", {}, "A score stands over its 95% interval, and links to its manifest and instances."),
      has("rank") && [
        h("span", {}, "A rank stands over the range that the data allow."),
        h("span", {}, h("b", {}, "Bold"), ": a column's best."),
        h("span", {}, h("span", { class: "leading" }, "Shaded"), ": no model is reliably better."),
      ],
      marksLegend(cellsIn(shownColumns)).map((mark) => h("span", {}, mark)),
    ),
    h("div", { class: "halves" }, table.notes.length > 0 && section("Notes", notes(table.notes)), footnotes.list),
    figures(table, ["forest", "heat-map", "calibration", "roc"]),
  ];
};
