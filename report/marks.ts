// The signs that mark a result in tables, figures and the page.
import type { Cell, Mark } from "./leaderboard/board.ts";

const SIGNS: Readonly<Record<Mark, string>> = { stale: "†", incomplete: "‡", imported: "§" };

export const signsOf = (marks: readonly Mark[]): string => marks.map((mark) => SIGNS[mark]).join("");

/** The marks that at least one of the cells has, each listed once and in a fixed order. */
export const marksOn = (cells: readonly Cell[]): Mark[] =>
  (Object.keys(SIGNS) as Mark[]).filter((mark) => cells.some(({ marks }) => marks.includes(mark)));

/** The legend for the cells' marks, such as "† stale.". */
export const marksKey = (cells: readonly Cell[]): string[] => marksOn(cells).map((mark) => `${SIGNS[mark]} ${mark}.`);
