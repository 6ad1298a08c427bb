// `titer explain`: what produced a result, a leaderboard, or the score of one instance.
import * as Effect from "effect/Effect";
import type { Job } from "../../jobs/in-project.ts";
import { explain, explainInstance } from "../../jobs/results/audit.ts";
import { findAggregation } from "../../report/leaderboard/saved.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { print } from "../context.ts";
import { aggregationText } from "../text/aggregation.ts";
import { explainText } from "../text/explain.ts";
import { instanceText } from "../text/instance.ts";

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
      findAggregation(project, id),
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
