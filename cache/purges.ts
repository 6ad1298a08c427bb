// A record of each purge, which holds no benchmark text. It tells other hosts' indexes that segments were purged rather
// than lost, and it tells a pull which replies not to bring back.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { decodeVersioned } from "../base/versioned.ts";
import { writeDurably } from "./durable-file.ts";
import { indexError, type StoreError, storeError } from "./errors.ts";
import { type Folder, StoreFolder } from "./folder.ts";
import { forgetSegment } from "./ledger-index.ts";
import { Index, type SqlIndex } from "./sqlite-index.ts";

const PURGE_FORMAT = 1;

const Purge = Schema.Struct({
  format: Schema.Literal(PURGE_FORMAT),
  benchmark: Schema.String,
  segments: Schema.Array(Schema.String),
});
type Purge = typeof Purge.Type;

/** Throws. The caller must remove the purged rows from its own index. */
export const recordPurge = ({ purges }: Folder, index: SqlIndex, purge: Omit<Purge, "format">): void => {
  // The name starts with the time, which `lastPurgeOf` reads.
  const name = `${Date.now()}-${randomUUID()}.json`;
  writeDurably(join(purges, name), `${JSON.stringify({ format: PURGE_FORMAT, ...purge })}\n`);
  index.run("INSERT INTO purges VALUES (?)", name);
  index.run("DELETE FROM pushes");
};

const purgeReadError = storeError("read the store's purges");

const namesIn = ({ purges }: Folder): Effect.Effect<string[], StoreError> =>
  attempt(() => readdirSync(purges).filter((name) => name.endsWith(".json")), purgeReadError);

const readPurge = ({ purges }: Folder, name: string): Effect.Effect<Purge, InputError | StoreError> => {
  const file = join(purges, name);
  const damaged = (problem: string): InputError => inputError({ file }, problem, "Delete it, and purge again.");
  return Effect.flatMap(
    attempt(() => readFileSync(file, "utf8"), purgeReadError),
    (text) => decodeVersioned(text, { file, format: PURGE_FORMAT, schema: Purge, damaged }),
  );
};

/** When the benchmark was last purged from this store, or 0 if it never was. */
export const lastPurgeOf = (benchmark: string): Effect.Effect<number, InputError | StoreError, StoreFolder> =>
  Effect.gen(function* () {
    const folder = yield* StoreFolder;
    const own = yield* Effect.filter(yield* namesIn(folder), (name) =>
      Effect.map(readPurge(folder, name), (purge) => purge.benchmark === benchmark),
    );
    return Math.max(0, ...own.map((name) => Number.parseInt(name, 10) || 0));
  });

/**
 * Applies to this index the purges that were made through another index. It can't tell which cached outputs belong to
 * the purged benchmark, so it forgets them all.
 */
export const applyOtherPurges: Effect.Effect<void, InputError | StoreError, StoreFolder | Index> = Effect.gen(
  function* () {
    const [folder, index] = yield* Effect.all([StoreFolder, Index]);
    if (!folder.isShared) return;
    for (const name of yield* namesIn(folder)) {
      if (yield* attempt(() => index.one("SELECT 1 FROM purges WHERE name = ?", name), indexError)) continue;
      const { segments } = yield* readPurge(folder, name);
      yield* attempt(() => {
        index.transaction(() => {
          for (const segment of segments) forgetSegment(index, segment);
          for (const table of ["actions", "trails", "files", "pushes", "failures"]) index.run(`DELETE FROM ${table}`);
        });
        index.scrub();
        index.run("INSERT OR IGNORE INTO purges VALUES (?)", name);
      }, indexError);
    }
  },
);
