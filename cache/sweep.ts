// The only code that deletes from a store. It throws, and must run inside `Writer.whenAlone`.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Folder } from "./folder.ts";
import { blobsOf, type StoredBlob, type StoredSegment } from "./inventory.ts";
import type { Sql } from "./sqlite-index.ts";

/** Found by pattern, so that a manifest of a newer format, or a damaged one, still keeps what it cites. */
export const digestsIn = (path: string): string[] => readFileSync(path, "utf8").match(/sha256:[0-9a-f]{64}/g) ?? [];

/** Removes every other blob, what the index says of it, unfinished downloads, and commands' kept output. Gives the blobs removed. */
export const sweepBlobs = (folder: Folder, index: Sql, keep: ReadonlySet<string>): StoredBlob[] => {
  const unwanted = blobsOf(folder).filter(({ digest }) => !keep.has(digest));
  for (const { path } of unwanted) rmSync(path);
  for (const name of readdirSync(folder.partials))
    rmSync(join(folder.partials, name), { recursive: true, force: true });
  // The first release saves commands' output in this folder, and that output may hold the values of grouping columns.
  rmSync(join(folder.root, "shortcuts"), { recursive: true, force: true });
  // So may the logs and outcome of Slurm's jobs. Their other files carry the spending cap, and stay.
  const submissions = join(folder.root, "slurm");
  for (const name of existsSync(submissions) ? readdirSync(submissions, { recursive: true, encoding: "utf8" }) : [])
    if (/(\.log|outcome\.json)$/.test(name)) rmSync(join(submissions, name));
  for (const table of ["actions", "files"])
    index.run(`DELETE FROM ${table} WHERE digest NOT IN (SELECT value FROM json_each(?))`, JSON.stringify([...keep]));
  return unwanted;
};

/** Gives the number of replies that it held. */
export const dropSegment = (folder: Folder, index: Sql, { name, path }: StoredSegment): number => {
  rmSync(path);
  rmSync(join(folder.arrivals, name), { force: true });
  index.run("DELETE FROM segments WHERE name = ?", name);
  return index.run("DELETE FROM replies WHERE segment = ?", name);
};
