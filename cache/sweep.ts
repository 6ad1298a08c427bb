// Deletes blobs and segments for `gc` and `purge`. These functions throw, and must run inside `Writer.whenAlone`.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { forgetArrival } from "./arrivals.ts";
import type { Folder } from "./folder.ts";
import { blobsOf, type StoredBlob, type StoredSegment } from "./inventory.ts";
import { forgetSegment } from "./ledger-index.ts";
import type { SqlIndex } from "./sqlite-index.ts";

/**
 * Finds digests by pattern rather than by parsing, so that a damaged manifest, or one of a newer format, still keeps
 * the blobs that it cites.
 */
export const digestsIn = (path: string): string[] => readFileSync(path, "utf8").match(/sha256:[0-9a-f]{64}/g) ?? [];

/**
 * Removes every blob that is not in `keep`, and its rows in the index. It also removes unfinished downloads and saved
 * command output. Gives the blobs that it removed.
 */
export const sweepBlobs = (folder: Folder, index: SqlIndex, keep: ReadonlySet<string>): StoredBlob[] => {
  const unwanted = blobsOf(folder).filter(({ digest }) => !keep.has(digest));
  for (const { path } of unwanted) rmSync(path);
  for (const name of readdirSync(folder.partials))
    rmSync(join(folder.partials, name), { recursive: true, force: true });
  // The first release saves commands' output in this folder, and that output may hold the values of grouping columns.
  rmSync(join(folder.root, "shortcuts"), { recursive: true, force: true });
  // The logs and outcomes of Slurm jobs may hold such values too. Their other files track the spending limit, so those
  // stay.
  const submissions = join(folder.root, "slurm");
  for (const name of existsSync(submissions) ? readdirSync(submissions, { recursive: true, encoding: "utf8" }) : [])
    if (/(\.log|outcome\.json)$/.test(name)) rmSync(join(submissions, name));
  for (const table of ["actions", "files"])
    index.run(`DELETE FROM ${table} WHERE digest NOT IN (SELECT value FROM json_each(?))`, JSON.stringify([...keep]));
  return unwanted;
};

/** Deletes a segment, and gives the number of entries that it held. */
export const dropSegment = (folder: Folder, index: SqlIndex, { name, path }: StoredSegment): number => {
  rmSync(path);
  forgetArrival(folder, name);
  return forgetSegment(index, name);
};
