// The `titer` command as a function: it takes what a process would give it, and returns the exit code.
import type { CommandContext } from "./context.ts";
import type { ActionLoader } from "./declarations/shared.ts";
import { reportError } from "./exit.ts";
import { expandAbbreviations } from "./helm-flags.ts";
import { createProgram } from "./program.ts";

/** If a job waits for something that can never happen, Node has nothing left to do and would exit with 0. */
const stalled = ({ events }: CommandContext): Promise<never> =>
  new Promise((_, reject) => events.once("beforeExit", () => reject(new Error("The command stalled."))));

export const main = async (context: CommandContext): Promise<number> => {
  let exitCode = 0;
  const lazily: ActionLoader =
    (load) =>
    async (...args): Promise<void> => {
      const succeeded = await (await load())(context, ...args);
      exitCode = succeeded ? 0 : 1;
    };
  try {
    const program = createProgram(context, lazily);
    await Promise.race([program.parseAsync(expandAbbreviations(context.args), { from: "user" }), stalled(context)]);
    return exitCode;
  } catch (error) {
    return reportError(context, error);
  }
};
