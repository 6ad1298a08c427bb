// Shows the figures in the reader's colour theme, with each number linked to its result.

import { FIGURES } from "../../figures/figures.ts";
import { attributesOf, COLOURS, type Shape, SVG_NAMESPACE, svgFile } from "../../figures/svg.ts";
import type { Table } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import { board } from "./overview.ts";
import { resultHref } from "./route.ts";
import { downloadButton, scroller } from "./widgets.ts";

const THEMED = new Map<string, string>(Object.entries(COLOURS).map(([name, colour]) => [colour, `var(--${name})`]));

export const svgElement = (node: Shape): SVGElement => {
  const element = document.createElementNS(SVG_NAMESPACE, node.result === undefined ? node.tag : "a");
  for (const [name, value] of attributesOf(node)) element.setAttribute(name, THEMED.get(value) ?? value);
  if (node.result !== undefined) {
    element.setAttribute("href", resultHref(node.result));
    // The tables have the same links, so the Tab key can skip these.
    element.setAttribute("tabindex", "-1");
  }
  element.append(...node.children.map((child) => (typeof child === "string" ? child : svgElement(child))));
  return element;
};

const TITLES = {
  forest: "Scores and their intervals",
  "heat-map": "Benchmarks by models",
  cost: "Score against cost",
  calibration: "Calibration",
  roc: "ROC curves",
  variants: "Variants, ranked",
};

type Name = keyof typeof TITLES;

export const figures = (table: Table, names: readonly Name[]): Content =>
  h(
    "div",
    { class: "figures" },
    names.map((name) => {
      const root = FIGURES[name](board, table);
      return (
        root &&
        h(
          "figure",
          {},
          h(
            "figcaption",
            {},
            h("h2", {}, TITLES[name]),
            downloadButton("Save as SVG", `${name}.svg`, () => svgFile(root)),
          ),
          scroller(TITLES[name], svgElement(root)),
        )
      );
    }),
  );
