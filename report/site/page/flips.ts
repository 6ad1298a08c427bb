// A result's scores under each perturbation, and each flipped answer beside the original one.
import { NONE, scoreOf } from "../../display.ts";
import type { FlipIndex, FlippedPair, FlipSide } from "../data.ts";
import { type Content, h } from "./dom.ts";
import { load } from "./loading.ts";
import type { PageResult } from "./overview.ts";
import { hrefOf, type Route } from "./route.ts";
import { countText, definitionList, inlineStatistic, links, muted, valueText } from "./widgets.ts";

/** Marks each word that the other side's prompt lacks. */
const marked = (text: string, other: string): Content => {
  const WORDS = /([\p{L}\p{N}]+)/u;
  const shared = new Set(other.split(WORDS));
  return text.split(WORDS).map((part, index) => (index % 2 === 1 && !shared.has(part) ? h("mark", {}, part) : part));
};

const sideView = (title: string, metric: string, { value, text }: FlipSide, other: FlipSide): Content =>
  h(
    "div",
    {},
    h("h4", {}, title, " ", muted(`${metric} ${value === null ? NONE : valueText(value)}`)),
    text && [
      h("pre", {}, marked(text.prompt, other.text?.prompt ?? text.prompt)),
      definitionList([
        ["Reply", h("b", {}, text.reply || "(empty)")],
        ["Right answer", text.expected || NONE],
      ]),
    ],
  );

export const flipsView = async (
  { cell, part, trials }: PageResult,
  flipsPart: string,
  route: Route,
): Promise<Content> => {
  const { metric, perChunk, perturbations } = await load<FlipIndex>(flipsPart);
  const chosen = perturbations.find(({ label }) => label === route.show) ?? perturbations[0];
  if (chosen === undefined) return [];
  const pages = Math.ceil(chosen.pairs / perChunk);
  const page = Math.min(pages, Math.max(1, Math.trunc(Number(route.page)) || 1));
  const pairs = page > 0 ? await load<FlippedPair[]>(flipsPart, chosen.firstChunk + page - 1) : [];
  const hrefTo = (show: string, to = 1): string => hrefOf({ result: part, view: "flips", show, page: String(to) });
  const pager = h(
    "p",
    {},
    pages === 0
      ? "No answer flipped."
      : `Pairs ${(page - 1) * perChunk + 1} to ${Math.min(page * perChunk, chosen.pairs)} of ${countText(chosen.pairs)}. `,
    page > 1 && [h("a", { href: hrefTo(chosen.label, page - 1) }, "Previous"), " "],
    page < pages && h("a", { href: hrefTo(chosen.label, page + 1) }, "Next"),
  );
  return [
    links(
      "subtabs perturbations",
      "Perturbations",
      perturbations.map(({ label }) => ({ title: label, href: hrefTo(label), isCurrent: label === chosen.label })),
    ),
    definitionList([
      ["Instances changed", countText(cell.scores[chosen.flips]?.n ?? 0)],
      [`${metric} on them`, inlineStatistic(scoreOf(cell, chosen.score))],
      ["Paired difference", inlineStatistic(scoreOf(cell, chosen.change))],
      ["Flip rate", inlineStatistic(scoreOf(cell, chosen.flips))],
    ]),
    pager,
    pairs.some(({ original }) => original.text === null) &&
      h("p", { class: "notice" }, "This report has no text for these instances."),
    pairs.map(({ id, trial, original, perturbed }) =>
      h(
        "section",
        { class: "flipped" },
        h("h3", {}, trials > 1 ? `${id}, trial ${trial + 1}` : id),
        h(
          "div",
          { class: "sides" },
          sideView("Original", metric, original, perturbed),
          sideView(`Under ${chosen.label}`, metric, perturbed, original),
        ),
      ),
    ),
    pages > 1 && pager.cloneNode(true),
  ];
};
