// The "General information" and "Methods" tabs, which describe a table's benchmarks, its models and its aggregates.

import { cellsIn, scoreOf, shownColumnsOf } from "../../display.ts";
import type { Column, Standing, Table } from "../../leaderboard/leaderboard.ts";
import { type Content, h } from "./dom.ts";
import { type GridColumn, grid, numberColumn, textColumn } from "./grid.ts";
import { board, nameOf, type PageResult, resultsIn } from "./overview.ts";
import { hrefOf, type Route, resultHref } from "./route.ts";
import { modelColumn, standingClass } from "./standing-columns.ts";
import { badges, countText, inlineStatistic, muted, notes, section, spelledOut } from "./widgets.ts";

const distinct = (texts: readonly (string | number)[]): string => [...new Set(texts)].join("; ");

/** Leaves out the columns that would be empty. */
const nonEmptyColumns = <Row>(gridColumns: readonly GridColumn<Row>[], rows: readonly Row[]): GridColumn<Row>[] =>
  gridColumns.filter(({ key }) => rows.some((row) => key?.(row)));

const benchmarks = (title: string, shown: readonly PageResult[]): Content => {
  const columns = [...new Set(shown.map(({ column }) => column))];
  const distinctColumn = (heading: string, text: (result: PageResult) => string | number): GridColumn<Column> =>
    textColumn(heading, (column) => distinct(shown.filter((result) => result.column === column).map(text)));
  const name = textColumn<Column>("Benchmark", (column) => column.title, "name");
  const setupColumns: GridColumn<Column>[] = [
    name,
    textColumn("Category", ({ category }) => category),
    textColumn(
      "Main metric",
      ({ metric, lower_is_better }) => `${metric}${lower_is_better ? " (lower is better)" : ""}`,
    ),
    numberColumn("Instances", ({ instances }) => instances, countText),
    distinctColumn("Sample", ({ sample }) => sample),
    textColumn("Split", ({ split }) => split ?? undefined),
    distinctColumn("Trials", ({ trials }) => trials),
    distinctColumn("Data", ({ data }) => data),
    distinctColumn("Access", ({ access }) => access ?? "not set"),
    textColumn("Set apart by", ({ differs_by }) => differs_by.join(", ")),
  ];
  const taxonomyColumns = nonEmptyColumns<Column>(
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
            about.prompt_source && muted(`(Prompt: ${about.prompt_source})`),
          ],
        ]
      : [],
  );
  return [
    section("Benchmarks", grid(`${title}: benchmarks`, nonEmptyColumns(setupColumns, columns), columns)),
    taxonomyColumns.length > 0 &&
      section("What they test", grid(`${title}: taxonomy`, [name, ...taxonomyColumns], columns)),
    credits.length > 0 && section("Sources", notes(credits)),
  ];
};

const models = ({ title, standings, columns }: Table, shown: readonly PageResult[]): Content => {
  const own = ({ model }: Standing): PageResult[] => shown.filter(({ cell }) => cell.model === model);
  const outcomes = [...new Set(shown.flatMap((result) => result.outcomes.map(([outcome]) => outcome)))].map(
    (outcome) => ({
      ...numberColumn<Standing>(
        spelledOut(outcome),
        (row) =>
          own(row)
            .flatMap((result) => result.outcomes)
            .reduce((sum, [kind, count]) => (kind === outcome ? sum + count : sum), 0),
        countText,
      ),
      group: "Replies",
    }),
  );
  const gridColumns: GridColumn<Standing>[] = [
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
  return section("Models", grid(`${title}: models`, gridColumns, standings, standingClass));
};

export const generalView = (table: Table): Content => {
  const shown = resultsIn(cellsIn(shownColumnsOf(board, table)));
  return [models(table, shown), benchmarks(table.title, shown)];
};

export const methodsView = (table: Table, { model }: Route): Content => {
  const cited = resultsIn(cellsIn(shownColumnsOf(board, table))).filter(({ cell }) => !model || cell.model === model);
  const gridColumns: GridColumn<PageResult>[] = [
    textColumn("Benchmark", ({ column }) => column.title, "name"),
    textColumn("Model", ({ cell }) => nameOf(cell.model)),
    {
      ...numberColumn("Score", ({ cell, column }) => scoreOf(cell, column.metric)?.value, String),
      show: ({ cell, column }: PageResult): Content => [inlineStatistic(scoreOf(cell, column.metric)), badges(cell)],
    },
    { title: "Scaled", show: ({ cell }: PageResult): Content => inlineStatistic(cell.scaled) },
    {
      title: "Manifest",
      kind: "text",
      show: ({ cell, part }: PageResult): Content => h("a", { href: resultHref(cell.manifest) }, h("code", {}, part)),
    },
  ];
  return [
    section("How the numbers were made", notes([...board.methods, ...table.notes])),
    section(
      model ? `The results under ${nameOf(model)}'s aggregates` : "The results under the aggregates",
      h(
        "p",
        { class: "key" },
        h("span", {}, "The leaderboard's own manifest, ", h("code", {}, board.manifest), ", cites each of them."),
        model && h("a", { href: hrefOf({ view: "methods", table: table.id }) }, "Show every model's"),
      ),
      grid(`${table.title}: results`, gridColumns, cited),
    ),
  ];
};
