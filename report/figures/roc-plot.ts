// Draws ROC curves, which plot sensitivity against the false positive rate. Each result that has an AUROC gets a panel.
import { intervalText, numberText, scoreOf } from "../display.ts";
import type { Leaderboard, Table } from "../leaderboard/leaderboard.ts";
import { curvePlot } from "./curve-plot.ts";
import type { Shape } from "./svg.ts";

export const rocPlot = (board: Leaderboard, table: Table): Shape | undefined =>
  curvePlot(
    {
      title: "ROC curves",
      xAxis: "1 − specificity",
      yAxis: "Sensitivity",
      note: "The curve varies the threshold on the probability, and the point is that of the labels that the model gave. The dashed line is chance. AUROC has its 95% interval in brackets. Replies with no probability are ranked as badly as possible.",
      curveOf: ({ roc = [] }) => roc,
      dotsOf: (cell) => {
        const [sensitivity, specificity] = [scoreOf(cell, "sensitivity"), scoreOf(cell, "specificity")];
        return sensitivity && specificity ? [[1 - specificity.value, sensitivity.value]] : [];
      },
      summaryOf: (cell) => {
        const area = scoreOf(cell, "auroc");
        if (!area) return undefined;
        return `AUROC\u00a0${numberText(area.value)}${area.ci95 ? ` (${intervalText(area.ci95)})` : ""}`;
      },
    },
    board,
    table,
  );
