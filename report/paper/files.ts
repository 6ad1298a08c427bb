// Lists the table and figure files that are written for a paper. None of them holds an instance's text.

import { FIGURES, figuresOf } from "../figures/figures.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import type { SiteFile } from "../site/site.ts";
import { CORRECTIONS_HEADING, correctionsCsv } from "./corrections.ts";
import { scoresCsv, standingsCsv, VARIANTS_HEADING, variantsCsv } from "./csv.ts";
import { leaderboardLatex } from "./latex.ts";
import { leaderboardMarkdown } from "./markdown.ts";

const TABLE_FILES = {
  "leaderboard.csv": { format: "csv", write: standingsCsv },
  "scores.csv": { format: "csv", write: scoresCsv },
  "leaderboard.md": { format: "markdown", write: leaderboardMarkdown },
  "leaderboard.tex": { format: "latex", write: leaderboardLatex },
};

const VARIANTS_PATH = "variants.csv";
const CORRECTIONS_PATH = "corrected.csv";

/** The tables in the format `only`, or in every format if none is given. */
export const tableFiles = (board: Leaderboard, only?: string): SiteFile[] =>
  Object.entries({
    ...TABLE_FILES,
    ...(board.variant_tables && { [VARIANTS_PATH]: { format: "csv", write: variantsCsv } }),
    ...(board.corrections && { [CORRECTIONS_PATH]: { format: "csv", write: correctionsCsv } }),
  }).flatMap(([path, { format, write }]) => (format === (only ?? format) ? [{ path, text: write(board) }] : []));

/** The tables that this leaderboard has no rows for. An export removes them, or an earlier one's would look current. */
export const absentTables = (board: Leaderboard, only = "csv"): { path: string; heading: string }[] =>
  only === "csv"
    ? [
        ...(board.variant_tables ? [] : [{ path: VARIANTS_PATH, heading: VARIANTS_HEADING }]),
        ...(board.corrections ? [] : [{ path: CORRECTIONS_PATH, heading: CORRECTIONS_HEADING }]),
      ]
    : [];

const figurePath = (name: string): string => `figures/${name}.svg`;

export const FIGURE_PATHS = Object.keys(FIGURES).map(figurePath);

export const figureFiles = (board: Leaderboard): SiteFile[] =>
  figuresOf(board).map(({ name, svg }) => ({ path: figurePath(name), text: svg }));
