// The list of a leaderboard's figures. They depend only on the leaderboard, so their bytes are the same on any machine.

import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { calibrationPlot } from "./calibration-plot.ts";
import { costPlot } from "./cost-plot.ts";
import { forestPlot } from "./forest.ts";
import { heatMap } from "./heat-map.ts";
import { rocPlot } from "./roc-plot.ts";
import { svgFile } from "./svg.ts";
import { variantsPlot } from "./variants-plot.ts";

/** Each function draws one table, or gives undefined if the table has nothing for it to show. */
export const FIGURES = {
  forest: forestPlot,
  "heat-map": heatMap,
  cost: costPlot,
  calibration: calibrationPlot,
  roc: rocPlot,
  variants: variantsPlot,
};

interface Figure {
  /** It has no file extension. */
  readonly name: string;
  readonly svg: string;
  /** In pixels. */
  readonly size: { readonly width: number; readonly height: number };
}

/** Draws the figures of the overall table as SVG. */
export const figuresOf = (board: Leaderboard): Figure[] =>
  Object.entries(FIGURES).flatMap(([name, draw]) => {
    const root = board.tables[0] && draw(board, board.tables[0]);
    if (!root) return [];
    const size = { width: Number(root.attributes.width), height: Number(root.attributes.height) };
    return [{ name, svg: svgFile(root), size }];
  });
