// How a command's errors are printed, and which exit code each one gives.

import { CommanderError } from "commander";
import * as Data from "effect/Data";
import { CheckFailed, InputError, messageOf } from "../base/errors.ts";
import { SHOW_TEXT, WithheldError } from "../base/withheld.ts";
import { DamagedBlob, StoreError } from "../cache/errors.ts";
import { type CommandContext, printJson, printMessage } from "./context.ts";

/** A signal stopped the command. */
export class Stopped extends Data.TaggedError("Stopped")<{ readonly exitCode: number }> {
  override get message(): string {
    return "stopped. Every reply that came is recorded, and the same command goes on from there.";
  }
}

/** Prints the error and returns its exit code: 2 for bad input, the signal's code after a signal, and otherwise 1. */
export const reportError = (context: CommandContext, error: unknown): number => {
  // Commander throws after --help and --version too. It prints its own messages.
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const expected = [InputError, StoreError, DamagedBlob, CheckFailed, Stopped].some((kind) => error instanceof kind);
  if (error instanceof WithheldError && context.env[SHOW_TEXT] === "1")
    printMessage(context, `error: ${error.messageWithText()}`);
  else if (expected) printMessage(context, `error: ${messageOf(error)}`);
  else if (!(error instanceof CommanderError))
    printMessage(
      context,
      `Titer has a bug. Recorded replies are kept.\n${error instanceof Error ? error.stack : error}`,
    );
  if (context.args.includes("--json"))
    printJson(context, { error: { message: messageOf(error), ...(error instanceof InputError && error.place) } });
  if (error instanceof Stopped) return error.exitCode;
  return error instanceof InputError || error instanceof CommanderError ? 2 : 1;
};
