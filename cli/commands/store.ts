// The `titer store` commands. They are loaded only when one is run.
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
import { tell } from "../output.ts";
import { type Flags, failUnless, inThisProject, show } from "../perform.ts";
import { addedText, checkupText, collectedText, pulledText, purgedText, pushedText, statsText } from "../text/store.ts";

export const statsCommand = async (flags: Flags): Promise<void> => {
  show(flags, await inThisProject(flags, stats), statsText);
};

export const fsckCommand = async (flags: Flags): Promise<void> =>
  failUnless(show(flags, await inThisProject(flags, fsck), checkupText).ok);

export const gcCommand = async (flags: Flags & { readonly forgetDeleted?: boolean }): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => gc(project, flags.forgetDeleted === true)), collectedText);
};

export const addCommand = async (paths: string[], flags: Flags): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => add(project, paths)), addedText);
};

export const pushCommand = async (benchmarks: string[], flags: Flags): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => push(project, benchmarks)), pushedText);
};

export const pullCommand = async (benchmarks: string[], flags: Flags): Promise<void> =>
  failUnless(
    show(flags, await inThisProject(flags, (project) => pull(project, benchmarks)), pulledText).damage.length === 0,
  );

const typedLine: Effect.Effect<string> = Effect.acquireUseRelease(
  Effect.sync(() => createInterface({ input: process.stdin })),
  (lines) => Effect.promise(async () => String((await lines[Symbol.asyncIterator]().next()).value ?? "")),
  (lines) => Effect.sync(() => lines.close()),
);

const confirmed = (benchmark: string, loss: string): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    if (!process.stdin.isTTY) return yield* inputError({}, `nothing was purged. ${loss}`, "Pass --yes to go ahead.");
    tell(`${loss}\nType the benchmark's name to go ahead:`);
    if ((yield* typedLine).trim() !== benchmark)
      return yield* inputError({}, "that is not its name.", "Nothing was purged.");
  });

export const purgeCommand = async (
  benchmark: string,
  flags: Flags & { readonly yes?: boolean; readonly remote?: boolean },
): Promise<void> => {
  const purged = await inThisProject(flags, (project) =>
    purge(project, benchmark, (loss) => (flags.yes ? Effect.void : confirmed(benchmark, loss)), flags.remote),
  );
  failUnless(show(flags, purged, purgedText).left.length === 0);
};
