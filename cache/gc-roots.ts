// The roots of garbage collection: the manifests and added files whose blobs gc must keep. Several projects may share a
// store, so the store has its own copy of every manifest that was made with it.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { Blob } from "./blobs.ts";
import { digestOf, hexOf } from "./digest.ts";
import { writeDurably } from "./durable-file.ts";
import { type StoreError, storeWriteError } from "./errors.ts";
import { assertWritable, type Folder, StoreFolder } from "./folder.ts";

export const manifestName = (id: string): string => `${hexOf(id)}.json`;

/** The paths of the files in a folder that are named as manifests are. */
export const manifestPathsIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => /^[0-9a-f]{64}\.json$/.test(name))
    .sort()
    .map((name) => join(folder, name));

const purgedMark = (manifests: string, id: string): string => join(manifests, `${hexOf(id)}.purged`);

const inStore = (action: (folder: Folder) => void): Effect.Effect<void, StoreError, StoreFolder> =>
  Effect.flatMap(StoreFolder, (folder) =>
    attempt(() => {
      assertWritable(folder);
      action(folder);
    }, storeWriteError),
  );

export const keepManifest = (bytes: Uint8Array): Effect.Effect<void, StoreError, StoreFolder> =>
  inStore(({ manifests }) => {
    const id = digestOf(bytes);
    const [path, mark] = [join(manifests, manifestName(id)), purgedMark(manifests, id)];
    if (!existsSync(path) || !readFileSync(path).equals(bytes)) writeDurably(path, bytes);
    if (existsSync(mark)) rmSync(mark, { force: true });
  });

/**
 * Marks a result as purged. If it shares text with another benchmark, purging that one can then delete the text.
 * Running or importing the result again removes the mark.
 */
export const markPurged = ({ manifests }: Folder, id: string): void => writeFileSync(purgedMark(manifests, id), "");

export const isPurged = ({ manifests }: Folder, id: string): boolean => existsSync(purgedMark(manifests, id));

/** Marks a blob that `titer store add` copied in, so that gc keeps it. */
export const keepAdded = ({ digest }: Blob): Effect.Effect<void, StoreError, StoreFolder> =>
  inStore(({ added }) => writeFileSync(join(added, hexOf(digest)), ""));

export const addedDigests = ({ added }: Folder): string[] => readdirSync(added).map((hex) => `sha256:${hex}`);

export const forgetAdded = ({ added }: Folder, digest: string): void =>
  rmSync(join(added, hexOf(digest)), { force: true });
