import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { openSandbox } from "../../../base/formats/sql-sandbox.ts";
import { folder } from "../../support/folder.ts";
import { refusal } from "./files.ts";

const NOW = "2030-05-06 07:08:09";

const ward = async (limits = { seconds: 10, megabytes: 100 }) => {
  const dir = folder();
  for (const name of ["ward.db", "other.db"])
    new Database(dir.path(name))
      .exec(
        "PRAGMA journal_mode = WAL; CREATE TABLE beds (id, state); INSERT INTO beds VALUES (1, 'free'), (2, 'it''s')",
      )
      .close();
  const { run, close } = await openSandbox(dir.path("ward.db"), limits);
  onTestFinished(close);
  const query = (sql: string) => run(sql, NOW);
  const same = async (a: string, b: string) => {
    const [first, second] = [await query(a), await query(b)];
    expect([first.state, second.state], a).toEqual(["ran", "ran"]);
    return JSON.stringify(first) === JSON.stringify(second);
  };
  return { dir, query, same };
};

test("only one query is run, and no file is written or opened", async () => {
  const { dir, query, same } = await ward();
  const before = dir.bytes("ward.db");
  for (const sql of [
    "DELETE FROM beds",
    "WITH x AS (SELECT 1) DELETE FROM beds RETURNING id",
    "SELECT 1; DROP TABLE beds",
    "SELECT 1\0; DROP TABLE beds",
    "CREATE TEMP TABLE beds (id)",
    `/* select */ ATTACH '${dir.path("other.db")}' AS other`,
    `VACUUM INTO '${dir.path("copy.db")}'`,
    "; PRAGMA case_sensitive_like = ON",
    "EXPLAIN PRAGMA case_sensitive_like = ON",
    `SELECT writefile('${dir.path("written")}', 'x')`,
    `SELECT load_extension('${dir.path("other.db")}')`,
  ])
    expect(await query(sql), sql).toEqual({ state: "failed" });
  expect(await same("SELECT count(*) FROM beds WHERE state LIKE 'FREE' OR id = 2", "VALUES (2)")).toBe(true);
  expect(await same("SELECT * FROM pragma_temp_store", "SELECT 2")).toBe(true);
  expect(await query("-- nothing\n;")).toEqual({ state: "blank" });
  expect(dir.filesUnder(".")).toEqual(["other.db", "ward.db"]);
  expect(dir.bytes("ward.db")).toEqual(before);
});

const ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n)";

test.each([
  ["time", { seconds: 0.3, megabytes: 100 }, `${ENDLESS} SELECT count(*) FROM n`],
  ["memory", { seconds: 1000, megabytes: 50 }, `${ENDLESS} SELECT x, hex(zeroblob(4500)) FROM n LIMIT 40000`],
])("a query over the limit on %s is stopped, and the next one runs", async (_, limits, sql) => {
  const { query } = await ward(limits);
  expect(await query(sql)).toEqual({ state: "stopped" });
  expect(await query("SELECT * FROM beds")).toMatchObject({ state: "ran", rows: 2 });
});

test("the clock and random numbers are the same every time", async () => {
  const { same } = await ward();
  for (const [sql, value] of [
    ["current_time", "'07:08:09'"],
    ["current_date || current_timestamp", `'2030-05-06${NOW}'`],
    ["datetime('NOW', 'localtime', '-1 year')", "'2029-05-06 07:08:09'"],
    ["date() || strftime('%Y') || time('subsec')", "'2030-05-06203007:08:09.000'"],
    ["julianday('n' || 'ow') - julianday('2030-05-05 07:08:09')", "1"],
    ["typeof(unixepoch()) || typeof(date(NULL))", "'integernull'"],
    ["random(), randomblob(4)", "random(), randomblob(4)"],
    ["random() = random()", "0"],
  ])
    expect(await same(`SELECT ${sql}`, `SELECT ${value}`), sql).toBe(true);
});

test("results are sets of rows, equal where Python's are", async () => {
  const { same } = await ward();
  expect(await same("VALUES (1), (2), (2)", "VALUES (2.0), (1);")).toBe(true);
  expect(await same(`SELECT "id" FROM beds WHERE "state" IN ("free", "it's")`, "VALUES (1), (2)")).toBe(true);
  expect(await same("SELECT ';\u2028'", "SELECT ';' || char(8232)")).toBe(true);
  for (const [a, b] of [
    ["1", "'1'"],
    ["NULL", "'null'"],
    ["'a'", "x'61'"],
    ["1, 2", "2, 1"],
    ["9007199254740993", "9007199254740992.0"],
  ])
    expect(await same(`SELECT ${a}`, `SELECT ${b}`), a).toBe(false);
});

test("a file that is no database is refused", async () => {
  const dir = folder({ "ward.db": "SECRET, and not a database at all." });
  expect(await refusal(openSandbox(dir.path("ward.db")))).toContain("is not an SQLite database");
});
