// Stops a user's pattern or glob that backtracks for too long. While a match runs, no timer or signal is handled, so
// only Node's `vm` module can end it.
import { type Context, createContext, Script } from "node:vm";
import { inputError } from "./errors.ts";
import { quoted } from "./wording.ts";

let runner: { readonly script: Script; readonly context: Context } | undefined;

/** Runs `action`, or throws `tooSlow()`. Each call starts a thread, so give it many matches at once where possible. */
export const withinTime = <A>(milliseconds: number, action: () => A, tooSlow: () => Error): A => {
  runner ??= { script: new Script("action()"), context: createContext() };
  runner.context.action = action;
  try {
    return runner.script.runInContext(runner.context, { timeout: Math.ceil(milliseconds), displayErrors: false });
  } catch (cause) {
    throw isTimeout(cause) ? tooSlow() : cause;
  } finally {
    runner.context.action = undefined;
  }
};

/** The error is made in the script's context, so it is not an instance of this one's `Error`. */
const isTimeout = (cause: unknown): boolean => Object(cause).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";

const GLOB_MILLISECONDS = 3000;
const MAX_PLAIN_WILDCARDS = 6;

/**
 * Runs `action`, which matches `glob`, and may throw an `InputError`. An ordinary glob has no time limit, since it
 * can't backtrack far, and a large folder may take minutes to list.
 */
export const matchingGlob = <A>(glob: string, action: () => A): A => {
  const repeatsGroup = /[+*]\(|\)[+*]/.test(glob);
  if (!repeatsGroup && (glob.match(/\*+|[{(]/g)?.length ?? 0) <= MAX_PLAIN_WILDCARDS) return action();
  return withinTime(GLOB_MILLISECONDS, action, () =>
    inputError({}, `the glob ${quoted(glob)} takes too long to match.`, "Use fewer wildcards and groups."),
  );
};
