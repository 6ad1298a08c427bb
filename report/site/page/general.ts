// The "General information" and "Methods" tabs, which describe a table's benchmarks, its models and its aggregates.

import { cellsOf, entriesOf, scoreOf } from "../../figures/reading.ts";
import type { Column, Standing, Table } from "../../leaderboard/board.ts";
import { type Content, h } from "./dom.ts";
import { grid, type Heading, numberColumn, textColumn } from "./grid.ts";
import { board, type Result, resultsIn } from "./overview.ts";
import { hrefOf, type Route, resultHref } from "./route.ts";
import { modelColumn, standingClass } from "./standing-columns.ts";
import { badges, inline, notes, quiet, section, spelledOut, whole } from "./widgets.ts";

const distinct = (texts: readonly (string | number)[]): string => [...new Set(texts)].join("; ");

/** Leaves out the columns that would be empty. */
const stated = <Row>(headings: readonly Heading<Row>[], rows: readonly Row[]): Heading<Row>[] =>
  headings.filter(({ key }) => rows.some((row) => key?.(row)));

const benchmarks = (title: string, shown: readonly Result[]): Content => {
  const columns = [...new Set(shown.map(({ column }) => column))];
  const across = (heading: string, text: (result: Result) => string | number): Heading<Column> =>
    textColumn(heading, (column) => distinct(shown.filter((result) => result.column === column).map(text)));
  const name = textColumn<Column>("Benchmark", (column) => column.title, "name");
  const how: Heading<Column>[] = [
    name,
    textColumn("Category", ({ category }) => category),
    textColumn(
      "Main metric",
      ({ metric, lower_is_better }) => `${metric}${lower_is_better ? " (lower is better)" : ""}`,
    ),
    numberColumn("Instances", ({ instances }) => instances, whole),
    across("Sample", ({ sample }) => sample),
    textColumn("Split", ({ split }) => split ?? undefined),
    across("Trials", ({ trials }) => trials),
    across("Data", ({ data }) => data),
    across("Access", ({ access }) => access ?? "not set"),
    textColumn("Set apart by", ({ differs_by }) => differs_by.join(", ")),
  ];
  const what = stated<Column>(
    [
      ...(["task", "what", "who", "when", "language"] as const).map((facet) =>
        textColumn<Column>(spelledOut(facet), ({ about }) => about?.taxonomy?.[facet]),
      ),
      textColumn("Contamination risk", ({ about }) => about?.contamination_risk),
      textColumn("Licence", ({ about }) => about?.license),
    ],
    columns,
  );
  const credits = columns.flatMap(({ title: own, about }) =>
    about?.citation || about?.prompt_source
      ? [
          [
            h("b", {}, `${own}. `),
            about.citation,
            " ",
            about.prompt_source && quiet(`(Prompt: ${about.prompt_source})`),
          ],
        ]
      : [],
  );
  return [
    section("Benchmarks", grid(`${title}: benchmarks`, stated(how, columns), columns)),
    what.length > 0 && section("What they test", grid(`${title}: taxonomy`, [name, ...what], columns)),
    credits.length > 0 && section("Sources", notes(credits)),
  ];
};

const models = ({ title, standings, columns }: Table, shown: readonly Result[]): Content => {
  const own = ({ model }: Standing): Result[] => shown.filter(({ cell }) => cell.model === model);
  const outcomes = (shown[0]?.outcomes ?? []).map(([outcome]) => ({
    ...numberColumn<Standing>(
      spelledOut(outcome),
      (row) =>
        own(row)
          .flatMap((result) => result.outcomes)
          .reduce((sum, [kind, count]) => (kind === outcome ? sum + count : sum), 0),
      whole,
    ),
    group: "Replies",
  }));
  const headings: Heading<Standing>[] = [
    modelColumn,
    textColumn("Endpoint", (row) => distinct(own(row).map(({ endpoint }) => endpoint))),
    textColumn("Name from the server", (row) => distinct(own(row).flatMap(({ served }) => served))),
    numberColumn(
      "Complete results",
      ({ covered }) => covered,
      (covered) => `${covered} of ${columns.length}`,
    ),
    ...outcomes,
  ];
  return section("Models", grid(`${title}: models`, headings, standings, standingClass));
};

export const generalView = (table: Table): Content => {
  const shown = resultsIn(cellsOf(entriesOf(board, table)));
  return [models(table, shown), benchmarks(table.title, shown)];
};

export const methodsView = (table: Table, { model }: Route): Content => {
  const cited = resultsIn(cellsOf(entriesOf(board, table))).filter(({ cell }) => !model || cell.model === model);
  const headings: Heading<Result>[] = [
    textColumn("Benchmark", ({ column }) => column.title, "name"),
    textColumn("Model", ({ cell }) => cell.model),
    {
      ...numberColumn("Score", ({ cell, column }) => scoreOf(cell, column.metric)?.value, String),
      show: ({ cell, column }: Result): Content => [inline(scoreOf(cell, column.metric)), badges(cell)],
    },
    { title: "Scaled", show: ({ cell }: Result): Content => inline(cell.scaled) },
    {
      title: "Manifest",
      kind: "text",
      show: ({ cell, part }: Result): Content => h("a", { href: resultHref(cell.manifest) }, h("code", {}, part)),
    },
  ];
  return [
    section("How the numbers were made", notes([...board.methods, ...table.notes])),
    section(
      model ? `The results under ${model}'s aggregates` : "The results under the aggregates",
      h(
        "p",
        { class: "key" },
        h("span", {}, "The leaderboard's own manifest, ", h("code", {}, board.manifest), ", cites each of them."),
        model && h("a", { href: hrefOf({ view: "methods", table: table.id }) }, "Show every model's"),
      ),
      grid(`${table.title}: results`, headings, cited),
    ),
  ];
};
