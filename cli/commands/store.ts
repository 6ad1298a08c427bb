// The `titer store` commands: stats, fsck, gc, add, push, pull and purge.
import { createInterface } from "node:readline";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { add } from "../../jobs/store/add.ts";
import { fsck } from "../../jobs/store/fsck.ts";
import { gc } from "../../jobs/store/gc.ts";
import { pull } from "../../jobs/store/pull.ts";
import { purge } from "../../jobs/store/purge.ts";
import { push } from "../../jobs/store/push.ts";
import { stats } from "../../jobs/store/stats.ts";
import type { CommonFlags } from "../command.ts";
import { printResult, runInProject } from "../command.ts";
import type { CommandContext } from "../context.ts";
import { printMessage } from "../context.ts";
import { addedText, checkupText, collectedText, pulledText, purgedText, pushedText, statsText } from "../text/store.ts";

export const statsCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, stats);
  printResult(context, flags, result, statsText);
  return true;
};

export const fsckCommand = async (context: CommandContext, flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, fsck);
  printResult(context, flags, result, checkupText);
  return result.ok;
};

export const gcCommand = async (
  context: CommandContext,
  flags: CommonFlags & { readonly forgetDeleted?: boolean },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => gc(project, flags.forgetDeleted === true));
  printResult(context, flags, result, collectedText);
  return true;
};

export const addCommand = async (context: CommandContext, paths: string[], flags: CommonFlags): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => add(project, paths));
  printResult(context, flags, result, addedText);
  return true;
};

export const pushCommand = async (
  context: CommandContext,
  benchmarks: string[],
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => push(project, benchmarks));
  printResult(context, flags, result, pushedText);
  return true;
};

export const pullCommand = async (
  context: CommandContext,
  benchmarks: string[],
  flags: CommonFlags,
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) => pull(project, benchmarks));
  printResult(context, flags, result, pulledText);
  return result.damage.length === 0;
};

const readLine = ({ stdin }: CommandContext): Effect.Effect<string> =>
  Effect.acquireUseRelease(
    Effect.sync(() => createInterface({ input: stdin })),
    (lines) => Effect.promise(async () => String((await lines[Symbol.asyncIterator]().next()).value ?? "")),
    (lines) => Effect.sync(() => lines.close()),
  );

/** Says what would be lost, and fails unless the user then types the benchmark's name. */
const confirmPurge = (context: CommandContext, benchmark: string, loss: string): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    if (!context.stdin.isTTY) return yield* inputError({}, `nothing was purged. ${loss}`, "Pass --yes to go ahead.");
    printMessage(context, `${loss}\nType the benchmark's name to go ahead:`);
    if ((yield* readLine(context)).trim() !== benchmark)
      return yield* inputError({}, "that is not its name.", "Nothing was purged.");
  });

export const purgeCommand = async (
  context: CommandContext,
  benchmark: string,
  flags: CommonFlags & { readonly yes?: boolean; readonly remote?: boolean },
): Promise<boolean> => {
  const result = await runInProject(context, flags, (project) =>
    purge(
      project,
      benchmark,
      (loss) => (flags.yes ? Effect.void : confirmPurge(context, benchmark, loss)),
      flags.remote,
    ),
  );
  printResult(context, flags, result, purgedText);
  return result.left.length === 0;
};
