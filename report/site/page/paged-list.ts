// A list of instances that shows one page at a time. The list may still be growing while a search runs.
import { counted } from "../../../base/wording.ts";
import { button, type Content, h, setContent } from "./dom.ts";
import { countText, errorNotice } from "./widgets.ts";

const PAGE_SIZE = 25;

const pager = (page: number, count: number, goToPage: (page: number) => void): Content => {
  const last = Math.ceil(count / PAGE_SIZE) - 1;
  const step = (title: string, to: number): Content => {
    const isEnabled = to !== page && to >= 0 && to <= last;
    // `aria-disabled` is used because a button that is really disabled would lose the keyboard's focus.
    return button(
      { id: `page-${title}`, class: "action", "aria-disabled": String(!isEnabled) },
      () => isEnabled && goToPage(to),
      title,
    );
  };
  return last > 0 && [step("First", 0), step("Previous", page - 1), step("Next", page + 1), step("Last", last)];
};

type Rows = (positions: readonly number[]) => Promise<Content>;

/** Where a listing starts: on the page that holds the instance at `position`, or else on `page`. */
interface Start {
  readonly page: number;
  readonly position: number;
}

export interface Listing {
  /** Whether no later listing has begun. */
  readonly isCurrent: () => boolean;
  /** `done` is the share of the instances that have been searched. */
  readonly show: (rows: Rows, positions: readonly number[], done: number) => Promise<void>;
}

interface PagedList {
  readonly status: HTMLElement;
  readonly pages: HTMLElement;
  readonly list: HTMLElement;
  readonly begin: (start?: Start) => Listing;
  readonly fail: (cause: unknown) => void;
}

const firstPageOf = (positions: readonly number[], { page, position }: Start): number => {
  const place = positions.indexOf(position);
  if (place >= 0) return Math.floor(place / PAGE_SIZE);
  return Math.max(0, Math.min(Math.floor(page) || 0, Math.ceil(positions.length / PAGE_SIZE) - 1));
};

/** `onTurn` is told of each page that the reader turns to. Pages count from 0. */
export const pagedList = (onTurn: (page: number) => void): PagedList => {
  const [status, pages, list] = [h("span", { role: "status" }), h("div", { class: "controls" }), h("div")];
  const fail = (cause: unknown): void => {
    setContent(list, errorNotice(cause));
    list.removeAttribute("aria-busy");
  };
  let listings = 0;
  const begin = (start: Start = { page: 0, position: -1 }): Listing => {
    const listing = ++listings;
    const isCurrent = (): boolean => listing === listings;
    let drawings = 0;
    let chosenPage: number | undefined;
    let onPage: string | undefined;
    let latest: Parameters<Listing["show"]>;
    const goToPage = (to: number): void => {
      chosenPage = to;
      onTurn(to);
      show(...latest).catch(fail);
    };
    const show: Listing["show"] = async (rows, positions, done) => {
      latest = [rows, positions, done];
      if (!isCurrent()) return;
      list.setAttribute("aria-busy", "true");
      const drawing = ++drawings;
      const page = chosenPage ?? firstPageOf(positions, start);
      const shown = positions.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
      const content = shown.join() !== onPage && (await rows(shown));
      if (!isCurrent() || drawing !== drawings) return;
      onPage = shown.join();
      if (content) setContent(list, shown.length > 0 && content);
      const range =
        positions.length > PAGE_SIZE
          ? `${countText(page * PAGE_SIZE + 1)}–${countText(page * PAGE_SIZE + shown.length)} of `
          : "";
      const progress = done < 1 ? ` so far (${Math.floor(100 * done)}% searched)` : "";
      status.textContent = `${range}${counted(positions.length, "instance")}${progress}`;
      setContent(pages, pager(page, positions.length, goToPage));
      if (done === 1) list.removeAttribute("aria-busy");
    };
    list.setAttribute("aria-busy", "true");
    return { isCurrent, show };
  };
  return { status, pages, list, begin, fail };
};
