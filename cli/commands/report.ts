// `titer report` and `titer serve`: a suite's leaderboard as a site, on disk or on localhost.

import { join } from "node:path";
import * as Effect from "effect/Effect";
import { warningsTo } from "../../base/warnings.ts";
import { counted, formatBytes } from "../../base/wording.ts";
import { execute } from "../../jobs/execute.ts";
import { report, type SiteReport } from "../../jobs/results/report.ts";
import { type ServeFlags, type ServerInfo, serve } from "../../jobs/results/serve.ts";
import { type CommonFlags, printResult, projectOptions, runInProject, SIGNAL_EXIT_CODES } from "../command.ts";
import { type CommandContext, warningPrinter } from "../context.ts";

const reportText = ({ suite, path, files, bytes, results }: SiteReport): string => {
  const withheld = results.filter(({ text }) => !text).length;
  const contents = `${counted(results.length, "result")}${withheld > 0 ? `, ${withheld} without text` : ""}`;
  return [
    `Wrote the report of suite ${suite} (${contents}) in ${counted(files, "file")}, ${formatBytes(bytes)}.`,
    `Open ${join(path, "index.html")} in a browser.`,
  ].join("\n");
};

const serveText = ({ suite, url, secret }: ServerInfo): string =>
  [
    `Suite ${suite} is at ${url}`,
    ...(secret ? ["Keep that address to yourself: it shows text that is not marked public."] : []),
    "The page follows the project as it changes. Press Ctrl-C to stop.",
  ].join("\n");

export const reportCommand = async (
  context: CommandContext,
  flags: CommonFlags & Parameters<typeof report>[1],
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => report(project, flags));
  printResult(context, flags, result, reportText);
  return true;
};

/** Ctrl-C is the normal way to stop the server, so a signal gives exit code 0 here. */
export const serveCommand = async (context: CommandContext, flags: CommonFlags & ServeFlags): Promise<boolean> => {
  const signalled = Effect.async<void>((resume) => {
    for (const signal of Object.keys(SIGNAL_EXIT_CODES)) context.events.once(signal, () => resume(Effect.void));
  });
  const server = serve(projectOptions(context, flags), flags, (serving) =>
    printResult(context, flags, serving, serveText),
  ).pipe(Effect.provide(warningsTo(warningPrinter(context))));
  await execute(Effect.raceFirst(signalled, server));
  return true;
};
