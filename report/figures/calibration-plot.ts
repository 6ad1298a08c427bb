// Draws reliability diagrams, which plot accuracy against confidence. Each result that has both gets a panel.
import { numberText, scoreOf } from "../display.ts";
import type { Cell, Leaderboard, Table } from "../leaderboard/leaderboard.ts";
import { curvePlot } from "./curve-plot.ts";
import type { Shape } from "./svg.ts";

const binsOf = ({ calibration }: Cell): [number, number][] =>
  (calibration ?? []).map(({ confidence, accuracy }) => [confidence, accuracy]);

export const calibrationPlot = (board: Leaderboard, table: Table): Shape | undefined =>
  curvePlot(
    {
      title: "calibration",
      xAxis: "Confidence",
      yAxis: "Accuracy",
      note: "Each point is a bin of replies. On the dashed line, confidence equals accuracy. ECE is the expected calibration error in ten bins.",
      curveOf: binsOf,
      dotsOf: binsOf,
      summaryOf: (cell) => {
        const error = scoreOf(cell, "ece_10_bin");
        return error ? `ECE\u00a0${numberText(error.value)}` : undefined;
      },
    },
    board,
    table,
  );
