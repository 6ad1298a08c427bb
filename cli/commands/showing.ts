// The commands that write and serve the report. They are loaded only when one is run.
import * as Effect from "effect/Effect";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { report, serve } from "../../jobs/results/report.ts";
import { warn } from "../output.ts";
import { type Flags, inThisProject, projectFlags, show } from "../perform.ts";
import { reportText, servingText } from "../text/site.ts";

export const reportCommand = async (flags: Flags & Parameters<typeof report>[1]): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => report(project, flags)), reportText);
};

const signalled: Effect.Effect<void> = Effect.async((resume) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => resume(Effect.void));
});

/** Ctrl-C is how it is meant to end, so that is no error. */
export const serveCommand = (flags: Flags & Parameters<typeof serve>[1]): Promise<void> =>
  execute(
    Effect.raceFirst(
      signalled,
      inProject(projectFlags(flags), warn, (project) =>
        serve(project, flags, (serving) => show(flags, serving, servingText)),
      ),
    ),
  );
