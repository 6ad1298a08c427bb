// Shows text from the data, with the matches of a search highlighted.
import { type Content, h } from "./dom.ts";
import type { Query } from "./text-search.ts";
import { muted } from "./widgets.ts";

const MAX_HIGHLIGHTS = 200;

export const highlighted = (original: string, query: Query): Content => {
  const text = query.find(original) ?? original;
  const pieces: Content[] = [];
  let from = 0;
  for (const { index, 0: match } of query.matchesIn(text)) {
    if (pieces.length >= 2 * MAX_HIGHLIGHTS) break;
    pieces.push(text.slice(from, index), h("mark", {}, match));
    from = index + match.length;
  }
  return [pieces, text.slice(from)];
};

const EXCERPT = 220;

/** If the text matches the query, the excerpt starts a little before the match. */
export const excerpt = (original: string, query: Query): HTMLElement => {
  const text = query.find(original) ?? original;
  const [match] = query.matchesIn(text);
  const from = Math.max(0, (match?.index ?? 0) - 40);
  const shown = `${from > 0 ? "…" : ""}${text.slice(from, from + EXCERPT)}`;
  return h("span", { class: "excerpt", dir: "auto" }, highlighted(shown, query));
};

export const quotation = (text: string, query: Query): Content =>
  h(
    "pre",
    { class: "quotation", dir: "auto", tabindex: text.length > 600 && 0 },
    text === "" ? muted("(empty)") : highlighted(text, query),
  );

export const passage = (title: string, text: string, query: Query): Content => [
  h("h4", {}, title),
  quotation(text, query),
];

/** It starts open if it holds a match. */
export const collapsible = (title: string, content: Content): HTMLDetailsElement => {
  const details = h("details", {}, h("summary", {}, title), content);
  details.open = details.querySelector("mark") !== null;
  return details;
};

/** Scrolls each long passage to its first match, and the page to the first of them all. */
export const scrollToMatches = (element: Element): void => {
  for (const box of element.querySelectorAll(".quotation")) {
    const top = box.querySelector("mark")?.getBoundingClientRect().top;
    if (top !== undefined) box.scrollTop += top - box.getBoundingClientRect().top - box.clientHeight / 3;
  }
  element.querySelector("mark")?.scrollIntoView({ block: "center" });
};
