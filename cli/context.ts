// What a command is given by the process that runs it, and how it writes. Nothing else in cli/ reads `process`,
// except the launcher, so a test can run a command without starting a process.
import type { EventEmitter } from "node:events";
import { printable } from "../base/terminal-text.ts";
import { prettyJson } from "../base/versioned.ts";

type OutputStream = NodeJS.WritableStream & { readonly isTTY?: boolean; readonly columns?: number };

export interface CommandContext {
  /** The arguments after `titer`. */
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  /** Emits signals such as SIGINT, and `beforeExit`, as `process` does. */
  readonly events: EventEmitter;
}

/** Writes a result to standard output. Control characters are replaced, so that no text can drive the terminal. */
export const print = ({ stdout }: CommandContext, text: string): void => void stdout.write(`${printable(text)}\n`);

export const printJson = ({ stdout }: CommandContext, document: unknown): void =>
  void stdout.write(prettyJson(document));

/** Writes anything that is not a result, such as progress or an error, to standard error. */
export const printMessage = ({ stderr }: CommandContext, text: string): void =>
  void stderr.write(`${printable(text)}\n`);

export const warningPrinter =
  (context: CommandContext) =>
  (text: string): void =>
    printMessage(context, `warning: ${text}`);
