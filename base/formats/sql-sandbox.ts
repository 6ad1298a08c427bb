// Runs queries that a model wrote on a copy of an SQLite database, in a process that can be killed.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { inputError } from "../errors.ts";
import { SQL_PROGRAM } from "./sql-program.ts";

const TOKEN = /--[^\n]*|\/\*.*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|\w+|[^ \t\n\f\r]/gs;

/**
 * Classifies SQL by its tokens, before SQLite sees it. A PRAGMA takes effect as soon as it is prepared, so only a
 * single query may be passed on.
 */
const kindOf = (sql: string): "blank" | "query" | "other" => {
  const tokens = (sql.match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));
  const start = tokens.findIndex((token) => token !== ";");
  if (start === -1) return "blank";
  const isOne = !tokens.slice(start, -1).includes(";") && !sql.includes("\0");
  return isOne && /^(?:select|with|values)$/i.test(tokens[start] ?? "") ? "query" : "other";
};

/** Puts `name` in single quotes wherever it is in double ones. */
const asLiteral = (sql: string, name: string): string =>
  sql.replace(TOKEN, (token) =>
    token === `"${name.replaceAll('"', '""')}"` ? `'${name.replaceAll("'", "''")}'` : token,
  );

/** The limits for one query. The time is CPU time, so that a busy machine gives the same result. */
const QUERY_LIMITS = { seconds: 10, megabytes: 512 };

export type QueryResult =
  /** Equal digests mean equal sets of rows. `table` is the first rows as JSON, if they were asked for. */
  | { readonly state: "ran"; readonly rows: number; readonly digest: string; readonly table?: string }
  /** `quoted` is a name in double quotes that matches no column. `error` comes only if rows were asked for. */
  | { readonly state: "failed"; readonly quoted?: string; readonly error?: string }
  /** "blank" means that there was no statement, and "stopped" that the query went over a limit. */
  | { readonly state: "blank" | "stopped" };

export interface Sandbox {
  /** Runs one query at a time. `now` is the time that SQL's date functions see, such as "2025-01-01 12:00:00". With `shown`, it stops after that many rows and gives them. */
  readonly run: (sql: string, now: string, shown?: number) => Promise<QueryResult>;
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
  // If the process has died, `answer` reports it, so a failed write needs no handling.
  child.stdin.on("error", () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const answer = async (): Promise<QueryResult> => {
    const { done, value } = await lines.next();
    if (done) throw new Error("the process that runs SQL ended");
    return JSON.parse(value) as QueryResult;
  };
  if ((await answer()).state === "failed")
    throw inputError({}, '"metric_source" is not an SQLite database of up to 2 GB.', "Name one that is.");
  return {
    run: (sql: string, now: string, shown?: number): Promise<QueryResult> => {
      child.stdin.write(`${JSON.stringify({ sql, now, shown }).replace(/[\u2028\u2029]/g, escaped)}\n`);
      return answer();
    },
    close: async (): Promise<void> => {
      child.kill("SIGKILL");
      await ended;
    },
  };
};

/** Newer releases of Node end a line at U+2028 and U+2029, so those are sent as JSON escapes. */
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16)}`;

export const openSandbox = async (path: string, limits = QUERY_LIMITS): Promise<Sandbox> => {
  let current = await startProcess(path, limits);
  const run = async (sql: string, now: string, shown?: number): Promise<QueryResult> => {
    const kind = kindOf(sql);
    if (kind !== "query") return { state: kind === "blank" ? "blank" : "failed" };
    const result = await current.run(sql, now, shown);
    if (result.state === "stopped") {
      await current.close();
      current = await startProcess(path, limits);
    }
    // Python's SQLite reads "text" as a string if no column has that name. better-sqlite3 is built not to, so the query
    // is run again with single quotes.
    const rewritten = result.state === "failed" && result.quoted !== undefined ? asLiteral(sql, result.quoted) : sql;
    return rewritten === sql ? result : run(rewritten, now, shown);
  };
  return { run, close: () => current.close() };
};
