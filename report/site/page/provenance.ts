// The "Manifest" view of a result: its scores, the steps and inputs that made them, and how to cite it.

import { dollars, formatBytes } from "../../../base/wording.ts";
import { intervalText, NONE, numberText, shortDigest } from "../../display.ts";
import type { ScoreSummary } from "../../leaderboard/leaderboard.ts";
import type { ResultData, Step, Templates } from "../data.ts";
import { dagOf } from "./dag.ts";
import { type Content, h } from "./dom.ts";
import { svgElement } from "./figure.ts";
import { type GridColumn, grid, numberColumn, textColumn } from "./grid.ts";
import { juryGrid } from "./juries.ts";
import type { PageResult } from "./overview.ts";
import { quotation } from "./quotations.ts";
import { NO_QUERY } from "./text-search.ts";
import { countText, definitionList, downloadButton, scroller, secondsText, section, spelledOut } from "./widgets.ts";

type NamedScore = readonly [string, ScoreSummary];

const scoreColumns = (title: string, rows: readonly NamedScore[] = []): GridColumn<NamedScore>[] => [
  textColumn(title, ([name]) => name, "name"),
  numberColumn("Mean", ([, { mean }]) => mean, numberText),
  { title: "95% interval", show: ([, { ci95 }]: NamedScore): Content => (ci95 ? intervalText(ci95) : NONE) },
  numberColumn("n", ([, { n }]) => n, countText),
  numberColumn("Missing", ([, { missing }]) => missing, countText),
  ...(rows.some(([, score]) => score.not_applicable)
    ? [numberColumn<NamedScore>("Not applicable", ([, { not_applicable = 0 }]) => not_applicable, countText)]
    : []),
];

const confusionGrid = ({ labels, counts }: NonNullable<ResultData["confusion"]>): Content =>
  grid(
    "Confusion matrix",
    [
      textColumn("Right label", (row: number) => labels[row], "name"),
      ...[...labels, "none"].map((given, column) => ({
        ...numberColumn(given, (row: number) => counts[row]?.[column], countText),
        group: "Label given",
      })),
    ],
    labels.map((_, row) => row),
  );

const stepGrid = (steps: readonly Step[]): Content =>
  grid<Step>(
    "Steps",
    [
      textColumn("Step", ({ name }) => name, "name"),
      textColumn("Stage", ({ stage }) => stage),
      textColumn("Reads", ({ from }) => from.map((source) => steps[source]?.name).join(", ")),
      {
        title: "Output",
        kind: "text",
        show: ({ digest }: Step): Content => h("code", { title: digest }, shortDigest(digest)),
      },
      numberColumn("Size", ({ bytes }) => bytes, formatBytes),
    ],
    steps,
  );

const countsText = (counts: readonly (readonly [string, number])[]): string =>
  counts
    .flatMap(([kind, count]) => (count > 0 ? [`${countText(count)} ${spelledOut(kind).toLowerCase()}`] : []))
    .join(", ") || "none";

const replyFacts = (
  { cell: { tokens, cost, jury }, outcomes, runtime }: PageResult,
  { answers }: ResultData,
): Content =>
  definitionList([
    ["Outcomes", countsText(outcomes)],
    ...(answers ? [[`By ${answers.metric}`, countsText(answers.counts)] as const] : []),
    ["Tokens", `${countText(tokens.input)} in, ${countText(tokens.output)} out`],
    ...(runtime ? [["Time", `${secondsText(runtime)} for a call, on average`] as const] : []),
    ["Cost", cost.model === null ? "not known" : dollars(cost.model)],
    ...(jury ? [["Jury's cost", cost.jury === null ? "not known" : dollars(cost.jury)] as const] : []),
  ]);

const withDigests = (text: string): Content =>
  text
    .split(/(sha256:[0-9a-f]{64})/)
    .map((piece, index) => (index % 2 ? h("code", { title: piece }, shortDigest(piece)) : piece));

const templatesView = ({ prompt, judges, definitions, checklist }: Templates): Content =>
  (prompt ?? judges) !== null &&
  h(
    "div",
    { class: "halves" },
    prompt !== null && section("Prompt template", quotation(prompt, NO_QUERY)),
    judges !== null &&
      section(
        "The judges' template and rubric",
        quotation(judges, NO_QUERY),
        definitionList(definitions.filter(([, definition]) => definition !== "")),
        checklist !== null && h("p", { class: "key" }, `Each row's own items are in its column "${checklist}".`),
      ),
  );

export const provenanceView = (result: PageResult, data: ResultData): Content => {
  const { cell, part } = result;
  const { prose, steps, inputs, groups, confusion, citation, manifest } = data;
  return [
    prose.map((text) => h("p", { class: "prose quiet" }, text)),
    h(
      "div",
      { class: "halves" },
      h(
        "div",
        {},
        section(
          "Scores",
          grid("Scores", scoreColumns("Metric", Object.entries(cell.scores)), Object.entries(cell.scores)),
        ),
        groups.length > 0 && section(`${data.groupMetric} by group`, grid("Groups", scoreColumns("Group"), groups)),
        confusion && section("Confusion matrix", confusionGrid(confusion)),
        section("Replies", replyFacts(result, data)),
      ),
      section("Inputs", definitionList(inputs.map(([name, value]) => [spelledOut(name), withDigests(value)]))),
    ),
    templatesView(data.templates),
    cell.jury && section("Jury health", juryGrid("Jury health", [result])),
    section(
      "Steps",
      scroller("Graph of the steps", svgElement(dagOf(steps))),
      h("details", {}, h("summary", {}, "Each step's inputs and output"), stepGrid(steps)),
    ),
    section(
      "Citation",
      h("p", { class: "prose" }, citation.methods),
      h("details", {}, h("summary", {}, "BibTeX"), h("pre", {}, citation.bibtex)),
      h(
        "p",
        { class: "controls" },
        downloadButton("Save the BibTeX", `titer-${part}.bib`, () => `${citation.bibtex}\n`),
        downloadButton("Save the manifest", `${cell.manifest.replace("sha256:", "")}.json`, () => manifest),
      ),
      h("p", { class: "key" }, h("span", {}, "To derive the scores again: ", h("code", {}, `titer verify ${part}`))),
    ),
  ];
};
