// One process of an application: it is started, sent lines, listened to, and ended together with its own children.
import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { Environment } from "../../base/http/client.ts";
import { SHOW_TEXT } from "../../base/withheld.ts";
import type { Application } from "./application.ts";
import { FUNCTION_HOST } from "./function-host.ts";

export interface Listener {
  readonly onLine: (line: string) => void;
  /** `how` completes "it …". `lastWords` come from its standard error, and may quote a row. */
  readonly onEnd: (how: string, lastWords: string) => void;
  readonly onStartFailure: (cause: Error) => void;
}

export interface Child {
  /** Takes one line of JSON. */
  readonly write: (json: string) => void;
  readonly kill: () => void;
  /** Closes its input, and gives it a moment to finish before it is killed. */
  readonly close: () => Promise<void>;
}

const MILLIS_TO_FINISH = 2000;
const KEPT_ERROR_CHARACTERS = 4000;
const DEFAULT_MAX_MEGABYTES = 64;

/** Plain ASCII reads the same under every locale, and holds nothing else that a reader could take for a line's end. */
const asAscii = (json: string): string =>
  json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A traceback may be followed by other lines, such as the runtime's version. */
const lastWordsIn = (output: string): string => {
  const lines = output.split("\n").filter((line) => line.trim() !== "");
  return lines.findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? lines.at(-1) ?? "";
};

/** Node's `readline` is not used, because it sets no limit on a line's length. */
const readLines = (from: Readable, longest: number, onLine: (line: string) => void, onTooLong: () => void): void => {
  let unfinished = "";
  from.setEncoding("utf8");
  from.on("data", (chunk: string) => {
    const [first = "", ...rest] = chunk.split("\n");
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? "";
    for (const line of lines) onLine(line);
    if (unfinished.length > longest) onTooLong();
  });
  from.on("end", () => onLine(unfinished));
};

export const startChild = ({ launch, folder, limits }: Application, env: Environment, listener: Listener): Child => {
  const isFunction = "code" in launch;
  const [program, ...args] = isFunction ? [process.execPath, "-e", FUNCTION_HOST] : launch.command;
  // What an application prints may hold patient text, so it is shown only on request.
  const showsText = env[SHOW_TEXT] === "1";
  const hasGroups = process.platform !== "win32";
  const child = spawn(program, args, {
    cwd: folder,
    // Python would otherwise hold its replies in a buffer until the buffer is full.
    env: { PYTHONUNBUFFERED: "1", ...env },
    stdio: isFunction ? ["ignore", showsText ? 2 : "ignore", "pipe", "pipe", "pipe"] : "pipe",
    // In a process group of its own, it can be killed with all its children. Ctrl-C doesn't reach it either, so the
    // calls in flight can finish and be recorded.
    detached: hasGroups,
  });
  const input = (isFunction ? child.stdio[3] : child.stdin) as Writable;
  const output = (isFunction ? child.stdio[4] : child.stdout) as Readable;

  const killGroup = (): void => {
    try {
      if (child.pid !== undefined) process.kill(hasGroups ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // All of its processes have already ended.
    }
  };
  const closePipes = (): void => {
    for (const pipe of child.stdio) pipe?.destroy();
  };
  const kill = (): void => {
    killGroup();
    closePipes();
  };
  process.once("exit", killGroup);

  let errorOutput = "";
  let ending: string | undefined;
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    errorOutput = (errorOutput + text).slice(-KEPT_ERROR_CHARACTERS);
    if (showsText) process.stderr.write(text);
  });
  // A write to a process that has ended fails, and the process's end is what is reported.
  for (const pipe of child.stdio) pipe?.on("error", () => {});
  const megabytes = limits?.reply_megabytes ?? DEFAULT_MAX_MEGABYTES;
  readLines(output, megabytes * 1e6, listener.onLine, () => {
    ending = `wrote a line of more than ${megabytes} MB`;
    kill();
  });
  child.on("error", listener.onStartFailure);
  child.on("exit", () => {
    killGroup();
    // A child of its own that left the group may still hold the pipes open.
    setTimeout(closePipes, MILLIS_TO_FINISH).unref();
  });
  const closed = new Promise<void>((resolve) =>
    child.on("close", (code, signal) => {
      process.off("exit", killGroup);
      ending ??= signal ? `was ended by ${signal}` : `exited with code ${code}`;
      listener.onEnd(ending, lastWordsIn(errorOutput));
      resolve();
    }),
  );

  const write = (json: string): void => void input.write(`${asAscii(json)}\n`);
  if (isFunction) write(JSON.stringify(launch.code));
  const close = async (): Promise<void> => {
    input.end();
    const timer = setTimeout(kill, MILLIS_TO_FINISH);
    await closed;
    clearTimeout(timer);
  };
  return { write, kill, close };
};
