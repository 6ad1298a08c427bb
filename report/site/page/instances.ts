// The "Instances" view of a result, with the controls that search, filter and sort the list.
import type { InstanceIndex } from "../data.ts";
import { button, type Content, h, setContent } from "./dom.ts";
import { instanceRows, openInstances } from "./instance-rows.ts";
import { mediaOf } from "./media.ts";
import { live, type PageResult, resultNamed } from "./overview.ts";
import { type Listing, pagedList } from "./paged-list.ts";
import { currentRoute, type Route, updateRoute } from "./route.ts";
import { type Filter, filtersFor, ordersFor, searchInstances, sortInstances } from "./selection.ts";
import { comparableWith, hasText, loadSides, type Sides, titleOf } from "./sides.ts";
import { type Query, queriesFor } from "./text-search.ts";
import { countText, muted, picker } from "./widgets.ts";

const TYPING_PAUSE_MS = 250;

const WHY_NO_TEXT = {
  withheld: `This benchmark is not marked public, so the report has its numbers and none of its text or images.${live ? ' They are at the secret address that "titer serve" printed.' : ""}`,
  absent: "The store lacked this result's text, so the report has only its numbers.",
};

/** When the list changes, it starts again from the top, with no instance open. */
const TOP_OF_LIST: Route = { page: undefined, instance: undefined };

export const instancesView = async (result: PageResult, index: InstanceIndex): Promise<Content> => {
  const media = await mediaOf(index);
  const others = comparableWith(result);
  const everything = index.ids.map((_, position) => position);

  // The query is kept out of the URL. It may name a patient, and browsers store and sync their history.
  const search = h("input", {
    id: "search",
    type: "search",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: hasText(index) ? "Any text, or an instance's id" : "An instance's id",
  });
  const pickers = h("div", { class: "contents" });
  const chips = h("div", { class: "pills", role: "group", "aria-label": "Show" });
  const scoredBy = h("span");
  const { status, pages, list, begin, fail } = pagedList((page) =>
    // The pages of a search are not those of the list that the address gives.
    updateRoute({ ...TOP_OF_LIST, page: page > 0 && search.value === "" ? String(page + 1) : undefined }),
  );
  const choose = (changes: Route): void => {
    updateRoute(changes);
    select().catch(fail);
  };

  const drawControls = ([, second]: Sides, metric: string, filters: readonly Filter[], chosen?: Filter): void => {
    const besides = [
      ["", "No other result"] as const,
      ...others.map((other) => [other.part, titleOf(other, [{ result }])] as const),
    ];
    const metrics = index.metrics.map((name) => [name, name] as const);
    setContent(
      pickers,
      metrics.length > 1 &&
        picker({ id: "metric", label: "Metric" }, metrics, metric, (name) => choose({ ...TOP_OF_LIST, metric: name })),
      picker({ id: "order", label: "Order" }, ordersFor(second), currentRoute().order, (order) =>
        choose({ ...TOP_OF_LIST, order }),
      ),
      others.length > 0 &&
        picker({ id: "beside", label: "Beside" }, besides, second?.result.part, (beside) => choose({ beside })),
    );
    setContent(
      chips,
      filters.map((filter) =>
        button(
          { id: `show-${filter.name}`, "aria-pressed": String(filter === chosen) },
          () => choose({ ...TOP_OF_LIST, show: filter.name }),
          `${filter.title} `,
          muted(countText(everything.filter(filter.keeps).length)),
        ),
      ),
    );
    scoredBy.textContent = `, scored by ${metric}`;
  };

  /** Gives false if the search ran to its end and found nothing. */
  const showMatches = async (
    listing: Listing,
    kept: readonly number[],
    sides: Sides,
    query: Query,
  ): Promise<boolean> => {
    const rows = (positions: readonly number[]): Promise<Content> => instanceRows(positions, sides, media, query);
    for await (const { found, done } of searchInstances(kept, query, sides)) {
      // Stop searching once the reader changes a control or leaves the view.
      if (!listing.isCurrent() || (query.text !== "" && !list.isConnected)) return true;
      if (done === 1 && found.length === 0) return false;
      // The list is sorted only when the search is done. Sorting earlier would load different chunks at every step.
      await listing.show(rows, done === 1 ? sortInstances(found, currentRoute().order ?? "", sides) : found, done);
    }
    return true;
  };

  const select = async (): Promise<void> => {
    const route = currentRoute();
    const listing = begin({ page: Number(route.page) - 1, position: index.ids.indexOf(openInstances().at(-1) ?? "") });
    const metric =
      [route.metric, result.column.metric].find((name) => index.metrics.includes(name ?? "")) ?? index.metric;
    const sides = await loadSides(
      result,
      index,
      metric,
      others.find((other) => other === resultNamed(route.beside)),
    );
    if (!listing.isCurrent()) return;
    const filters = filtersFor(sides);
    const filter = filters.find(({ name }) => name === route.show) ?? filters[0];
    drawControls(sides, metric, filters, filter);

    const kept = filter ? everything.filter(filter.keeps) : everything;
    for (const query of queriesFor(search.value)) if (await showMatches(listing, kept, sides, query)) return;
    await listing.show(async () => [], [], 1);
  };

  let typing: ReturnType<typeof setTimeout> | undefined;
  search.addEventListener("input", () => {
    clearTimeout(typing);
    begin();
    updateRoute(TOP_OF_LIST);
    typing = setTimeout(() => select().catch(fail), TYPING_PAUSE_MS);
  });
  await select().catch(fail);
  // An address that names an instance leads to it. By the next frame, this view is on the page.
  requestAnimationFrame(() => document.getElementById(`instance-${openInstances().at(-1)}`)?.scrollIntoView());
  return [
    typeof index.text === "string" && h("p", { class: "notice" }, WHY_NO_TEXT[index.text]),
    h(
      "div",
      { class: "controls" },
      h("div", { class: "control wide" }, h("label", { for: "search" }, "Search"), search),
      pickers,
    ),
    chips,
    h("div", { class: "controls spread" }, h("span", { class: "quiet" }, status, scoredBy), pages),
    list,
  ];
};
