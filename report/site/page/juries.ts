// The "Jury health" tab, which shows how each judge scored, how often it failed, and how well the judges agree.

import { cellsIn, correctionNote, NONE, numberText, scoreOf, shownColumnsOf } from "../../display.ts";
import type { Cell, CorrectedDifference, CorrectedScore, JudgeHealth, Table } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import { type GridColumn, grid } from "./grid.ts";
import { board, nameOf, type PageResult, resultsIn } from "./overview.ts";
import { resultHref } from "./route.ts";
import { modelLabel } from "./standing-columns.ts";
import { badges, notes, percent, section, stackedStatistic } from "./widgets.ts";

const judgeIn = ({ jury }: Cell, name: string): JudgeHealth | undefined =>
  jury?.judges.find((judge) => judge.name === name);

const judgeColumn = (name: string): GridColumn<PageResult> => ({
  title: name,
  group: "Each judge's mean score",
  key: ({ cell }: PageResult): number | null | undefined => judgeIn(cell, name)?.mean,
  show: ({ cell }: PageResult): Content => {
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

const agreementColumn = (name: string): GridColumn<PageResult> => ({
  title: name,
  group: "Each judge's agreement with the others",
  key: ({ cell }: PageResult): number | undefined => judgeIn(cell, name)?.agreement?.value,
  show: ({ cell }: PageResult): Content => {
    const { agreement, is_outlier } = judgeIn(cell, name) ?? {};
    return [agreement ? stackedStatistic(agreement) : NONE, is_outlier && h("span", { class: "badge" }, "disagrees")];
  },
});

const statisticColumn = (
  title: string,
  show: string | undefined,
  statisticOf: (result: PageResult) => ReturnType<typeof scoreOf>,
): GridColumn<PageResult> => ({
  title,
  key: (result: PageResult): number | undefined => statisticOf(result)?.value,
  show: (result: PageResult): Content => {
    const statistic = statisticOf(result);
    const href = resultHref(result.cell.manifest, { view: "instances", show });
    return statistic ? h("a", { class: "score", href }, stackedStatistic(statistic)) : NONE;
  },
});

const correctionOf = ({ cell }: PageResult): CorrectedScore | undefined =>
  board.corrections?.scores.find(({ manifest }) => manifest === cell.manifest);

const correctedColumn: GridColumn<PageResult> = {
  title: "Corrected by people's ratings",
  key: (result: PageResult): number | undefined => correctionOf(result)?.corrected?.value,
  show: (result: PageResult): Content => {
    const { corrected, rated, replies } = correctionOf(result) ?? {};
    return [
      corrected ? stackedStatistic(corrected) : NONE,
      rated !== undefined && h("small", {}, `${rated} of ${replies} rated`),
    ];
  },
};

/** The corrected differences whose first result is one of these, and what a reader must know about the corrections. */
const correctionsView = (name: string, judged: readonly PageResult[]): Content => {
  const differences = (board.corrections?.differences ?? []).filter(({ first }) =>
    judged.some(({ cell }) => cell.manifest === first),
  );
  const side = (title: string, key: "first" | "second"): GridColumn<CorrectedDifference> => {
    const runOf = (row: CorrectedDifference): string =>
      board.cells.find(({ manifest }) => manifest === row[key])?.run ?? "";
    return { title, kind: "name", key: runOf, show: runOf };
  };
  const columns: GridColumn<CorrectedDifference>[] = [
    side("Run", "first"),
    side("Minus", "second"),
    {
      title: "Jury's difference",
      key: ({ jury_difference }: CorrectedDifference): number | null => jury_difference,
      show: ({ jury_difference }: CorrectedDifference): Content =>
        jury_difference === null ? NONE : numberText(jury_difference),
    },
    {
      title: "Corrected difference",
      key: ({ corrected }: CorrectedDifference): number => corrected.value,
      show: ({ corrected }: CorrectedDifference): Content => stackedStatistic(corrected),
    },
  ];
  const remarks = judged
    .flatMap((result) => correctionOf(result) ?? [])
    .flatMap((score) => (correctionNote(score) ? `${score.name}: ${correctionNote(score)}` : []));
  return [
    notes(remarks),
    differences.length > 0 && [
      h("p", { class: "key" }, "Differences are paired by instance, with no correction for multiple comparisons."),
      grid(`${name}: corrected differences`, columns, differences),
    ],
  ];
};

/** `judged` are the results of one column, so they share a jury. */
export const juryGrid = (name: string, judged: readonly PageResult[]): HTMLElement => {
  const judges = new Set(judged.flatMap(({ cell }) => cell.jury?.judges.map((judge) => judge.name) ?? []));
  const model: GridColumn<PageResult> = {
    title: "Model",
    kind: "name",
    key: ({ cell }: PageResult): string => nameOf(cell.model),
    show: ({ cell }: PageResult): Content => [modelLabel(cell.model), badges(cell)],
  };
  const columns = [
    model,
    statisticColumn("Score", undefined, ({ cell, column }) => scoreOf(cell, column.metric)),
    ...(judged.some(correctionOf) ? [correctedColumn] : []),
    statisticColumn("Agreement (ICC)", "judges_disagree", ({ cell }) => cell.jury?.agreement ?? null),
    ...(judges.size > 1 ? [...judges].map(agreementColumn) : []),
    ...[...judges].map(judgeColumn),
  ];
  return grid(name, columns, judged);
};

export const juriesView = (table: Table): Content => {
  const judged = resultsIn(cellsIn(shownColumnsOf(board, table))).filter(({ cell }) => cell.jury);
  if (judged.length === 0) return h("p", { class: "quiet" }, "No benchmark in this table has a jury.");
  return [
    h(
      "p",
      { class: "key" },
      "A judge fails where it gives no valid verdict. Its agreement is the correlation of its scores with the other judges' mean, so a judge that ignores quality is near 0 whatever its own mean. Means and agreement need the verdicts to be in the store.",
      judged.some(correctionOf) &&
        " A corrected score estimates what the raters would have given to all replies, from the random sample that they rated.",
    ),
    [...new Set(judged.map(({ column }) => column))].map((column) =>
      section(
        column.title,
        juryGrid(
          `${column.title}: jury health`,
          judged.filter((result) => result.column === column),
        ),
        correctionsView(
          column.title,
          judged.filter((result) => result.column === column),
        ),
      ),
    ),
  ];
};
