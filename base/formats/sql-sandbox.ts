// Runs queries that a model wrote on a copy of an SQLite database, in a process that can be killed.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { inputError } from "../input-error.ts";
import { SQL_PROGRAM } from "./sql-program.ts";
import { asLiteral, kindOf } from "./sql-text.ts";

/** For one query. The time is the processor's, so that a busy machine gives the same result. */
const QUERY_LIMITS = { seconds: 10, megabytes: 512 };

export type Outcome =
  /** Equal digests mean equal sets of rows. */
  | { readonly state: "ran"; readonly rows: number; readonly digest: string }
  /** `quoted` is a name in double quotes that is no column's. */
  | { readonly state: "failed"; readonly quoted?: string }
  /** It held no statement, or was over a limit. */
  | { readonly state: "blank" | "stopped" };

export interface Sandbox {
  /** One at a time. `now` is the clock's time, like "2025-01-01 12:00:00". */
  readonly run: (sql: string, now: string) => Promise<Outcome>;
  readonly close: () => Promise<void>;
}

const startProcess = async (path: string, limits: typeof QUERY_LIMITS): Promise<Sandbox> => {
  const library = createRequire(import.meta.url).resolve("better-sqlite3");
  const heap = `--max-old-space-size=${4 * limits.megabytes}`;
  const child = spawn(process.execPath, [heap, "-e", SQL_PROGRAM, JSON.stringify({ library, path, limits })], {
    env: { TZ: "UTC", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
  });
  const ended = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  // A process that is gone shows as a missing answer.
  child.stdin.on("error", () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const answer = async (): Promise<Outcome> => {
    const { done, value } = await lines.next();
    if (done) throw new Error("the process that runs SQL ended");
    return JSON.parse(value) as Outcome;
  };
  if ((await answer()).state === "failed")
    throw inputError({}, '"metric_source" is not an SQLite database of up to 2 GB.', "Name one that is.");
  return {
    run: (sql: string, now: string): Promise<Outcome> => {
      child.stdin.write(`${JSON.stringify({ sql, now }).replace(/[\u2028\u2029]/g, escaped)}\n`);
      return answer();
    },
    close: async (): Promise<void> => {
      child.kill("SIGKILL");
      await ended;
    },
  };
};

/** Newer releases of Node end a line at U+2028 and U+2029. */
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16)}`;

export const openSandbox = async (path: string, limits = QUERY_LIMITS): Promise<Sandbox> => {
  let current = await startProcess(path, limits);
  const run = async (sql: string, now: string): Promise<Outcome> => {
    const kind = kindOf(sql);
    if (kind !== "query") return { state: kind === "blank" ? "blank" : "failed" };
    const outcome = await current.run(sql, now);
    if (outcome.state === "stopped") {
      await current.close();
      current = await startProcess(path, limits);
    }
    // Python's SQLite takes "text" for a string where it names no column. This one is built not to.
    const mended = outcome.state === "failed" && outcome.quoted !== undefined ? asLiteral(sql, outcome.quoted) : sql;
    return mended === sql ? outcome : run(mended, now);
  };
  return { run, close: () => current.close() };
};
