// A model's standing, in words that every table shares.
import { dollars } from "../../base/wording.ts";
import type { Figure, Interval, Rank, Standing } from "../leaderboard/board.ts";

export const NONE = "–";

export const STANDING_HEADINGS = ["Rank", "Model", "Macro-average", "Mean win rate", "Cost"];

export const intervalText = ([low, high]: Interval): string => `(${low.toFixed(3)} to ${high.toFixed(3)})`;

const figureText = (figure: Figure | null): string =>
  figure ? [figure.value.toFixed(3), ...(figure.ci95 ? [intervalText(figure.ci95)] : [])].join(" ") : NONE;

const rankText = ({ rank, range: [best, worst] }: Rank): string =>
  best === worst ? `${rank}` : `${rank} (${best} to ${worst})`;

export const standingCells = ({ rank, model, macro_average, mean_win_rate, partial, cost }: Standing): string[] => [
  rank ? rankText(rank) : NONE,
  model,
  figureText(macro_average),
  figureText(mean_win_rate) + (partial && mean_win_rate ? " (partial)" : ""),
  cost === null ? NONE : dollars(cost),
];
