// Shows a page of instances, one row each. A row expands to show the whole instance.
import { NONE } from "../../display.ts";
import { FLAGS, type Question } from "../data.ts";
import { type Content, h } from "./dom.ts";
import { highlighted, instanceDetail, type SideTrials, valueText } from "./instance-detail.ts";
import { FLAG_TITLES, patternFor } from "./selection.ts";
import { hasText, type QuestionReader, type Side } from "./sides.ts";

const EXCERPT = 220;

/** If the text contains the query, the excerpt starts a little before it. */
const excerpt = (text: string | undefined, query: string): HTMLElement => {
  const from = query && text ? Math.max(0, text.search(patternFor(query)) - 40) : 0;
  const shown = `${from > 0 ? "…" : ""}${text?.slice(from, from + EXCERPT) ?? ""}`;
  return h("span", { class: "excerpt", dir: "auto" }, highlighted(shown, query));
};

/** Only the instance's own part of the prompt, since instructions and examples are the same in every prompt. */
const inputOf = ({ prompt, input }: Question): string => prompt.slice(...input) || prompt;

const answerCell = ({ side, trials }: SideTrials, position: number, query: string): Content => {
  const value = side.valueAt(position);
  const state = value === null || !side.isWrongAt ? "" : side.isWrongAt(position) ? "wrong" : "right";
  const flags = side.index.known.filter((flag) => side.flagsAt(position) & FLAGS[flag]);
  return h(
    "span",
    { class: "answer", "data-model": side.result.cell.model },
    h("span", { class: `mark ${state}` }, value === null ? NONE : valueText(value)),
    h(
      "span",
      {},
      hasText(side) && excerpt(trials[0]?.completions[0]?.text, query),
      flags.map((flag) => [h("span", { class: "badge" }, FLAG_TITLES[flag].toLowerCase()), " "]),
    ),
  );
};

export const instanceRows = async (
  positions: readonly number[],
  questions: QuestionReader,
  sides: readonly [Side, ...Side[]],
  query: string,
): Promise<Content> => {
  const [first] = sides;
  const rowAt = async (position: number): Promise<Content> => {
    const [question, answers] = await Promise.all([
      questions(position),
      Promise.all(sides.map(async (side) => ({ side, trials: await side.trialsAt(position) }))),
    ]);
    const row = h(
      "details",
      { class: "instance" },
      h(
        "summary",
        { class: "line" },
        h("code", {}, first.index.ids[position]),
        question && [
          excerpt(inputOf(question), query),
          h("span", { class: "reference" }, excerpt(question.references[0], query)),
        ],
        answers.map((answer) => answerCell(answer, position, query)),
      ),
    );
    row.addEventListener("toggle", () => row.append(h("div", {}, instanceDetail(question, answers, query))), {
      once: true,
    });
    return row;
  };
  const titles = [
    "Instance",
    ...(hasText(first) ? ["Input", "Reference"] : []),
    ...sides.map(({ result }) => result.cell.model),
  ];
  return h(
    "div",
    { class: `instances framed${hasText(first) ? " with-text" : ""}` },
    h(
      "div",
      { class: "line heading" },
      titles.map((title) => h("span", {}, title)),
    ),
    await Promise.all(positions.map(rowAt)),
  );
};
