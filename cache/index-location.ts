// Chooses the folder for a store's SQLite index. The index is never put on a network file system, because SQLite's
// write-ahead log needs shared memory, which separate hosts don't have.
import { existsSync, lstatSync, mkdirSync, realpathSync, statfsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { digestOfJson, hexOf } from "./digest.ts";
import { type StoreError, storeError } from "./errors.ts";

export const INDEX_FILE = "index.sqlite";

/** The folder that TITER_INDEX_DIR names, if it is set. */
export class IndexHome extends Context.Reference<IndexHome>()("IndexHome", {
  defaultValue: (): string | undefined => undefined,
}) {}

/** The numbers by which Linux's statfs identifies network file systems. */
const NETWORK_TYPES = {
  afs: 0x5346414f,
  beegfs: 0x19830326,
  ceph: 0x00c36400,
  cifs: 0xff534d42,
  fuse: 0x65735546,
  gfs2: 0x01161970,
  gpfs: 0x47504653,
  kafs: 0x6b414653,
  lustre: 0x0bd00bd0,
  nfs: 0x6969,
  ocfs2: 0x7461636f,
  orangefs: 0x20030528,
  panfs: 0xaad7aaea,
  smb: 0x517b,
  smb2: 0xfe534d42,
  weka: 0x18031977,
};

const isOnNetwork = (path: string): boolean => {
  if (!existsSync(path) && dirname(path) !== path) return isOnNetwork(dirname(path));
  if (process.platform === "win32") return realpathSync.native(path).startsWith("\\\\");
  const type = statfsSync(path).type >>> 0;
  // FUSE usually means a network mount, but a rootless container's own disk is FUSE too.
  if (type === NETWORK_TYPES.fuse && statSync(path).dev === statSync("/").dev) return false;
  return Object.values(NETWORK_TYPES).includes(type);
};

const isPrivate = (folder: string): boolean => {
  const stats = lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0));
};

const FIX = "Set TITER_INDEX_DIR to a folder on a local disk.";

/**
 * Gives the store's own folder if that is on a local disk and TITER_INDEX_DIR is not set. Otherwise it makes a private
 * folder for this user and this store. Its name covers the store's path too, because a copy of a store has the same id.
 */
export const indexFolderFor = (root: string, id: string): Effect.Effect<string, InputError | StoreError> =>
  Effect.gen(function* () {
    const toError = storeError("make a folder for the store's index");
    const asked = yield* IndexHome;
    if (asked === undefined && !(yield* attempt(() => isOnNetwork(root), toError))) return root;
    const homes = asked === undefined ? [tmpdir(), "/tmp", "/dev/shm"].filter(existsSync) : [asked];
    const home = yield* attempt(() => homes.find((each) => !isOnNetwork(each)), toError);
    if (home === undefined)
      return yield* inputError({ file: asked ?? root }, "the index can't be kept on a network file system.", FIX);
    const folder = yield* attempt(() => {
      const name = hexOf(digestOfJson([id, realpathSync(root), process.getuid?.() ?? 0])).slice(0, 24);
      const path = join(home, `titer-index-${name}`);
      mkdirSync(home, { recursive: true });
      mkdirSync(path, { recursive: true, mode: 0o700 });
      return path;
    }, toError);
    if (yield* attempt(() => isPrivate(folder), toError)) return folder;
    return yield* inputError(
      { file: folder },
      "others can open this folder, which is for the index.",
      `Remove it. Or: ${FIX}`,
    );
  });
