#!/usr/bin/env node
// The first code to run. It loads the bundle, from cached bytecode where it can, and runs the command in this process.
import type { CommandContext } from "../context.ts";
import { bundleLoader } from "./bytecode.ts";
import { limitHeapGrowthSoon } from "./heap.ts";

/** The build replaces this name with its value. */
declare const TITER_RELEASE: { readonly code: string };

type Bundle = { readonly command: () => typeof import("../main.ts") };

// Output can close early, as with `titer run | head` or a lost terminal, and its disk can fill. None of these may stop a
// run that is being paid for. A result that was wanted and could not be written makes the command fail as it ends.
let outputFailure: Error | undefined;
process.stderr.on("error", () => undefined);
process.stdout.on("error", (cause: NodeJS.ErrnoException) => {
  if (cause.code !== "EPIPE" && cause.code !== "EIO") outputFailure = cause;
});
process.once("exit", (exitCode) => {
  if (outputFailure === undefined) return;
  process.stderr.write(
    `error: could not write to standard output (${outputFailure.message}). Check the disk's space, then run again: recorded replies are kept.\n`,
  );
  process.exitCode = exitCode || 1;
});
limitHeapGrowthSoon();

const context: CommandContext = {
  args: process.argv.slice(2),
  cwd: ".",
  env: process.env,
  // Node opens standard input when it is first read, and most commands never need it.
  get stdin(): NodeJS.ReadStream {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  events: process,
};
const command = /^[a-z]{1,12}$/.exec(context.args[0] ?? "")?.[0] ?? "help";
const load = bundleLoader(`${command}-${TITER_RELEASE.code.slice(-16)}`);
const { main } = (load("./titer.bundle.js") as Bundle).command();
void main(context).then((exitCode) => {
  process.exitCode = exitCode;
});
