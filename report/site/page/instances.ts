// The "Instances" view of a result, with the controls that search, filter and sort the list.
import type { InstanceIndex } from "../data.ts";
import { button, type Content, h, setContent } from "./dom.ts";
import { instanceRows } from "./instance-rows.ts";
import { type PageResult, results } from "./overview.ts";
import { pagedList } from "./paged-list.ts";
import { currentRoute, type Route, updateRoute } from "./route.ts";
import { type Filter, filtersFor, ordersFor, searchInstances, sortInstances } from "./selection.ts";
import { hasText, loadSecondSide, questionsOf, type Side, sideOf } from "./sides.ts";
import { countText, muted, picker } from "./widgets.ts";

const TYPING_PAUSE_MS = 250;

const WHY_NO_TEXT = {
  withheld: "This benchmark is not marked public, so the report has its numbers and none of its text.",
  absent: "The store lacked this result's text, so the report has only its numbers.",
};

export const instancesView = async (result: PageResult, index: InstanceIndex): Promise<Content> => {
  const first = sideOf(result, index);
  const questions = await questionsOf(index);
  const otherModels = results.filter((other) => other.column === result.column && other !== result);
  const everything = index.ids.map((_, position) => position);

  // The query is kept out of the URL. It may name a patient, and browsers store and sync their history.
  const search = h("input", {
    id: "search",
    type: "search",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: hasText(first) ? "Any text, or an instance's id" : "An instance's id",
  });
  const pickers = h("div", { class: "contents" });
  const chips = h("div", { class: "pills", role: "group", "aria-label": "Show" });
  const { status, pages, list, begin, fail } = pagedList();
  const choose = (changes: Route): void => {
    updateRoute(changes);
    select().catch(fail);
  };

  const drawControls = (filters: readonly Filter[], chosen: Filter | undefined, second: Side | undefined): void => {
    const models = [
      ["", "No other model"] as const,
      ...otherModels.map(({ part, cell }) => [part, cell.model] as const),
    ];
    setContent(
      pickers,
      picker({ id: "order", label: "Order" }, ordersFor(second), currentRoute().order, (order) => choose({ order })),
      otherModels.length > 0 &&
        picker({ id: "beside", label: "Beside" }, models, second?.result.part, (beside) => choose({ beside })),
    );
    setContent(
      chips,
      filters.map((filter) =>
        button(
          { id: `show-${filter.name}`, "aria-pressed": String(filter === chosen) },
          () => choose({ show: filter.name }),
          `${filter.title} `,
          muted(countText(everything.filter(filter.keeps).length)),
        ),
      ),
    );
  };

  const select = async (): Promise<void> => {
    const listing = begin();
    const { beside, show, order = "" } = currentRoute();
    const query = search.value.trim();
    const compared = otherModels.find(({ part }) => part === beside);
    const second = compared && (await loadSecondSide(first, compared));
    if (!listing.isCurrent()) return;
    const sides: [Side, ...Side[]] = second ? [first, second] : [first];
    const filters = filtersFor(first, second);
    const filter = filters.find(({ name }) => name === show) ?? filters[0];
    drawControls(filters, filter, second);

    const rows = (positions: readonly number[]): Promise<Content> => instanceRows(positions, questions, sides, query);
    const kept = filter ? everything.filter(filter.keeps) : everything;
    for await (const { found, done } of searchInstances(kept, query, questions, sides)) {
      // Stop searching once the reader changes a control or leaves the view.
      if (!listing.isCurrent() || (query !== "" && !list.isConnected)) return;
      // The list is sorted only when the search is done. Sorting earlier would load different chunks at every step.
      await listing.show(rows, done === 1 ? sortInstances(found, order, first, second) : found, done);
    }
  };

  let typing: number | undefined;
  search.addEventListener("input", () => {
    clearTimeout(typing);
    begin();
    typing = setTimeout(() => select().catch(fail), TYPING_PAUSE_MS);
  });
  await select().catch(fail);
  return [
    typeof index.text === "string" && h("p", { class: "notice" }, WHY_NO_TEXT[index.text]),
    h(
      "div",
      { class: "controls" },
      h("div", { class: "control wide" }, h("label", { for: "search" }, "Search"), search),
      pickers,
    ),
    chips,
    h("div", { class: "controls spread" }, h("span", { class: "quiet" }, status, `, scored by ${index.metric}`), pages),
    list,
  ];
};
