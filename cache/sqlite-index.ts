// The store's SQLite index. Everything in it can be rebuilt, so damage to it costs time but no model call.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import Database from "better-sqlite3";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Schedule from "effect/Schedule";
import { attempt } from "../base/attempt.ts";
import { indexError, isBusy, type StoreError, storeError } from "./errors.ts";
import { type Folder, StoreFolder } from "./folder.ts";
import { type GroupCommit, groupCommit } from "./group-commit.ts";
import { INDEX_FILE } from "./index-location.ts";
import { Writer } from "./writer.ts";

const TABLES = `
  CREATE TABLE IF NOT EXISTS actions (key TEXT PRIMARY KEY, digest TEXT, bytes INTEGER, facts TEXT);
  CREATE TABLE IF NOT EXISTS trails (name TEXT PRIMARY KEY, trail TEXT);
  CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, signature TEXT, digest TEXT, bytes INTEGER);
  CREATE TABLE IF NOT EXISTS segments (name TEXT PRIMARY KEY, indexed INTEGER);
  CREATE TABLE IF NOT EXISTS segment_checks (name TEXT PRIMARY KEY, indexed INTEGER, checksum INTEGER, signature TEXT);
  CREATE TABLE IF NOT EXISTS replies (
    key TEXT, segment TEXT, start INTEGER, length INTEGER, arrived INTEGER, at INTEGER, UNIQUE (key, segment, start));
  CREATE TABLE IF NOT EXISTS claims (key TEXT PRIMARY KEY, writer TEXT);
  CREATE TABLE IF NOT EXISTS failures (key TEXT PRIMARY KEY, summary TEXT);
  CREATE TABLE IF NOT EXISTS purges (name TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS pushes (note TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS upsets (key TEXT, segment TEXT, UNIQUE (key, segment));`;

/**
 * Adds a row to `upsets` whenever a newly indexed reply wins over one that was already indexed. That happens when
 * another host recorded its reply first, and this host saw it late, or when a lost segment is restored. Any cached
 * output may have used the other reply, so each conflict empties the action cache.
 */
const RECORD_CONFLICTS = `
  CREATE TEMP TRIGGER upset AFTER INSERT ON replies
  WHEN (SELECT COUNT(*) > 1 AND NOT MAX((arrived, at, segment, start) < (NEW.arrived, NEW.at, NEW.segment, NEW.start))
        FROM replies WHERE key = NEW.key)
  BEGIN INSERT OR IGNORE INTO upsets VALUES (NEW.key, NEW.segment); END;
  CREATE TEMP TRIGGER outdate AFTER INSERT ON upsets BEGIN DELETE FROM actions; END`;

const indexPath = ({ indexFolder }: Folder): string => join(indexFolder, INDEX_FILE);

type Values = readonly (string | number)[];

/** Adds one row to a checksum of rows, in which their order doesn't matter. SQL has it as `sum_of_checksums`. */
export const addRowChecksum = (sum: number, ...row: readonly unknown[]): number => (sum + crc32(row.join(" "))) >>> 0;

/** The methods throw, so call them as `attempt(action, indexError)`. */
export interface SqlIndex {
  readonly one: <Row>(sql: string, ...values: Values) => Row | undefined;
  readonly all: <Row>(sql: string, ...values: Values) => Row[];
  /** Gives the number of rows changed. */
  readonly run: (sql: string, ...values: Values) => number;
  readonly transaction: <A>(action: () => A) => A;
  /** Batches the writes that every model call makes. */
  readonly grouped: GroupCommit;
  /** Runs the action under the store's lock, which no other command on any host can hold at the same time. */
  readonly exclusively: <A>(action: () => A) => A;
  /** Throws SQLITE_CORRUPT if the index is damaged. */
  readonly checkIntegrity: () => void;
  /** Rewrites the file and empties its write-ahead log, so that no deleted text stays in either. */
  readonly scrub: () => void;
}

export class Index extends Context.Tag("Index")<Index, SqlIndex>() {}

const sqlOver = (database: Database.Database, exclusively: SqlIndex["exclusively"]): SqlIndex => {
  const statements = new Map<string, Database.Statement>();
  const prepared = (sql: string): Database.Statement => {
    const statement = statements.get(sql) ?? database.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
  const wrapped = database.transaction((action: () => unknown) => action());
  const transaction = <A>(action: () => A): A => (database.inTransaction ? action() : (wrapped.immediate(action) as A));
  return {
    one: <Row>(sql: string, ...values: Values): Row | undefined => prepared(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: Values): Row[] => prepared(sql).all(...values) as Row[],
    run: (sql: string, ...values: Values): number => prepared(sql).run(...values).changes,
    transaction,
    grouped: groupCommit(transaction),
    exclusively,
    checkIntegrity: (): void => {
      if (database.pragma("integrity_check", { simple: true }) !== "ok")
        throw new Database.SqliteError("the index is malformed", "SQLITE_CORRUPT");
    },
    scrub: (): void => {
      database.exec("VACUUM").pragma("wal_checkpoint(TRUNCATE)");
    },
  };
};

export const IndexLive: Layer.Layer<Index, StoreError, StoreFolder | Writer> = Layer.scoped(
  Index,
  Effect.gen(function* () {
    const [folder, writer] = yield* Effect.all([StoreFolder, Writer]);
    const database = yield* Effect.acquireRelease(
      attempt(() => new Database(indexPath(folder), { timeout: 60_000 }), indexError),
      (open) => Effect.sync(() => open.close()),
    );
    yield* attempt(
      () =>
        database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; ${TABLES}`),
      indexError,
    ).pipe(
      // SQLite ignores its busy timeout when two processes switch a new file to WAL at once.
      Effect.retry({ while: ({ cause }) => isBusy(cause), schedule: Schedule.spaced("20 millis"), times: 250 }),
    );
    yield* attempt(() => database.exec(RECORD_CONFLICTS), indexError);
    database.aggregate("sum_of_checksums", { start: 0, step: addRowChecksum, varargs: true });
    const sql = sqlOver(database, writer.exclusively);
    yield* Effect.addFinalizer(() => Effect.sync(sql.grouped.commit));
    return sql;
  }),
);

export const discardIndex: Effect.Effect<void, StoreError, StoreFolder> = Effect.flatMap(StoreFolder, (folder) =>
  attempt(() => {
    for (const suffix of ["-wal", "-shm", ""]) rmSync(indexPath(folder) + suffix, { force: true });
  }, storeError("replace the store's index")),
);
