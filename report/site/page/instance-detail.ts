// Shows one instance in full: its prompt and reference, and each model's reply, verdicts and values.
import { isObject, parseJson } from "../../../base/json.ts";
import { numberText } from "../../display.ts";
import type { Question, ShownTrial, ShownVerdict } from "../data.ts";
import { type Content, h } from "./dom.ts";
import { patternFor } from "./selection.ts";
import { hasText, type Side } from "./sides.ts";
import { definitionList, muted, spelledOut } from "./widgets.ts";

const MAX_HIGHLIGHTS = 200;

export const highlighted = (text: string, query: string): Content => {
  if (query === "") return text;
  const pieces: Content[] = [];
  let from = 0;
  for (const { index, 0: match } of text.matchAll(patternFor(query, "g"))) {
    if (pieces.length >= 2 * MAX_HIGHLIGHTS) break;
    pieces.push(text.slice(from, index), h("mark", {}, match));
    from = index + match.length;
  }
  return [pieces, text.slice(from)];
};

export const valueText = (value: number): string => (Number.isInteger(value) ? String(value) : numberText(value));

const quotation = (text: string, query: string): Content =>
  h(
    "pre",
    { class: "quotation", dir: "auto", tabindex: text.length > 600 && 0 },
    text === "" ? muted("(empty)") : highlighted(text, query),
  );

const passage = (title: string, text: string, query: string): Content => [h("h4", {}, title), quotation(text, query)];

const collapsible = (title: string, isOpen: boolean, content: Content): Content =>
  h("details", { open: isOpen }, h("summary", {}, title), content);

const containsQuery = (texts: readonly string[], query: string): boolean =>
  query !== "" && texts.some((text) => patternFor(query).test(text));

/** Judges mostly answer with a JSON object that gives each criterion's score and explanation. */
const explanationIn = (reply: string, criterion: string): string | undefined => {
  const verdict = parseJson(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
  const entry = isObject(verdict) ? verdict[criterion] : undefined;
  return isObject(entry) && typeof entry.explanation === "string" ? entry.explanation : undefined;
};

const STATES: Readonly<Record<string, string>> = {
  invalid: "no valid verdict",
  unanswered: "no reply",
  blank: "not asked, as the reply was empty",
  waiting: "not asked, as there is no reply",
};

const verdictView = (
  { judge, state, scores, fault, replies }: ShownVerdict,
  criteria: readonly string[],
  query: string,
): Content => [
  h("h4", {}, `Verdict of ${judge}`),
  state === "valid"
    ? definitionList(
        scores.map((score, index) => {
          const criterion = criteria[index] ?? `item ${index + 1}`;
          const explanation = explanationIn(replies.at(-1) ?? "", criterion) ?? "";
          return [criterion, [h("b", {}, valueText(score)), " ", highlighted(explanation, query)]];
        }),
      )
    : h("p", { class: "warning" }, spelledOut(STATES[state] ?? state), fault && `: ${fault}`),
  replies.length > 0 &&
    collapsible(
      replies.length > 1 ? `The judge's ${replies.length} replies` : "The judge's reply",
      containsQuery(replies, query),
      replies.map((reply) => quotation(reply, query)),
    ),
];

const trialView = ({ completions, scored, verdicts, values }: ShownTrial, side: Side, query: string): Content => [
  completions.map(({ text, outcome, reasoning }, index) => [
    reasoning && collapsible("Reasoning", containsQuery([reasoning], query), quotation(reasoning, query)),
    passage(
      `${index === 0 ? "Reply" : `Completion ${index + 1}`}${outcome === "answered" ? "" : ` (${outcome.replace("_", " ")})`}`,
      text,
      query,
    ),
  ]),
  completions.length === 0 && hasText(side) && h("p", { class: "warning" }, "No reply was recorded."),
  scored.map((text) => passage("Scored, up to the stop sequence", text, query)),
  verdicts.map((verdict) => verdictView(verdict, side.index.criteria, query)),
  h("h4", {}, "Values"),
  values.length === 0
    ? muted("none")
    : h(
        "ul",
        { class: "values" },
        values.map(([metric, value]) => h("li", {}, muted(metric), " ", valueText(value))),
      ),
];

export interface SideTrials {
  readonly side: Side;
  readonly trials: readonly ShownTrial[];
}

export const instanceDetail = (
  question: Question | undefined,
  answers: readonly SideTrials[],
  query: string,
): Content =>
  h(
    "div",
    { class: "detail" },
    question && [
      question.before.map(([role, text]) =>
        passage(role === "system" ? "System prompt" : `Earlier turn (${role})`, text, query),
      ),
      h(
        "div",
        { class: "sides" },
        h("div", {}, passage("Prompt", question.prompt, query)),
        question.references.length > 0 &&
          h(
            "div",
            {},
            question.references.map((text) => passage("Reference", text, query)),
          ),
      ),
      question.fields.length > 0 &&
        collapsible(
          "The row's other cells",
          containsQuery(
            question.fields.map(([, text]) => text),
            query,
          ),
          definitionList(question.fields.map(([name, text]) => [name, highlighted(text, query)])),
        ),
    ],
    h(
      "div",
      { class: "sides" },
      answers.map(({ side, trials }) =>
        h(
          "div",
          {},
          h("h3", {}, side.result.cell.model),
          trials.map((trial, index) => [
            trials.length > 1 && h("h4", { class: "trial" }, `Trial ${index + 1} of ${trials.length}`),
            trialView(trial, side, query),
          ]),
        ),
      ),
    ),
  );
