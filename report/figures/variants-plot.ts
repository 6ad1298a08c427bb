// Draws a forest plot of a benchmark's variants, such as its prompts, and of each pair of a variant and a model.
import {
  cellsIn,
  displayName,
  displayNamesNote,
  marksLegend,
  rangeText,
  shownColumnsOf,
  sourceNote,
} from "../display.ts";
import type { Leaderboard, Mark, Table, VariantStanding, VariantTable } from "../leaderboard/leaderboard.ts";
import { drawnPanel, type ForestPanel, forestHeight, LOWER_IS_BETTER, rowLabel } from "./forest-panel.ts";
import { panelGrid } from "./panels.ts";
import { drawing, type Shape } from "./svg.ts";
import { footnote, widest } from "./text.ts";

const [MARGIN, PANEL_WIDTH] = [12, 380];

interface Ranking {
  readonly panel: ForestPanel;
  readonly names: readonly string[];
}

const rankingOf = (board: Leaderboard, { title, metric }: VariantTable, rows: readonly VariantStanding[]): Ranking => {
  const column = board.columns.find(({ id }) => id === rows[0]?.column);
  const isLowerBetter = column?.lower_is_better ?? false;
  const isMean = rows.every(({ model }) => model === null);
  const resultOf = (row: VariantStanding): string | undefined =>
    board.cells.find((cell) => cell.column === row.column && cell.model === row.model)?.manifest;
  return {
    names: rows.map(({ variant, model }) => (model === null ? variant : `${variant} · ${displayName(board, model)}`)),
    panel: {
      title,
      detail: `${metric}${isLowerBetter ? " ↓" : ""}, by variant${isMean ? "" : " and model"}`,
      isLowerBetter,
      bounds: column?.range ?? null,
      rows: rows.map((row) => ({
        subject: `${row.variant}${row.model === null ? "" : `, ${row.model}`}, rank ${rangeText(row.rank)}`,
        isBaseline: false,
        statistic: row.score,
        marks: row.marks,
        result: resultOf(row),
      })),
    },
  };
};

export const variantsPlot = (board: Leaderboard, table: Table): Shape | undefined => {
  const isInTable = (row: VariantStanding): boolean => table.columns.some(({ column }) => column === row.column);
  const rankings = (board.variant_tables ?? []).flatMap((own) =>
    [own.variants, own.pairs].filter((rows) => rows.some(isInTable)).map((rows) => rankingOf(board, own, rows)),
  );
  if (rankings.length === 0) return undefined;
  const left = MARGIN + widest(rankings.flatMap(({ names }) => names)) + 12;
  const shapes: Shape[] = [];
  let top = MARGIN;
  for (const { panel, names } of rankings) {
    const axis = names.map((name, index) => rowLabel(name, index, false));
    const size = { width: PANEL_WIDTH, height: forestHeight(names.length) };
    const grid = panelGrid([drawnPanel(panel, PANEL_WIDTH)], { left, top, perRow: 1, ...size, axis });
    shapes.push(...grid.shapes);
    top = grid.bottom;
  }
  const isMarkShown = (mark: Mark): boolean =>
    rankings.some(({ panel }) => panel.rows.some(({ marks }) => marks.includes(mark)));
  const notes = [
    "Points are means, and lines 95% intervals. The best comes first, and may not differ reliably from the rest.",
    "A variant's own score is its mean over models. Each panel has its own axis.",
    ...(rankings.some(({ panel }) => panel.isLowerBetter) ? [LOWER_IS_BETTER] : []),
    ...displayNamesNote(board),
    ...marksLegend(cellsIn(shownColumnsOf(board, table)).filter(({ marks }) => marks.some(isMarkShown))),
    sourceNote(board),
  ];
  const width = left + PANEL_WIDTH;
  const { lines, bottom } = footnote(MARGIN, top - 6, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: variants with 95% intervals`, width, bottom + MARGIN, [...shapes, ...lines]);
};
