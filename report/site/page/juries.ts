// The "Jury health" tab, which shows how each judge scored, how often it failed, and how well the judges agree.

import { cellsOf, entriesOf, numberText, scoreOf } from "../../figures/reading.ts";
import type { Cell, JudgeHealth, Table } from "../../leaderboard/board.ts";
import { type Content, h } from "./dom.ts";
import { grid, type Heading } from "./grid.ts";
import { board, type Result, resultsIn } from "./overview.ts";
import { resultHref } from "./route.ts";
import { badges, NONE, percent, section, stacked } from "./widgets.ts";

const judgeIn = ({ jury }: Cell, name: string): JudgeHealth | undefined =>
  jury?.judges.find((judge) => judge.name === name);

const judgeColumn = (name: string): Heading<Result> => ({
  title: name,
  group: "Each judge's mean score",
  key: ({ cell }: Result): number | null | undefined => judgeIn(cell, name)?.mean,
  show: ({ cell }: Result): Content => {
    const judge = judgeIn(cell, name);
    if (judge === undefined) return NONE;
    const { mean, failure_rate, judges_itself } = judge;
    return [
      h(
        "span",
        { class: "value" },
        judges_itself && [h("span", { class: "badge" }, "judges itself"), " "],
        mean === null ? NONE : numberText(mean),
      ),
      h(
        "small",
        { class: failure_rate ? "warning" : undefined },
        failure_rate === null ? "not asked" : `${percent(failure_rate)} failed`,
      ),
    ];
  },
});

const figureColumn = (
  title: string,
  show: string | undefined,
  figureOf: (result: Result) => ReturnType<typeof scoreOf>,
): Heading<Result> => ({
  title,
  key: (result: Result): number | undefined => figureOf(result)?.value,
  show: (result: Result): Content => {
    const figure = figureOf(result);
    const href = resultHref(result.cell.manifest, { view: "instances", show });
    return figure ? h("a", { class: "score", href }, stacked(figure)) : NONE;
  },
});

/** `judged` are the results of one column, so they share a jury. */
export const juryGrid = (name: string, judged: readonly Result[]): HTMLElement => {
  const judges = new Set(judged.flatMap(({ cell }) => cell.jury?.judges.map((judge) => judge.name) ?? []));
  const model: Heading<Result> = {
    title: "Model",
    kind: "name",
    key: ({ cell }: Result): string => cell.model,
    show: ({ cell }: Result): Content => [cell.model, badges(cell)],
  };
  const headings = [
    model,
    figureColumn("Score", undefined, ({ cell, column }) => scoreOf(cell, column.metric)),
    figureColumn("Agreement (ICC)", "judges_disagree", ({ cell }) => cell.jury?.agreement ?? null),
    ...[...judges].map(judgeColumn),
  ];
  return grid(name, headings, judged);
};

export const juriesView = (table: Table): Content => {
  const judged = resultsIn(cellsOf(entriesOf(board, table))).filter(({ cell }) => cell.jury);
  if (judged.length === 0) return h("p", { class: "quiet" }, "No benchmark in this table has a jury.");
  return [
    h(
      "p",
      { class: "key" },
      "A judge fails where it gives no valid verdict. Its mean and the agreement are shown only where the verdicts were at hand.",
    ),
    [...new Set(judged.map(({ column }) => column))].map((column) =>
      section(
        column.title,
        juryGrid(
          `${column.title}: jury health`,
          judged.filter((result) => result.column === column),
        ),
      ),
    ),
  ];
};
