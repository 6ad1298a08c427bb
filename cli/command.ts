// What every command is made from: it runs a job so that Ctrl-C stops it cleanly, and prints the job's result.
import type * as Effect from "effect/Effect";
import { execute } from "../jobs/execute.ts";
import { inProject, type Job } from "../jobs/in-project.ts";
import type { Release } from "../pipeline/release.ts";
import type { Project } from "../project/project.ts";
import type { Options } from "../report/types.ts";
import { type CommandContext, print, printJson, printMessage, warningPrinter } from "./context.ts";
import { Stopped } from "./exit.ts";

/** The flags that several commands have. */
export interface CommonFlags {
  readonly json?: boolean;
  readonly suite?: string;
  readonly localPath?: string;
}

/** By the shell's convention, each is 128 plus the signal's number. */
export const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

/** Runs a job. After a signal it lets the job clean up, and then rejects with `Stopped`. */
export const runJob = <A, E>(context: CommandContext, job: Effect.Effect<A, E, Release>): Promise<A> => {
  const controller = new AbortController();
  for (const [signal, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
    // With `once`, a second signal ends the process at once. A terminal that closes may send SIGHUP twice, though
    // the user has not asked for that, so its listener stays.
    context.events[signal === "SIGHUP" ? "on" : "once"](signal, () => {
      printMessage(
        context,
        "Stopping once the calls in flight, if any, are recorded. Press Ctrl-C again to give them up.",
      );
      controller.abort(new Stopped({ exitCode }));
    });
  }
  return execute(job, controller.signal);
};

/** The options that decide which project is read, and how. */
export const projectOptions = ({ cwd, env }: CommandContext, { suite, localPath }: CommonFlags = {}): Options => ({
  cwd,
  env,
  ...(suite !== undefined && { suite }),
  ...(localPath !== undefined && { localPath }),
});

/** Runs a job on the project that the working folder belongs to. */
export const runInProject = <A extends object>(
  context: CommandContext,
  flags: CommonFlags,
  job: (project: Project) => Job<A>,
): Promise<A> => runJob(context, inProject(projectOptions(context, flags), warningPrinter(context), job));

/** Prints the result as JSON if --json was given, and as text otherwise. */
export const printResult = <A>(
  context: CommandContext,
  { json }: CommonFlags,
  result: A,
  asText: (result: A) => string,
): void => (json ? printJson(context, result) : print(context, asText(result)));
