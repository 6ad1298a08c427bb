// Runs one of Titer's Python scripts in the user's interpreter. Each request and each answer is one line of JSON.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { inputError } from "./errors.ts";
import type { Environment } from "./http/client.ts";
import type { Json } from "./json.ts";
import { fromData } from "./marked-text.ts";

export interface PythonProcess {
  /** Gives the answer's line. It throws an `InputError` if Python can't start, or ends without an answer. */
  readonly ask: (request: Json) => Promise<string>;
  readonly close: () => Promise<void>;
}

const KEPT_CHARACTERS = 600;

export const startPython = (interpreter: string, script: string, cwd: string, env: Environment): PythonProcess => {
  // A fixed hash seed gives sets the same order each time, and so a scenario the same instances.
  const child = spawn(interpreter, ["-c", script], { cwd, env: { PYTHONHASHSEED: "0", ...env } });
  // What Python prints may quote the data, so it is shown only in an error.
  let printed = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    printed = (printed + text).slice(-KEPT_CHARACTERS);
  });
  child.stdin.on("error", () => undefined);
  const ended = new Promise<string>((resolve) => {
    child.on("error", (cause) => resolve(`it can't be started (${cause.message})`));
    child.on("close", (code, signal) => {
      const words = printed.trim() === "" ? "" : `, and printed: ${fromData(printed.trim())}`;
      resolve(`it ended with ${signal ?? `code ${code}`} before it answered${words}`);
    });
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextAnswer = async (): Promise<string | undefined> => {
    const { done, value } = await lines.next();
    // An interpreter's own start-up may print other lines first.
    return done ? undefined : value.startsWith("{") ? value : nextAnswer();
  };
  return {
    ask: async (request: Json): Promise<string> => {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const answer = await Promise.race([nextAnswer(), ended.then(() => undefined)]);
      if (answer !== undefined) return answer;
      const fix = 'Give "python" in titer.yaml, or --python, an interpreter that has crfm-helm or medhelm.';
      throw inputError({ file: interpreter }, `${await ended}.`, fix);
    },
    close: async (): Promise<void> => {
      child.stdin.end();
      child.kill();
      // A program that Python started may still hold these pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
      await ended;
    },
  };
};
