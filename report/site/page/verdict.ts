// Shows one judge's verdict: each score with its explanation, or each item of a checklist, or why there is no verdict.
import type { ShownItem, ShownVerdict } from "../data.ts";
import { type Content, h } from "./dom.ts";
import { collapsible, highlighted, quotation } from "./quotations.ts";
import type { Query } from "./text-search.ts";
import { definitionList, muted, noReplyText, spelledOut, valueText } from "./widgets.ts";

const STATES: Readonly<Record<string, string>> = {
  invalid: "no valid verdict",
  unanswered: "no reply",
  blank: "not asked, as the reply held no answer",
  waiting: "not asked, as there is no reply",
};

/** To meet an item with negative points is a fault, so the colour follows the points and not the word. */
const itemView = ({ item, points, met, explanation }: ShownItem, query: Query): Content =>
  h(
    "li",
    {},
    h("span", { class: `mark ${met === points >= 0 ? "right" : "wrong"}` }, met ? "Met" : "Not met"),
    h("div", {}, highlighted(item, query), h("div", {}, muted(highlighted(explanation, query)))),
  );

const scoresView = (
  { scores, explanations = [], items = [] }: ShownVerdict,
  criteria: readonly string[],
  query: Query,
): Content => [
  definitionList(
    scores.map((score, index) => [
      criteria[index] ?? `item ${index + 1}`,
      [
        h("b", {}, valueText(score)),
        " ",
        highlighted(explanations[index] ?? "", query),
        items.length > 0 && `(${items.filter(({ met }) => met).length} of ${items.length} items met)`,
      ],
    ]),
  ),
  items.length > 0 &&
    h(
      "ul",
      { class: "checklist" },
      items.map((item) => itemView(item, query)),
    ),
];

export const verdictView = (verdict: ShownVerdict, criteria: readonly string[], query: Query): Content => {
  const { judge, state, fault, failure, replies } = verdict;
  const raw = collapsible(
    replies.length > 1 ? `The judge's ${replies.length} replies` : "The judge's reply",
    replies.map((reply) => quotation(reply, query)),
  );
  const summary = h(
    "div",
    {},
    state === "valid"
      ? scoresView(verdict, criteria, query)
      : h(
          "p",
          { class: "warning" },
          spelledOut(STATES[state] ?? state),
          fault && `: ${fault}`,
          state === "unanswered" && `. ${noReplyText(failure)}`,
        ),
  );
  // The replies repeat the explanations, so they stay closed if the match is already in view.
  if (summary.querySelector("mark")) raw.open = false;
  return [h("h4", {}, `Verdict of ${judge}`), summary, replies.length > 0 && raw];
};
