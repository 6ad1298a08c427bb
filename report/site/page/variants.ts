// The "Prompts" tab, which ranks the variants of a benchmark, and each pair of a variant and a model.
import { markSymbols, marksLegend, NONE, numberText, rangeText } from "../../display.ts";
import type { Table, VariantStanding, VariantTable } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import { figures } from "./figure.ts";
import { type GridColumn, grid, numberColumn, textColumn } from "./grid.ts";
import { board, type PageResult, results } from "./overview.ts";
import { hrefOf } from "./route.ts";
import { modelColumn } from "./standing-columns.ts";
import { notes, section, stackedStatistic } from "./widgets.ts";

/** A variant's own row has no single result if several models ran it. */
const resultOf = ({ column, model }: VariantStanding): PageResult | undefined => {
  const own = results.filter(({ cell }) => cell.column === column && (model === null || cell.model === model));
  return own.length === 1 ? own[0] : undefined;
};

const pValueText = (p: number): string => (p < 0.001 ? "< 0.001" : numberText(p));

const rankColumn: GridColumn<VariantStanding> = {
  title: "Rank",
  detail: "range",
  ascending: true,
  key: ({ rank }: VariantStanding): number => rank.rank,
  show: ({ rank }: VariantStanding): Content => [
    h("span", { class: "value" }, String(rank.rank)),
    h("small", {}, rangeText(rank)),
  ],
};

const scoreColumn = (metric: string): GridColumn<VariantStanding> => ({
  title: "Score",
  detail: metric,
  key: ({ score }: VariantStanding): number => score.value,
  show: (row: VariantStanding): Content => {
    const { score, rank, marks } = row;
    const [result, classes] = [
      resultOf(row),
      `score${rank.rank === 1 ? " best" : ""}${rank.range[0] === 1 ? " leading" : ""}`,
    ];
    const href = result && hrefOf({ result: result.part });
    return h(href ? "a" : "span", { class: classes, href }, stackedStatistic(score, markSymbols(marks)));
  },
});

const repliesColumn = (best: PageResult): GridColumn<VariantStanding> => ({
  title: "Replies",
  kind: "text",
  show: (row: VariantStanding): Content => {
    const result = resultOf(row);
    if (result === undefined || result === best) return NONE;
    return h("a", { href: hrefOf({ result: result.part, view: "instances", beside: best.part }) }, "Beside the best");
  },
});

const rankingGrid = (name: string, metric: string, rows: readonly VariantStanding[]): Content => {
  const best = rows[0] && resultOf(rows[0]);
  const columns: GridColumn<VariantStanding>[] = [
    textColumn("Variant", ({ variant }) => variant, "name"),
    ...(rows.some(({ model }) => model) ? [{ ...modelColumn, kind: "text" as const }] : []),
    rankColumn,
    scoreColumn(metric),
    { ...numberColumn("p", ({ p_value }: VariantStanding) => p_value, pValueText), detail: "against the best" },
    ...(best ? [repliesColumn(best)] : []),
  ];
  return grid(name, columns, rows);
};

const variantTableView = ({ title, metric, variants, pairs, notes: sentences }: VariantTable): Content => {
  const cells = board.cells.filter((cell) => [...variants, ...pairs].some(({ column }) => column === cell.column));
  return [
    variants.length > 0 && section(`${title}: variants`, rankingGrid(`${title}: variants`, metric, variants)),
    pairs.length > 0 && section(`${title}: variants and models`, rankingGrid(`${title}: pairs`, metric, pairs)),
    h(
      "p",
      { class: "key" },
      h("span", {}, h("span", { class: "leading" }, "Shaded"), ": no row is reliably better."),
      marksLegend(cells).map((mark) => h("span", {}, mark)),
    ),
    notes(sentences),
  ];
};

export const variantsView = (table: Table): Content => [
  board.variant_tables?.map(variantTableView),
  figures(table, ["variants"]),
];
