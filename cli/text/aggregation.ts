// What `titer explain` prints for a leaderboard.

import { type Alignment, columnsFor } from "../../base/text-table.ts";
import { counted, listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { AggregationFile, Cited } from "../../report/leaderboard/aggregation.ts";
import { STANDING_HEADINGS, standingCells } from "../../report/paper/standing-cells.ts";

const laidOut = (rows: readonly string[][], alignments: readonly Alignment[]): string[] =>
  rows.map(columnsFor(rows, alignments)).map((line) => `  ${line}`);

const remarksOn = ({ imported, edits, values }: Cited): string =>
  [
    imported && "imported",
    edits === null ? "not compared with the project's files" : edits.length > 0 && `stale: ${listed(edits)}`,
    !values && "without its values",
  ]
    .filter(Boolean)
    .join("; ");

export const aggregationText = ({ id, aggregation }: AggregationFile): string => {
  const { suite, titer, results, prices, layout, tables } = aggregation;
  const priced = Object.entries(prices).map(([model, { input, output }]) => [model, `${input} in`, `${output} out`]);
  return [
    [
      `Leaderboard of suite ${suite}`,
      `manifest ${id}`,
      `made by Titer ${titer.version}, code ${shortId(titer.code)}`,
      ...(layout ? [`laid out from ${layout.file} ${shortId(layout.digest)}`] : []),
    ],
    ...tables
      .slice(0, 1)
      .map(({ title, standings }) => [
        title,
        ...laidOut([STANDING_HEADINGS, ...standings.map(standingCells)], ["left", "left", "left", "left", "right"]),
      ]),
    [
      `It cites ${counted(results.length, "result")}, each of which "titer explain" takes:`,
      ...laidOut(
        results.map((cited) => [shortId(cited.manifest), cited.name, remarksOn(cited)]),
        ["left", "left", "left"],
      ),
    ],
    ...(priced.length > 0
      ? [["Prices, in dollars per million tokens:", ...laidOut(priced, ["left", "right", "right"])]]
      : []),
  ]
    .map((section) => section.join("\n"))
    .join("\n\n");
};
