// The page of one result: its main score and caveats, above either its manifest or its instances.

import { intervalText, numberText, rangeText, scoreOf } from "../../display.ts";
import type { ResultData } from "../data.ts";
import { caveatsOf } from "./caveats.ts";
import { type Content, h } from "./dom.ts";
import { flipsView } from "./flips.ts";
import { instancesView } from "./instances.ts";
import { load } from "./loading.ts";
import { nameOf, type PageResult } from "./overview.ts";
import { provenanceView } from "./provenance.ts";
import { hrefOf, type Route } from "./route.ts";
import { badges, countText, links, muted, notes, whenLoaded } from "./widgets.ts";

const headline = ({ cell, column }: PageResult): Content => {
  const score = scoreOf(cell, column.metric);
  const { n = 0, missing = 0, not_applicable = 0 } = cell.scores[column.metric] ?? {};
  const details = [
    column.metric,
    score?.ci95 && `95% interval ${intervalText(score.ci95)}`,
    `n\u00a0=\u00a0${countText(n)}`,
    missing > 0 && `${countText(missing)} missing`,
    not_applicable > 0 && `${countText(not_applicable)} not applicable`,
    cell.rank &&
      `rank ${cell.rank.rank}${cell.rank.range[0] < cell.rank.range[1] ? ` (range ${rangeText(cell.rank)})` : ""}`,
  ];
  return h(
    "p",
    { class: "headline" },
    h("b", {}, score ? numberText(score.value) : "No score"),
    " ",
    muted(details.filter(Boolean).join(" · ")),
    badges(cell),
  );
};

export const resultTitle = ({ cell, column }: PageResult): string => `${nameOf(cell.model)} on ${column.title}`;

export const resultView = (result: PageResult, route: Route): Content => {
  const { cell, part } = result;
  const showsInstances = route.view === "instances";
  const flips = route.view === "flips" ? result.flips : undefined;
  const body = load<ResultData>(part).then((data): Content | Promise<Content> => {
    if (flips) return flipsView(result, flips, route);
    if (!showsInstances) return provenanceView(result, data);
    return data.instances
      ? instancesView(result, data.instances)
      : h("p", { class: "notice" }, "The store lacked this result's outputs, so the report has no instances.");
  });
  return [
    h("h2", { class: "title", id: "start", tabindex: -1 }, resultTitle(result)),
    headline(result),
    h("p", { class: "key" }, h("code", {}, cell.run), h("code", {}, cell.manifest)),
    caveatsOf(cell).length > 0 && h("div", { class: "notice" }, notes(caveatsOf(cell))),
    links("subtabs", "The result", [
      { title: "Manifest", href: hrefOf({ result: part }), isCurrent: !showsInstances && !flips },
      { title: "Instances", href: hrefOf({ result: part, view: "instances" }), isCurrent: showsInstances },
      ...(result.flips
        ? [{ title: "Flipped pairs", href: hrefOf({ result: part, view: "flips" }), isCurrent: !!flips }]
        : []),
    ]),
    whenLoaded(body),
  ];
};
