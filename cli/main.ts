// The `titer` command, and how errors become exit codes.
import { CommanderError } from "commander";
import { CheckFailed } from "../base/check-failed.ts";
import { InputError, messageOf } from "../base/input-error.ts";
import { DamagedBlob, StoreError } from "../cache/errors.ts";
import { spelledOut } from "./helm/flags.ts";
import { printJson, tell } from "./output.ts";
import { Stopped } from "./perform.ts";
import { program } from "./program.ts";

const exitCodeAfter = (error: unknown): number => {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const expected = [InputError, StoreError, DamagedBlob, CheckFailed, Stopped].some((kind) => error instanceof kind);
  if (expected) tell(`error: ${messageOf(error)}`);
  else if (!(error instanceof CommanderError))
    tell(`Titer has a bug. Recorded replies are kept.\n${error instanceof Error ? error.stack : error}`);
  if (process.argv.includes("--json"))
    printJson({ error: { message: messageOf(error), ...(error instanceof InputError && error.place) } });
  if (error instanceof Stopped) return error.exitCode;
  return error instanceof InputError || error instanceof CommanderError ? 2 : 1;
};

/** Left alone, Node would exit with 0 if a job were waiting for something that can't come. */
const stalled = (): void => {
  process.exitCode = exitCodeAfter(new Error("The command stalled."));
};

export const main = async (): Promise<void> => {
  process.once("beforeExit", stalled);
  try {
    await program.parseAsync(spelledOut(process.argv.slice(2)), { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeAfter(error);
  } finally {
    process.off("beforeExit", stalled);
  }
};
