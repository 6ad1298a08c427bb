// Formats a model's standing as a row of text, in the same way for the terminal, Markdown and LaTeX.

import { dollars } from "../../base/wording.ts";
import { NONE } from "../display.ts";
import type { Figure, Interval, Rank, Standing } from "../leaderboard/board.ts";

export const STANDING_HEADINGS = ["Rank", "Model", "Macro-average", "Mean win rate", "Cost"];

export const bracketedInterval = ([low, high]: Interval): string => `(${low.toFixed(3)} to ${high.toFixed(3)})`;

const statisticText = (statistic: Figure | null): string =>
  statistic
    ? [statistic.value.toFixed(3), ...(statistic.ci95 ? [bracketedInterval(statistic.ci95)] : [])].join(" ")
    : NONE;

const rankText = ({ rank, range: [best, worst] }: Rank): string =>
  best === worst ? `${rank}` : `${rank} (${best} to ${worst})`;

export const standingCells = ({ rank, model, macro_average, mean_win_rate, partial, cost }: Standing): string[] => [
  rank ? rankText(rank) : NONE,
  model,
  statisticText(macro_average),
  statisticText(mean_win_rate) + (partial && mean_win_rate ? " (partial)" : ""),
  cost === null ? NONE : dollars(cost),
];
