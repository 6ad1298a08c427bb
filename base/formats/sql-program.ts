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
// Newer releases of Node end a line at U+2028 and U+2029, so those are sent as JSON escapes.
const escaped = (character) => "\\u" + character.charCodeAt(0).toString(16);
const answer = (outcome) => writeSync(1, JSON.stringify(outcome).replace(/[\u2028\u2029]/g, escaped) + "\n");

const openCopy = () => {
  const file = readFileSync(path);
  // A script is the user's own, and builds the database.
  const bytes = /\.sql$/i.test(path) ? new Database(":memory:").exec(file.toString()).serialize() : file;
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

// An integer keeps all its digits.
const cellOf = (value) =>
  typeof value === "bigint" ? String(value) : JSON.stringify(Buffer.isBuffer(value) ? value.toString("hex") : value);

const MAX_CHARACTERS = 50000;
const firstRows = (statement, shown) => {
  const rows = [];
  let [characters, isCut] = [0, false];
  for (const row of statement.raw().iterate()) {
    const text = "[" + row.map(cellOf).join() + "]";
    isCut = rows.length === shown || (characters += text.length) > MAX_CHARACTERS;
    if (isCut) break;
    rows.push(text);
  }
  const columns = JSON.stringify(statement.columns().map(({ name }) => name));
  const table = '{"columns":' + columns + ',"rows":[' + rows.join() + "]" + (isCut ? ',"truncated":true}' : "}");
  return { state: "ran", rows: rows.length, digest: createHash("sha256").update(table).digest("hex"), table };
};

const outcomeOf = (sql, shown) => {
  try {
    const statement = database.prepare(sql);
    if (!statement.readonly) return { state: "failed" };
    if (shown) return firstRows(statement, shown);
    const rows = new Set();
    for (const row of statement.raw().iterate()) rows.add(row.map(keyOf).join());
    const hash = createHash("sha256");
    for (const row of [...rows].sort()) hash.update(row + "\n");
    return { state: "ran", rows: rows.size, digest: hash.digest("hex") };
  } catch (error) {
    const quoted = /^no such column: "(.{0,10000})" - should this be a string/s.exec(error.message)?.[1];
    return { state: "failed", quoted, error: shown && error.message.slice(0, 1000) };
  }
};

const running = new Int32Array(new SharedArrayBuffer(4));
let queries = 0;
const serve = (line) => {
  const request = JSON.parse(line);
  [now, draws] = [request.now, 0];
  Atomics.store(running, 0, ++queries);
  Atomics.notify(running, 0);
  const outcome = outcomeOf(request.sql, request.shown);
  if (Atomics.compareExchange(running, 0, queries, 0) === queries) answer(outcome);
  Atomics.notify(running, 0);
};
new Worker(${JSON.stringify(WATCHDOG)}, { eval: true, execArgv: [], workerData: { running, limits } }).on("online", () => {
  require("node:readline").createInterface({ input: process.stdin }).on("line", serve).on("close", () => process.exit());
  answer({ state: "blank" });
});`;
