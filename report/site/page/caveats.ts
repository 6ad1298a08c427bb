// Shows caveats as lettered footnotes. A caveat that applies to a whole column is marked in its heading, not in each
// cell.
import { listed } from "../../../base/wording.ts";
import { cellsIn, type ShownColumn } from "../../display.ts";
import type { Cell } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import { nameOf } from "./overview.ts";
import { section } from "./widgets.ts";

export interface Footnotes {
  readonly ofColumn: (shown: ShownColumn) => string;
  readonly ofCell: (shown: ShownColumn, cell: Cell) => string;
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

const appliesToAll = ({ cells }: ShownColumn, caveat: string): boolean =>
  [...cells.values()].every((cell) => caveatsOf(cell).includes(caveat));

/** Says where a caveat applies, such as "Benchmark A and Benchmark B; model M on Benchmark C". */
const placesOf = (shownColumns: readonly ShownColumn[], caveat: string): string => {
  const titles = new Map<string, string[]>();
  for (const shown of shownColumns) {
    const models = [...shown.cells.values()].flatMap((cell) =>
      caveatsOf(cell).includes(caveat) ? [nameOf(cell.model)] : [],
    );
    const whose = appliesToAll(shown, caveat) ? "" : `${listed(models, 3)} on `;
    if (models.length > 0) titles.set(whose, [...(titles.get(whose) ?? []), shown.title]);
  }
  return [...titles].map(([whose, own]) => whose + listed(own, 4)).join("; ");
};

/**
 * A longer list starts collapsed. Each result imported from HELM has its own caveats, which would push the figures out
 * of view.
 */
const MAX_EXPANDED = 26;

export const footnotesFor = (shownColumns: readonly ShownColumn[]): Footnotes => {
  const all = [...new Set(cellsIn(shownColumns).flatMap(caveatsOf))];
  const letters = (applies: (caveat: string) => boolean): string =>
    all.flatMap((caveat, index) => (applies(caveat) ? [letterAt(index)] : [])).join(",");
  const items = all.map((caveat) => h("li", {}, h("b", {}, `${placesOf(shownColumns, caveat)}. `), caveat));
  const list = h("ol", { class: "notes" }, items);
  return {
    ofColumn: (shown: ShownColumn): string => letters((caveat) => appliesToAll(shown, caveat)),
    ofCell: (shown: ShownColumn, cell: Cell): string =>
      letters((caveat) => caveatsOf(cell).includes(caveat) && !appliesToAll(shown, caveat)),
    list:
      items.length > 0 &&
      section(
        "Caveats",
        items.length > MAX_EXPANDED ? h("details", {}, h("summary", {}, `All ${items.length}`), list) : list,
      ),
  };
};
