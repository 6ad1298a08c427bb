// Shows one instance in full: its prompt and reference, and each result's replies, verdicts and values.
import { ENDING_NOTES, turnHeading, turnText } from "../../../base/transcript.ts";
import type { Question, ShownCompletion, ShownTrial } from "../data.ts";
import { type Content, h } from "./dom.ts";
import { collapsible, highlighted, passage, quotation } from "./quotations.ts";
import { hasText, type Side, titleOf } from "./sides.ts";
import type { Query } from "./text-search.ts";
import { verdictView } from "./verdict.ts";
import { definitionList, muted, noReplyText, valueText } from "./widgets.ts";

/** What one result has for an instance. */
export interface Answer {
  readonly side: Side;
  readonly question: Question | undefined;
  readonly trials: readonly ShownTrial[];
}

export const NOT_IN_SAMPLE = "Not in this result's sample.";

const OUTCOMES: Readonly<Record<string, string>> = {
  truncated: "The reply was cut short at the token limit",
  refused: "The model refused",
  filtered: "The provider's content filter blocked it",
  too_long: "The prompt was too long for the model",
  tool_call: "The model asked for a tool, and gave no answer",
};

const completionView = (
  { text, outcome, reasoning, context, finish }: ShownCompletion,
  index: number,
  query: Query,
): Content => [
  context &&
    collapsible(
      `Retrieved passages (${context.length})`,
      context.map((each) => quotation(each, query)),
    ),
  reasoning && collapsible("Reasoning", quotation(reasoning, query)),
  passage(index === 0 ? "Reply" : `Completion ${index + 1}`, text, query),
  outcome !== "answered" && h("p", { class: "warning" }, OUTCOMES[outcome] ?? outcome, finish && ` (${finish})`, "."),
];

const transcriptView = ({ transcript, ending = "finished" }: ShownTrial, query: Query): Content =>
  transcript && [
    h("h4", {}, "Transcript"),
    transcript.map((turn, index) => [muted(turnHeading(turn, index)), quotation(turnText(turn), query)]),
    ENDING_NOTES[ending] && h("p", { class: "warning" }, ENDING_NOTES[ending]),
  ];

const trialView = (
  { completions, scored, verdicts, values, failure }: ShownTrial,
  { index }: Side,
  query: Query,
): Content => [
  completions.map((completion, number) => completionView(completion, number, query)),
  completions.length === 0 &&
    hasText(index) &&
    h("p", { class: "warning" }, "There is no reply. ", noReplyText(failure)),
  scored.map((text) => passage("Scored, up to the stop sequence", text, query)),
  verdicts.map((verdict) => verdictView(verdict, index.criteria, query)),
  h("h4", {}, "Values"),
  values.length === 0
    ? muted("none")
    : h(
        "ul",
        { class: "values" },
        values.map(([metric, value]) =>
          h("li", {}, muted(metric), " ", value === null ? "not applicable" : valueText(value)),
        ),
      ),
];

const promptView = ({ before, prompt, simulated }: Question, query: Query): Content => [
  before.map(([role, text]) => passage(role === "system" ? "System prompt" : `Earlier turn (${role})`, text, query)),
  simulated?.map(([speaker, text]) => passage(`Prompt of the ${speaker}, which the model is not sent`, text, query)),
  // A dialogue's prompt is the first turn of its transcript.
  !simulated && passage("Prompt", prompt, query),
];

const sideBySide = (columns: readonly Content[]): Content =>
  h(
    "div",
    { class: "sides" },
    columns.map((content) => content && h("div", {}, content)),
  );

export const instanceDetail = (answers: readonly Answer[], media: Content, query: Query): HTMLElement => {
  const shared = answers[0]?.question;
  const prompts = answers.flatMap(({ question }) =>
    question ? JSON.stringify([question.before, question.prompt, question.simulated]) : [],
  );
  const isOnePrompt = shared !== undefined && new Set(prompts).size === 1;
  const sides = answers.map(({ side }) => side);
  return h(
    "div",
    { class: "detail" },
    media,
    shared && [
      sideBySide([
        isOnePrompt && promptView(shared, query),
        shared.references.length > 0 && shared.references.map((text) => passage("Reference", text, query)),
      ]),
      shared.fields.length > 0 &&
        collapsible(
          "The row's other cells",
          definitionList(shared.fields.map(([name, text]) => [name, highlighted(text, query)])),
        ),
    ],
    sideBySide(
      answers.map(({ side, question, trials }) => [
        h("h3", {}, titleOf(side.result, sides)),
        trials.length === 0 && h("p", { class: "quiet" }, NOT_IN_SAMPLE),
        !isOnePrompt && question && promptView(question, query),
        trials.map((trial, index) => [
          trials.length > 1 && h("h4", { class: "trial" }, `Trial ${index + 1} of ${trials.length}`),
          transcriptView(trial, query),
          trialView(trial, side, query),
        ]),
      ]),
    ),
  );
};
