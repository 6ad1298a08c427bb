// The "Accuracy" tab, which shows the leaderboard's ranks, averages and scores.

import {
  averageIn,
  cellsOf,
  type Entry,
  entriesOf,
  figureText,
  isBaseline,
  rangeText,
  scoreOf,
  spanOf,
  summaryOf,
} from "../../figures/reading.ts";
import { linearScale } from "../../figures/scale.ts";
import { COLOURS, line, shape } from "../../figures/svg.ts";
import type { Standing, Table } from "../../leaderboard/board.ts";
import { marksKey, signsOf } from "../../marks.ts";
import { caveatsOf, type Footnotes, footnotesFor } from "./caveats.ts";
import { type Content, h } from "./dom.ts";
import { drawn, figures } from "./figure.ts";
import { grid, type Heading } from "./grid.ts";
import { board } from "./overview.ts";
import { resultHref } from "./route.ts";
import { aggregateColumn, entryColumns, modelColumn, standingClass } from "./standing-columns.ts";
import { NONE, notes, quiet, section, stacked, whole } from "./widgets.ts";

const rankColumn: Heading<Standing> = {
  title: "Rank",
  detail: "range",
  rises: true,
  key: ({ rank }: Standing): number | undefined => rank?.rank,
  show: ({ model, rank }: Standing): Content =>
    rank
      ? [h("span", { class: "value" }, String(rank.rank)), h("small", {}, rangeText(rank))]
      : h("small", {}, isBaseline(board, model) ? "baseline" : "unranked"),
};

const categoryColumn = (category: Table): Heading<Standing> => ({
  ...aggregateColumn(category, category.title, ({ model }) => averageIn(category, model)),
  group: "Macro-average by category",
});

const BAR = { width: 128, height: 14, inset: 4 };

const barColumn = ({ standings }: Table): Heading<Standing> => {
  const { share, ticks } = linearScale(
    standings.flatMap(({ macro_average: own }) => (own ? spanOf(own) : [])),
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
    show: ({ model, macro_average: figure }: Standing): Content => {
      if (!figure) return null;
      const stroke = isBaseline(board, model) ? COLOURS.muted : COLOURS.accent;
      const [low, high] = figure.ci95 ?? [figure.value, figure.value];
      return drawn(
        shape(
          "svg",
          { width: BAR.width, height: BAR.height, "aria-hidden": "true" },
          line(BAR.inset, y, BAR.width - BAR.inset, y, COLOURS.grid),
          line(x(low), y, x(high), y, stroke, { "stroke-width": 2 }),
          shape("circle", { cx: x(figure.value), cy: y, r: 3.2, fill: stroke }),
        ),
      );
    },
  };
};

const scoreColumn = (entry: Entry, footnotes: Footnotes): Heading<Standing> => {
  const { title, metric, column, isMain, cells } = entry;
  const rises = isMain && column.lower_is_better;
  const isContest = isMain && [...cells.values()].filter(({ rank }) => rank).length > 1;
  return {
    title,
    rises,
    detail: [
      h("span", { class: "metric", title: metric }, rises && "↓ ", metric),
      `n = ${whole(column.instances)}`,
      h("sup", {}, footnotes.ofColumn(entry)),
    ],
    key: ({ model }: Standing): number | undefined => scoreOf(cells.get(model), metric)?.value,
    show: ({ model }: Standing): Content => {
      const cell = cells.get(model);
      if (cell === undefined) return quiet(NONE);
      const figure = scoreOf(cell, metric);
      const rank = isContest ? cell.rank : null;
      const summary = [
        `${model}, ${title}: ${figure ? figureText(figure) : "no score"}`,
        ...(rank ? [`Rank ${rank.rank}, range ${rangeText(rank)}`] : []),
        ...cell.marks,
        ...caveatsOf(cell),
      ];
      const signs = signsOf(cell.marks) + footnotes.ofCell(entry, cell);
      return h(
        "a",
        {
          class: `score${rank?.rank === 1 ? " best" : ""}${rank?.range[0] === 1 ? " leading" : ""}`,
          href: resultHref(cell.manifest),
          title: summary.join("\n"),
        },
        figure ? stacked(figure, signs) : [h("span", { class: "value" }, "none", h("sup", {}, signs))],
      );
    },
  };
};

export const accuracyView = (table: Table): Content => {
  const entries = entriesOf(board, table);
  const footnotes = footnotesFor(entries);
  const has = (field: "rank" | "macro_average" | "mean_win_rate"): boolean => table.standings.some((row) => row[field]);
  const headings = [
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
    ...summaryOf(board, table).map(categoryColumn),
    ...entryColumns(entries, (entry) => scoreColumn(entry, footnotes)),
  ];
  return [
    grid(`${table.title}: accuracy`, headings, table.standings, standingClass),
    h(
      "p",
      { class: "key" },
      h("span", {}, "A score stands over its 95% interval, and links to its manifest and instances."),
      has("rank") && [
        h("span", {}, "A rank stands over the range that the data allow."),
        h("span", {}, h("b", {}, "Bold"), ": a column's best."),
        h("span", {}, h("span", { class: "leading" }, "Shaded"), ": no model is reliably better."),
      ],
      marksKey(cellsOf(entries)).map((mark) => h("span", {}, mark)),
    ),
    h("div", { class: "halves" }, table.notes.length > 0 && section("Notes", notes(table.notes)), footnotes.list),
    figures(table, ["forest", "heat-map", "calibration"]),
  ];
};
