// Draws a forest plot of each model's score and interval. It has one panel for the average and one for each benchmark.

import {
  averageIn,
  categoryTablesOf,
  cellsIn,
  countedCellsIn,
  displayName,
  displayNamesNote,
  inheritedMarks,
  isBaseline,
  marksLegend,
  type ShownColumn,
  scoreOf,
  shownColumnsOf,
  sourceNote,
} from "../display.ts";
import type { Leaderboard, Table } from "../leaderboard/leaderboard.ts";
import { drawnPanel, type ForestPanel, forestHeight, LOWER_IS_BETTER, rowLabel } from "./forest-panel.ts";
import { panelGrid } from "./panels.ts";
import { drawing, type Shape } from "./svg.ts";
import { footnote, widest } from "./text.ts";

const MARGIN = 12;
const PANELS_WIDTH = 684;

const averagePanel = (board: Leaderboard, title: string, table: Table, models: readonly string[]): ForestPanel => {
  const cells = countedCellsIn(shownColumnsOf(board, table));
  return {
    title,
    detail: "mean of scores scaled from 0 to 1",
    isLowerBetter: false,
    bounds: [0, 1],
    rows: models.map((model) => ({
      subject: model,
      isBaseline: isBaseline(board, model),
      statistic: averageIn(table, model),
      marks: inheritedMarks(cells, model),
    })),
  };
};

const columnPanel = (board: Leaderboard, shown: ShownColumn, models: readonly string[]): ForestPanel => {
  const { title, metric, column, isMain, isCounted, cells } = shown;
  const size = `n = ${column.instances.toLocaleString("en-US")}`;
  const isLowerBetter = isMain && column.lower_is_better;
  return {
    title,
    detail: `${metric}${isLowerBetter ? " ↓" : ""}, ${size}${isCounted ? "" : ", not in the average"}`,
    isLowerBetter,
    bounds: isMain ? column.range : null,
    rows: models.map((model) => {
      const cell = cells.get(model);
      return {
        subject: model,
        isBaseline: isBaseline(board, model),
        statistic: scoreOf(cell, metric),
        marks: cell?.marks ?? [],
        result: cell?.manifest,
      };
    }),
  };
};

const panelsOf = (board: Leaderboard, table: Table, models: readonly string[]): ForestPanel[] => {
  const [shownColumns, categories] = [shownColumnsOf(board, table), categoryTablesOf(board, table)];
  return [
    ...(shownColumns.length > 1 ? [averagePanel(board, "Macro-average", table, models)] : []),
    ...(categories.length > 0
      ? categories.map((category) => averagePanel(board, category.title, category, models))
      : shownColumns.map((shown) => columnPanel(board, shown, models))),
  ].filter(({ rows }) => rows.some(({ statistic }) => statistic));
};

export const forestPlot = (board: Leaderboard, table: Table): Shape | undefined => {
  const models = table.standings.map(({ model }) => model);
  const panels = panelsOf(board, table, models);
  if (panels.length === 0) return undefined;
  const panelsPerRow = panels.length === 4 ? 2 : Math.min(3, panels.length);
  const panelWidth = Math.min(380, PANELS_WIDTH / panelsPerRow);
  const left = MARGIN + widest(models.map((model) => displayName(board, model))) + 12;
  const axis = models.map((model, index) => rowLabel(displayName(board, model), index, isBaseline(board, model)));
  const grid = panelGrid(
    panels.map((panel) => drawnPanel(panel, panelWidth)),
    { left, top: MARGIN, perRow: panelsPerRow, width: panelWidth, height: forestHeight(models.length), axis },
  );
  const width = left + panelsPerRow * panelWidth;
  const notes = [
    "Points are means, and lines 95% intervals. Each panel has its own axis.",
    ...(models.some((model) => isBaseline(board, model)) ? ["Hollow points are baselines."] : []),
    ...(panels.some(({ isLowerBetter }) => isLowerBetter) ? [LOWER_IS_BETTER] : []),
    ...displayNamesNote(board),
    ...marksLegend(cellsIn(shownColumnsOf(board, table))),
    sourceNote(board),
  ];
  const { lines, bottom } = footnote(MARGIN, grid.bottom - 6, width - 2 * MARGIN, notes.join(" "));
  return drawing(`${table.title}: scores with 95% intervals`, width, bottom + MARGIN, [...grid.shapes, ...lines]);
};
