// The commands that analyse finished results. They are loaded only when one is run.
import { breakdown, compare } from "../../jobs/results/compare.ts";
import { type JuryFlags, jury } from "../../jobs/results/jury.ts";
import { type Flags, inThisProject, show } from "../perform.ts";
import { breakdownText, compareText } from "../text/compare.ts";
import { juryText } from "../text/jury.ts";

type MetricFlags = Flags & { readonly metric?: string };

export const compareCommand = async (first: string, second: string, flags: MetricFlags): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => compare(project, first, second, flags.metric)), compareText);
};

export const breakdownCommand = async (id: string, flags: MetricFlags & { readonly by: string[] }): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => breakdown(project, id, flags.by, flags.metric)), breakdownText);
};

export const juryCommand = async (ids: readonly string[], flags: Flags & JuryFlags): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => jury(project, ids, flags)), juryText);
};
