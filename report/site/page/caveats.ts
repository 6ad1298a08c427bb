// Shows caveats as lettered footnotes. A caveat that applies to a whole column is marked in its heading, not in each
// cell.
import { listed } from "../../../base/wording.ts";
import { cellsOf, type Entry } from "../../figures/reading.ts";
import type { Cell } from "../../leaderboard/board.ts";
import { type Content, h } from "./dom.ts";
import { section } from "./widgets.ts";

export interface Footnotes {
  readonly ofColumn: (entry: Entry) => string;
  readonly ofCell: (entry: Entry, cell: Cell) => string;
  readonly list: Content;
}

export const caveatsOf = ({ caveats, jury }: Cell): readonly string[] =>
  jury?.judges.some(({ judges_itself }) => judges_itself)
    ? [...caveats, "The model is one of its own judges."]
    : caveats;

/**
 * Counts from a to z, then aa, ab and so on. Letters are used because a digit beside a score looks like an exponent.
 */
const letterAt = (index: number): string =>
  (index < 26 ? "" : letterAt(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26));

const holdsThroughout = ({ cells }: Entry, caveat: string): boolean =>
  [...cells.values()].every((cell) => caveatsOf(cell).includes(caveat));

/** Says where a caveat applies, such as "Benchmark A and Benchmark B; model M on Benchmark C". */
const placesOf = (entries: readonly Entry[], caveat: string): string => {
  const titles = new Map<string, string[]>();
  for (const entry of entries) {
    const models = [...entry.cells.values()].flatMap((cell) => (caveatsOf(cell).includes(caveat) ? [cell.model] : []));
    const whose = holdsThroughout(entry, caveat) ? "" : `${listed(models, 3)} on `;
    if (models.length > 0) titles.set(whose, [...(titles.get(whose) ?? []), entry.title]);
  }
  return [...titles].map(([whose, own]) => whose + listed(own, 4)).join("; ");
};

/**
 * A longer list starts collapsed. Each result imported from HELM has its own caveats, which would push the figures out
 * of view.
 */
const MOST_UNFOLDED = 26;

export const footnotesFor = (entries: readonly Entry[]): Footnotes => {
  const all = [...new Set(cellsOf(entries).flatMap(caveatsOf))];
  const letters = (applies: (caveat: string) => boolean): string =>
    all.flatMap((caveat, index) => (applies(caveat) ? [letterAt(index)] : [])).join(",");
  const items = all.map((caveat) => h("li", {}, h("b", {}, `${placesOf(entries, caveat)}. `), caveat));
  const list = h("ol", { class: "notes" }, items);
  return {
    ofColumn: (entry: Entry): string => letters((caveat) => holdsThroughout(entry, caveat)),
    ofCell: (entry: Entry, cell: Cell): string =>
      letters((caveat) => caveatsOf(cell).includes(caveat) && !holdsThroughout(entry, caveat)),
    list:
      items.length > 0 &&
      section(
        "Caveats",
        items.length > MOST_UNFOLDED ? h("details", {}, h("summary", {}, `All ${items.length}`), list) : list,
      ),
  };
};
