// Shows a page of instances, one row each. A row expands to show the whole instance, and the address lists those that
// are open.
import { NONE } from "../../display.ts";
import { FLAGS, type Question, type ShownTrial } from "../data.ts";
import { type Content, h } from "./dom.ts";
import { type Answer, instanceDetail, NOT_IN_SAMPLE } from "./instance-detail.ts";
import type { MediaReader } from "./media.ts";
import { excerpt, scrollToMatches } from "./quotations.ts";
import { currentRoute, updateRoute } from "./route.ts";
import { FLAG_TITLES, textsOf } from "./selection.ts";
import { hasText, type Sides, titleOf } from "./sides.ts";
import type { Query } from "./text-search.ts";
import { muted, valueText } from "./widgets.ts";

/** The ids of the instances that are open. The one that was opened last is last. */
export const openInstances = (): string[] => currentRoute().instance?.split(",") ?? [];

/** Only the instance's own part of the prompt, since instructions and examples are the same in every prompt. */
const inputOf = ({ prompt, input, simulated, fields }: Question): string =>
  // A dialogue with no prompt is told from the others by its row.
  prompt.slice(...input) || prompt || (simulated ? fields.map(([, cell]) => cell).join(" · ") : "");

const badge = (text: string): Content => [h("span", { class: "badge" }, text), " "];

const replyExcerpt = ({ completions: [reply], failure }: ShownTrial, query: Query): Content =>
  reply ? excerpt(reply.text, query) : h("span", { class: "excerpt warning" }, "No reply", failure && `: ${failure}`);

const answerCell = ({ side, trials }: Answer, title: string, position: number, query: Query): Content => {
  const value = side.valueAt(position);
  const state = value === null || !side.isWrongAt ? "" : side.isWrongAt(position) ? "wrong" : "right";
  const flags = side.index.known.filter((flag) => side.flagsAt(position) & FLAGS[flag]);
  return h(
    "span",
    { class: "answer", "data-model": title },
    h("span", { class: `mark ${state}` }, value === null ? NONE : valueText(value)),
    h(
      "span",
      {},
      !side.has(position) && muted(NOT_IN_SAMPLE),
      hasText(side.index) &&
        trials.map((trial, index) =>
          h("span", { class: "reply" }, trials.length > 1 && muted(`Trial ${index + 1}`), replyExcerpt(trial, query)),
        ),
      flags.map((flag) => badge(FLAG_TITLES[flag].toLowerCase())),
    ),
  );
};

/** Says where a search matched, for a row whose own cells don't show that. */
const matchExcerpt = (answers: readonly Answer[], query: Query): Content => {
  const text = answers.flatMap(({ question, trials }) => textsOf(question, trials)).find(query.find);
  return text !== undefined && h("span", { class: "found" }, muted("Found"), excerpt(text, query));
};

export const instanceRows = async (
  positions: readonly number[],
  sides: Sides,
  media: MediaReader,
  query: Query,
): Promise<Content> => {
  const { index } = sides[0];
  const titles = sides.map(({ result }) => titleOf(result, sides));
  const rowAt = async (position: number): Promise<Content> => {
    const id = index.ids[position] ?? "";
    const answers = await Promise.all(
      sides.map(async (side) => {
        const [question, trials] = await Promise.all([side.questionAt(position), side.trialsAt(position)]);
        return { side, question, trials };
      }),
    );
    const question = answers[0]?.question;
    const kindsOfMedia = new Set(media.typesAt(position).map((type) => type.split("/")[0] ?? type));
    const summary = h(
      "summary",
      { class: "line" },
      h("code", {}, id),
      question && [
        h("span", {}, excerpt(inputOf(question), query), [...kindsOfMedia].map(badge)),
        h("span", { class: "reference" }, excerpt(question.references[0] ?? "", query)),
      ],
      answers.map((answer, side) => answerCell(answer, titles[side] ?? "", position, query)),
    );
    const found = query.text !== "" && !summary.querySelector("mark") && matchExcerpt(answers, query);
    const row = h("details", { class: "instance", id: `instance-${id}` }, summary);
    if (found instanceof Node) summary.append(found);

    let detail: HTMLElement | undefined;
    const showDetail = (): HTMLElement => {
      detail ??= row.appendChild(instanceDetail(answers, media.viewAt(position), query));
      return detail;
    };
    row.open = openInstances().includes(id);
    if (row.open) showDetail();
    row.addEventListener("toggle", () => {
      // The event also fires for a row that starts open, and may come after the reader has left the view.
      if (!row.isConnected || row.open === openInstances().includes(id)) return;
      updateRoute({ instance: [...openInstances().filter((other) => other !== id), ...(row.open ? [id] : [])].join() });
      if (row.open) scrollToMatches(showDetail());
    });
    return row;
  };
  return h(
    "div",
    { class: `instances framed${hasText(index) ? " with-text" : ""}` },
    h(
      "div",
      { class: "line heading" },
      ["Instance", ...(hasText(index) ? ["Input", "Reference"] : []), ...titles].map((title) => h("span", {}, title)),
    ),
    await Promise.all(positions.map(rowAt)),
  );
};
