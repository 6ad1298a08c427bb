// Small elements and number formats that several views share.

import { intervalText, NONE, numberText } from "../../display.ts";
import type { Cell, Statistic } from "../../leaderboard/leaderboard.ts";
import { type Attributes, button, type Content, h, setContent } from "./dom.ts";

export const countText = (count: number): string => Math.round(count).toLocaleString("en-US");

export const valueText = (value: number): string => (Number.isInteger(value) ? String(value) : numberText(value));

export const secondsText = (seconds: number): string => `${seconds.toFixed(2)} s`;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Turns a name such as "too_long" into "Too long". */
export const spelledOut = (name: string): string =>
  name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** `failure` is the cause, if the store still knows it. */
export const noReplyText = (failure: string | undefined): string =>
  `The call failed${failure ? `: ${failure}` : " or was not sent"}. "titer run" asks again.`;

export const muted = (...content: readonly Content[]): HTMLElement => h("span", { class: "quiet" }, content);

export const section = (title: string, ...content: readonly Content[]): HTMLElement =>
  h("section", {}, h("h2", {}, title), content);

export const notes = (sentences: readonly Content[]): Content =>
  sentences.length > 0 &&
  h(
    "ul",
    { class: "notes" },
    sentences.map((sentence) => h("li", {}, sentence)),
  );

export const definitionList = (pairs: readonly (readonly [string, Content])[]): HTMLElement =>
  h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

/** A frame in which wide content scrolls, also by keyboard. Its edge fades while there is more to scroll to. */
export const scroller = (label: string, content: Content, kind = ""): HTMLElement => {
  const frame = h("div", { class: `scroller ${kind}`, role: "group", "aria-label": label, tabindex: 0 }, content);
  const mark = (): boolean =>
    frame.classList.toggle("goes-on", frame.scrollLeft + frame.clientWidth < frame.scrollWidth - 1);
  frame.addEventListener("scroll", mark);
  new ResizeObserver(mark).observe(frame);
  return frame;
};

/** Shows a value with its interval below it. */
export const stackedStatistic = ({ value, ci95 }: Statistic, ...signs: readonly Content[]): Content => [
  h("span", { class: "value" }, numberText(value), h("sup", {}, signs)),
  ci95 && h("small", {}, intervalText(ci95)),
];

export const inlineStatistic = (statistic: Statistic | null): Content =>
  statistic ? [numberText(statistic.value), " ", statistic.ci95 && muted(intervalText(statistic.ci95))] : NONE;

export const badges = ({ marks }: Cell): Content => marks.map((mark) => [" ", h("span", { class: "badge" }, mark)]);

interface Choice {
  readonly title: string;
  readonly href: string;
  readonly isCurrent: boolean;
}

export const links = (kind: string, label: string, choices: readonly Choice[]): HTMLElement =>
  h(
    "nav",
    { class: kind, "aria-label": label },
    choices.map(({ title, href, isCurrent }, index) =>
      h("a", { id: `${kind}-${index}`, href, "aria-current": isCurrent && "page" }, title),
    ),
  );

export const picker = (
  { label, ...attributes }: Attributes & { readonly id: string; readonly label: string },
  options: readonly (readonly [value: string, title: string])[],
  chosen: string | undefined,
  choose: (value: string) => void,
): HTMLElement => {
  const select = h(
    "select",
    attributes,
    options.map(([value, title]) => h("option", { value, selected: value === chosen }, title)),
  );
  select.addEventListener("change", () => choose(select.value));
  return h("div", { class: "control" }, h("label", { for: attributes.id }, label), select);
};

export const downloadButton = (title: string, name: string, text: () => string): HTMLElement =>
  button(
    { class: "action" },
    () => {
      // The type is generic so that the browser saves the file and does not open it.
      const href = URL.createObjectURL(new Blob([text()], { type: "application/octet-stream" }));
      h("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    title,
  );

export const errorNotice = (cause: unknown): HTMLElement =>
  h("p", { class: "notice", role: "alert" }, cause instanceof Error ? cause.message : String(cause));

/** Shows "Loading…" until the content is ready, or the error if it fails. */
export const whenLoaded = (content: Promise<Content>): HTMLElement => {
  const frame = h("div", { "aria-busy": "true" }, h("p", { class: "quiet" }, "Loading…"));
  content.catch(errorNotice).then((loaded) => {
    setContent(frame, loaded);
    frame.removeAttribute("aria-busy");
  });
  return frame;
};
