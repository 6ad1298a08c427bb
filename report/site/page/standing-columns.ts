// The grid columns that are shared by the tabs with one row for each model.

import { byCategory, cellsOf, type Entry, entriesOf, isBaseline, marksUnder } from "../../figures/reading.ts";
import type { Figure, Standing, Table } from "../../leaderboard/board.ts";
import { signsOf } from "../../marks.ts";
import { type Content, h } from "./dom.ts";
import type { Heading } from "./grid.ts";
import { board } from "./overview.ts";
import { hrefOf } from "./route.ts";
import { NONE, stacked } from "./widgets.ts";

export const modelColumn: Heading<Standing> = {
  title: "Model",
  kind: "name",
  key: ({ model }: Standing): string => model,
  show: ({ model }: Standing): Content => model,
};

export const standingClass = ({ model }: Standing): string | undefined =>
  isBaseline(board, model) ? "baseline" : undefined;

export const aggregateColumn = (
  table: Table,
  title: string,
  figureOf: (row: Standing) => Figure | null,
  isPartial: (row: Standing) => boolean = () => false,
): Heading<Standing> => {
  const cells = cellsOf(entriesOf(board, table));
  return {
    title,
    key: (row: Standing): number | undefined => figureOf(row)?.value,
    show: (row: Standing): Content => {
      const figure = figureOf(row);
      const href = hrefOf({ view: "methods", table: table.id, model: row.model });
      return figure
        ? h(
            "a",
            { class: "score", href },
            stacked(figure, signsOf(marksUnder(cells, row.model))),
            isPartial(row) && h("small", { class: "warning" }, "some benchmarks only"),
          )
        : NONE;
    },
  };
};

/** Makes a grid column for each leaderboard column, grouped under its category. */
export const entryColumns = (
  entries: readonly Entry[],
  headingOf: (entry: Entry) => Heading<Standing>,
): Heading<Standing>[] =>
  byCategory(entries).flatMap(([group, members]) => members.map((entry) => ({ ...headingOf(entry), group })));
