// Tells whether another command that uses the store is still alive. Each command holds a file lock, which the system
// releases however the process ends. Other hosts may not see that lock, so in a shared store each command also rewrites
// a heartbeat file every few seconds. These functions throw.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { freshStats } from "./durable-file.ts";
import { isBusy } from "./errors.ts";
import type { Folder } from "./folder.ts";

/** The names of the lock file and the heartbeat file in a writer's folder. */
export const [LOCK, HEARTBEAT] = ["lock", "card"];
const HEARTBEAT_MILLIS = 5000;

/** Node has no file locks, so this holds an SQLite write transaction open on an empty database. */
const lock = (path: string, options: Database.Options): Database.Database => {
  const database = new Database(path, options);
  try {
    return database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
  } catch (cause) {
    database.close();
    throw cause;
  }
};

/** Gives undefined if this host can't tell. */
const isLocked = (path: string): boolean | undefined => {
  try {
    if (!existsSync(path)) return undefined;
    lock(path, { timeout: 0, fileMustExist: true }).close();
    return false;
  } catch (cause) {
    return isBusy(cause) || undefined;
  }
};

interface Liveness {
  /** A writer on another host counts as dead after `silence` milliseconds without a heartbeat. */
  readonly isAlive: (writer: string, silence: number) => boolean;
  readonly stop: () => void;
}

/** Creates this command's folder, takes its lock and starts its heartbeat. */
export const startLiveness = ({ writers, root, indexFolder, isShared }: Folder, id: string): Liveness => {
  const own = join(writers, id);
  const isIndexElsewhere = indexFolder !== root;
  const lockPath = isIndexElsewhere ? join(indexFolder, `${id}.${LOCK}`) : join(own, LOCK);
  // Remove the lock files that killed commands left beside the index.
  for (const name of isIndexElsewhere ? readdirSync(indexFolder) : [])
    if (name.endsWith(`.${LOCK}`) && !existsSync(join(writers, basename(name, `.${LOCK}`))))
      rmSync(join(indexFolder, name), { force: true });
  mkdirSync(own);
  const held = lock(lockPath, { timeout: 5000 });

  /**
   * Writes the heartbeat file and gives its time by the file server's clock, since hosts' clocks differ. It also
   * recreates this command's folder if another command took it for dead and removed it.
   */
  const beat = (): number => {
    const heartbeat = join(own, HEARTBEAT);
    mkdirSync(own, { recursive: true });
    writeFileSync(heartbeat, `${isIndexElsewhere ? lockPath : ""}\n`, { flag: existsSync(heartbeat) ? "r+" : "w" });
    return Number(freshStats(heartbeat).mtimeMs);
  };
  if (isShared) beat();
  const timer = setInterval(() => {
    try {
      if (isShared) beat();
    } catch {
      // The command's own writes will report a disk that fails.
    }
  }, HEARTBEAT_MILLIS).unref();

  /** The last heartbeat of each other writer, and when this command first saw it by a clock that never steps back. */
  const lastSeen = new Map<string, { readonly beatAt: number; readonly since: number }>();

  /** If the wall clock steps back, a dead writer's last heartbeat lies in the future. The time spent watching it counts then. */
  const silenceOf = (heartbeat: string): number => {
    const beatAt = Number(freshStats(heartbeat).mtimeMs);
    const before = lastSeen.get(heartbeat);
    const seen = before?.beatAt === beatAt ? before : { beatAt, since: performance.now() };
    lastSeen.set(heartbeat, seen);
    return Math.max(beat() - beatAt, performance.now() - seen.since);
  };

  const isAlive = (writer: string, silence: number): boolean => {
    const [heartbeat, lockInStore] = [join(writers, writer, HEARTBEAT), join(writers, writer, LOCK)];
    if (!existsSync(heartbeat)) return isLocked(lockInStore) === true;
    try {
      const named = readFileSync(heartbeat, "utf8").trim();
      // A lock inside the store looks free from a host whose mount has no locks. So a host whose index is elsewhere
      // doesn't trust a free one, and checks the heartbeat.
      const locked = named === "" ? isLocked(lockInStore) || (isIndexElsewhere ? undefined : false) : isLocked(named);
      return locked ?? silenceOf(heartbeat) < silence;
    } catch {
      return existsSync(heartbeat);
    }
  };

  const stop = (): void => {
    clearInterval(timer);
    held.close();
    rmSync(own, { recursive: true, force: true });
    rmSync(lockPath, { force: true });
  };
  return { isAlive, stop };
};
