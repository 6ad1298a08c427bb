// The source of the child process that runs SQL queries. It is a string so that it is part of the bundle, and so is
// covered by the code fingerprint.

/** A query blocks its thread, so a second thread enforces the limits. That also ends a query whose parent has died. */
const WATCHDOG = String.raw`
const { running, limits } = require("node:worker_threads").workerData;
const seconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
for (;;) {
  Atomics.wait(running, 0, 0);
  const query = Atomics.load(running, 0);
  const [lastSecond, lastByte] = [seconds() + limits.seconds, process.memoryUsage.rss() + limits.megabytes * 2 ** 20];
  while (query !== 0 && Atomics.wait(running, 0, query, 10) === "timed-out") {
    if (seconds() <= lastSecond && process.memoryUsage.rss() <= lastByte) continue;
    if (Atomics.compareExchange(running, 0, query, -1) !== query) continue;
    require("node:fs").writeSync(1, '{"state":"stopped"}\n');
    process.kill(process.pid, "SIGKILL");
  }
}`;

/** It first writes one line to say whether it is ready. After that, it answers each line of input with one line. */
export const SQL_PROGRAM = String.raw`
const { createHash } = require("node:crypto");
const { readFileSync, writeSync } = require("node:fs");
const { Worker } = require("node:worker_threads");
const { library, path, limits } = JSON.parse(process.argv[1]);
const Database = require(library);
const answer = (outcome) => writeSync(1, JSON.stringify(outcome) + "\n");

const openCopy = () => {
  const bytes = readFileSync(path);
  // A copy in memory can't be in WAL mode, which these two bytes of the header ask for.
  bytes[18] = bytes[19] = 1;
  const copy = new Database(bytes, { readonly: true });
  copy.exec("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON; PRAGMA trusted_schema = OFF");
  copy.prepare("SELECT count(*) FROM sqlite_schema").get();
  return copy.defaultSafeIntegers();
};
let database;
try {
  database = openCopy();
} catch {
  answer({ state: "failed" });
  process.exit();
}

let now, draws;
const define = (name, body) => database.function(name, { varargs: true, safeIntegers: true }, body);
const draw = (length) => createHash("shake256", { outputLength: length }).update(String(draws++)).digest();
define("random", () => draw(8).readBigInt64BE());
define("randomblob", (length) => draw(Math.max(1, Number(length) || 1)));
define("current_timestamp", () => now);
define("current_date", () => now.slice(0, 10));
define("current_time", () => now.slice(11));

// SQLite's own date functions still do the work, on another connection and with the clock's time given to them.
const plain = new Database(":memory:").defaultSafeIntegers();
for (const name of ["date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"]) {
  const [calls, first] = [[], name === "strftime" ? 1 : 0];
  database.function(name, { varargs: true, safeIntegers: true, deterministic: true }, (...given) => {
    if (given.length === first || /^subsec(ond)?$/i.test(given[first])) given.splice(first, 0, now);
    calls[given.length] ??= plain.prepare("SELECT " + name + "(" + given.map(() => "?") + ")").pluck();
    return calls[given.length].get(given.map((value, at) => (at >= first && /^now(\0|$)/i.test(value) ? now : value)));
  });
}

// As in Python, 1 equals 1.0 and not '1'.
const keyOf = (value) =>
  typeof value === "string" || Buffer.isBuffer(value)
    ? JSON.stringify(value)
    : String(Number.isInteger(value) ? BigInt(value) : value);

const outcomeOf = (sql) => {
  try {
    const statement = database.prepare(sql);
    if (!statement.readonly) return { state: "failed" };
    const rows = new Set();
    for (const row of statement.raw().iterate()) rows.add(row.map(keyOf).join());
    const hash = createHash("sha256");
    for (const row of [...rows].sort()) hash.update(row + "\n");
    return { state: "ran", rows: rows.size, digest: hash.digest("hex") };
  } catch (error) {
    const quoted = /^no such column: "(.{0,10000})" - should this be a string/s.exec(error.message)?.[1];
    return { state: "failed", quoted };
  }
};

const running = new Int32Array(new SharedArrayBuffer(4));
let queries = 0;
const serve = (line) => {
  const request = JSON.parse(line);
  [now, draws] = [request.now, 0];
  Atomics.store(running, 0, ++queries);
  Atomics.notify(running, 0);
  const outcome = outcomeOf(request.sql);
  if (Atomics.compareExchange(running, 0, queries, 0) === queries) answer(outcome);
  Atomics.notify(running, 0);
};
new Worker(${JSON.stringify(WATCHDOG)}, { eval: true, execArgv: [], workerData: { running, limits } }).on("online", () => {
  require("node:readline").createInterface({ input: process.stdin }).on("line", serve).on("close", () => process.exit());
  answer({ state: "blank" });
});`;
