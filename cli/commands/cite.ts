// `titer cite`: a citation of a result, as text or BibTeX.
import { cite } from "../../jobs/results/explain.ts";
import { type CommonFlags, printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";

export const citeCommand = async (
  context: CommandContext,
  id: string,
  flags: CommonFlags & { readonly format: "text" | "bibtex" },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => cite(project, id));
  printResult(context, flags, result, (citation) => citation[flags.format]);
  return true;
};
