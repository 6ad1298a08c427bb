// The grid columns that are shared by the tabs with one row for each model.

import {
  byCategory,
  countedCellsIn,
  inheritedMarks,
  isBaseline,
  markSymbols,
  NONE,
  type ShownColumn,
  shownColumnsOf,
} from "../../display.ts";
import type { Standing, Statistic, Table } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import type { GridColumn } from "./grid.ts";
import { board, nameOf } from "./overview.ts";
import { hrefOf } from "./route.ts";
import { stackedStatistic } from "./widgets.ts";

/** A model's display name, with its own name as the tooltip. */
export const modelLabel = (model: string): Content => h("span", { title: model }, nameOf(model));

export const modelColumn: GridColumn<{ readonly model: string | null }> = {
  title: "Model",
  kind: "name",
  key: ({ model }): string | null => model && nameOf(model),
  show: ({ model }): Content => model && modelLabel(model),
};

export const standingClass = ({ model }: Standing): string | undefined =>
  isBaseline(board, model) ? "baseline" : undefined;

export const aggregateColumn = (
  table: Table,
  title: string,
  statisticOf: (row: Standing) => Statistic | null,
  isPartial: (row: Standing) => boolean = () => false,
): GridColumn<Standing> => {
  const cells = countedCellsIn(shownColumnsOf(board, table));
  return {
    title,
    key: (row: Standing): number | undefined => statisticOf(row)?.value,
    show: (row: Standing): Content => {
      const statistic = statisticOf(row);
      const href = hrefOf({ view: "methods", table: table.id, model: row.model });
      return statistic
        ? h(
            "a",
            { class: "score", href },
            stackedStatistic(statistic, markSymbols(inheritedMarks(cells, row.model))),
            isPartial(row) && h("small", { class: "warning" }, "some benchmarks only"),
          )
        : NONE;
    },
  };
};

/** Makes a grid column for each leaderboard column, grouped under its category. */
export const columnsByCategory = (
  shownColumns: readonly ShownColumn[],
  gridColumnOf: (shown: ShownColumn) => GridColumn<Standing>,
): GridColumn<Standing>[] =>
  byCategory(shownColumns).flatMap(([group, members]) => members.map((shown) => ({ ...gridColumnOf(shown), group })));
