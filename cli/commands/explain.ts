// `titer explain`: what produced a result, a leaderboard, or the score of one instance.
import * as Effect from "effect/Effect";
import { counted, listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Job } from "../../jobs/in-project.ts";
import { explain, explainInstance } from "../../jobs/results/explain.ts";
import { findLeaderboard } from "../../jobs/results/targets.ts";
import type { AggregationFile, CitedResult } from "../../report/leaderboard/aggregation.ts";
import { STANDING_HEADINGS, standingCells } from "../../report/paper/text-tables.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import { type CommandContext, print } from "../context.ts";
import { explainText } from "../text/explain.ts";
import { instanceText } from "../text/instance.ts";
import { indentedTable } from "../text/layout.ts";

const notesOn = ({ imported, edits, values }: CitedResult): string =>
  [
    imported && "imported",
    edits === null ? "not compared with the project's files" : edits.length > 0 && `stale: ${listed(edits)}`,
    !values && "without its values",
  ]
    .filter(Boolean)
    .join("; ");

const aggregationText = ({ id, aggregation }: AggregationFile): string => {
  const { suite, titer, results, prices, layout, choices, tables } = aggregation;
  const priced = Object.entries(prices).map(([model, { input, output }]) => [model, `${input} in`, `${output} out`]);
  return [
    [
      `Leaderboard of suite ${suite}`,
      `manifest ${id}`,
      `made by Titer ${titer.version}, code ${shortId(titer.code)}`,
      ...(layout ? [`laid out from ${layout.file} ${shortId(layout.digest)}`] : []),
      ...Object.entries(choices?.metrics ?? {}).map(([benchmark, metric]) => `ranks ${benchmark} by ${metric}`),
      ...Object.entries(choices?.display_names ?? {}).map(([model, shown]) => `shows ${model} as ${shown}`),
    ],
    ...tables
      .slice(0, 1)
      .map(({ title, standings }) => [
        title,
        ...indentedTable(
          [STANDING_HEADINGS, ...standings.map(standingCells)],
          ["left", "left", "left", "left", "right"],
        ),
      ]),
    [
      `It cites ${counted(results.length, "result")}, each of which "titer explain" takes:`,
      ...indentedTable(
        results.map((cited) => [shortId(cited.manifest), cited.name, notesOn(cited)]),
        ["left", "left", "left"],
      ),
    ],
    ...(priced.length > 0
      ? [["Prices, in dollars per million tokens:", ...indentedTable(priced, ["left", "right", "right"])]]
      : []),
  ]
    .map((section) => section.join("\n"))
    .join("\n\n");
};

export const explainCommand = async (
  context: CommandContext,
  id: string,
  { instance, ...flags }: CommonFlags & { readonly instance?: string },
): Promise<boolean> => {
  if (instance !== undefined) {
    const detail = await runInProject(context, flags, (project) => explainInstance(project, id, instance));
    printResult(context, flags, detail, instanceText);
    return true;
  }
  const found = await runInProject(context, flags, (project) =>
    Effect.flatMap(
      findLeaderboard(project, id),
      (file): Job<{ file: { bytes: Buffer }; text: () => string }> =>
        file
          ? Effect.succeed({ file, text: () => aggregationText(file) })
          : Effect.map(explain(project, id), (lineage) => ({ file: lineage.file, text: () => explainText(lineage) })),
    ),
  );
  // The manifest is printed byte for byte, so that the digest of the output equals the id.
  if (flags.json) context.stdout.write(found.file.bytes);
  else print(context, found.text());
  return true;
};
