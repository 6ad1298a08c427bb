// The commands that list, draft and check benchmarks. They are loaded only when one is run.
import { createInterface } from "node:readline";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { printable } from "../../base/text-table.ts";
import { type CheckFlags, check } from "../../jobs/benchmarks/check.ts";
import { type ListFlags, list } from "../../jobs/benchmarks/list.ts";
import { type OnboardFlags, onboard } from "../../jobs/benchmarks/onboard.ts";
import type { Terminal } from "../../jobs/onboard/interview.ts";
import { tell } from "../output.ts";
import { type Flags, failUnless, inThisProject, show } from "../perform.ts";
import { checkText } from "../text/check.ts";
import { listText } from "../text/list.ts";
import { onboardText } from "../text/onboard.ts";

/** One reader for all the questions, so that lines typed ahead are kept. */
const openTerminal = (): Terminal & { readonly close: () => void } => {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const lines = reader[Symbol.asyncIterator]();
  reader.on("SIGINT", () => reader.close());
  const ask = (question: string, usual: string): Effect.Effect<string, InputError> =>
    Effect.promise(() => {
      reader.setPrompt(printable(`${question}${usual === "" ? "" : ` [${usual}]`}: `));
      reader.prompt();
      return lines.next();
    }).pipe(
      Effect.flatMap(({ done, value }) =>
        done
          ? inputError(
              {},
              "the questions were left unanswered, so nothing was written.",
              "Pass --yes to take the proposals.",
            )
          : Effect.succeed(value.trim() || usual),
      ),
    );
  return { tell, ask, close: (): void => reader.close() };
};

export const onboardCommand = async (
  source: string,
  flags: Flags & OnboardFlags & { readonly yes?: boolean },
): Promise<void> => {
  const terminal =
    process.stdin.isTTY && process.stderr.isTTY && !flags.yes && !flags.json ? openTerminal() : undefined;
  const onboarded = await inThisProject(flags, (project) => onboard(project, source, flags, terminal)).finally(
    terminal?.close,
  );
  failUnless(show(flags, onboarded, onboardText).ok);
};

export const checkCommand = async (entries: readonly string[], flags: Flags & CheckFlags): Promise<void> =>
  failUnless(show(flags, await inThisProject(flags, (project) => check(project, entries, flags)), checkText).ok);

export const listCommand = async (what: string | undefined, flags: Flags & ListFlags): Promise<void> => {
  show(flags, await inThisProject(flags, (project) => list(project, what, flags)), listText);
};
