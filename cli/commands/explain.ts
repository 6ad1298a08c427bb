// `titer explain`: what produced a result, a leaderboard, or the score of one instance, in the project or
// in a bundle.
import * as Effect from "effect/Effect";
import { inputError } from "../../base/errors.ts";
import { counted, listed } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import type { Job } from "../../jobs/in-project.ts";
import { explain, explainInstance } from "../../jobs/results/explain.ts";
import type { Explained } from "../../jobs/results/explain-bundle.ts";
import { findLeaderboard, meansBundle } from "../../jobs/results/targets.ts";
import type { Project } from "../../project/project.ts";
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

const explained = (project: Project, id: string, run?: string, instance?: string): Job<Explained> =>
  Effect.gen(function* () {
    if (yield* meansBundle(project, id)) {
      const { explainBundle } = yield* Effect.promise(() => import("../../jobs/results/explain-bundle.ts"));
      return yield* explainBundle(project, id, { run, instance });
    }
    if (run !== undefined)
      return yield* inputError({ file: id }, "this is not a bundle, so no run can follow it.", "Give one name or id.");
    if (instance !== undefined) return { instance: yield* explainInstance(project, id, instance) };
    const leaderboard = yield* findLeaderboard(project, id);
    return leaderboard ? { leaderboard } : { lineage: yield* explain(project, id) };
  });

export const explainCommand = async (
  context: CommandContext,
  id: string,
  run: string | undefined,
  { instance, ...flags }: CommonFlags & { readonly instance?: string },
): Promise<boolean> => {
  const found = await runInProject(context, flags, (project) => explained(project, id, run, instance));
  if ("instance" in found) {
    const { instance: detail, ...warnings } = found;
    printResult(context, flags, { ...detail, ...warnings }, instanceText);
  }
  // The manifest is printed byte for byte, so that the digest of the output equals the id.
  else if (flags.json) context.stdout.write(("lineage" in found ? found.lineage.file : found.leaderboard).bytes);
  else print(context, "lineage" in found ? explainText(found.lineage) : aggregationText(found.leaderboard));
  return true;
};
