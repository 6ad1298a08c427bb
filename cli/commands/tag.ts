// `titer tag`: names the suite as it is now, or lists the tags.

import { rowFormatter } from "../../base/terminal-text.ts";
import { counted } from "../../base/wording.ts";
import { shortId } from "../../cache/digest.ts";
import { listTags, type TagReport, type TagSummary, tagSuite } from "../../jobs/results/tag.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { indentedTable } from "../text/layout.ts";

const listText = ({ tags }: { readonly tags: readonly TagSummary[] }): string => {
  if (tags.length === 0) return 'No tags yet. "titer tag NAME" makes one.';
  const rows = [
    ["Tag", "Suite", "Date (UTC)", "Results", "Leaderboard"],
    ...tags.map(({ name, suite, date, results, leaderboard }) => [
      name,
      suite,
      date.slice(0, 16).replace("T", " "),
      String(results.length),
      shortId(leaderboard),
    ]),
  ];
  return rows.map(rowFormatter(rows, ["left", "left", "left", "right", "left"])).join("\n");
};

const tagText = ({ name, suite, path, results, created }: TagReport): string =>
  [
    created
      ? `Tagged ${counted(results.length, "result")} of suite ${suite} as ${name}, in ${path}.`
      : `The tag ${name} already names suite ${suite} as it is now.`,
    ...indentedTable(
      results.map(({ name, manifest, status }) => [shortId(manifest), name, status === "complete" ? "" : "INCOMPLETE"]),
      ["left", "left", "left"],
    ),
    "",
    `Commit results/, and any clone can run "titer export --tag ${name} -o DIR" and "titer diff ${name}".`,
  ].join("\n");

export const tagCommand = async (
  context: CommandContext,
  name: string | undefined,
  flags: CommonFlags & Parameters<typeof tagSuite>[2],
): Promise<boolean> => {
  if (name === undefined)
    printResult(
      context,
      flags,
      await runInProject(context, flags, (project) => listTags(project, flags.suite)),
      listText,
    );
  else
    printResult(
      context,
      flags,
      await runInProject(context, flags, (project) => tagSuite(project, name, flags)),
      tagText,
    );
  return true;
};
