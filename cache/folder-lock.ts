// A lock that needs only an atomic rename, because many clusters mount their file systems without file locks. The lock
// is a folder with one entry, which is named after the holder. Releasing a dead holder's lock therefore can't release
// the lock of whoever took it next. Lock libraries instead expire a lock by its age, which allows that race. These
// functions throw.
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../base/errors.ts";

/** Gives undefined if the action throws an error with one of these codes. */
const ignoringCodes = <A>(codes: readonly string[], action: () => A): A | undefined => {
  try {
    return action();
  } catch (cause) {
    if (codes.includes(codeOf(cause) ?? "")) return undefined;
    throw cause;
  }
};

const GONE = ["ENOENT", "ESTALE"];
const TAKEN = ["ENOTEMPTY", "EEXIST", ...(process.platform === "win32" ? ["EPERM"] : [])];

export const holderOf = (lock: string): string | undefined => ignoringCodes(GONE, () => readdirSync(lock))?.[0];

export const unlock = (lock: string, holder: string | undefined): void => {
  if (holder !== undefined) ignoringCodes(GONE, () => rmdirSync(join(lock, holder)));
  ignoringCodes([...GONE, ...TAKEN], () => rmdirSync(lock));
};

/**
 * Tries to take the lock, and gives whoever holds it afterwards. `scratch` is an unused path on the same file system.
 */
export const tryLock = (lock: string, holder: string, scratch: string): string => {
  for (;;) {
    mkdirSync(join(scratch, holder), { recursive: true });
    const won = ignoringCodes([...TAKEN, "ENOENT"], () => {
      renameSync(scratch, lock);
      return holder;
    });
    if (won !== undefined) return won;
    // The rename may have worked after all: NFS repeats a rename whose response was lost, and the repeat fails.
    const found = holderOf(lock);
    if (found !== undefined) {
      rmSync(scratch, { recursive: true, force: true });
      return found;
    }
    unlock(lock, undefined);
    mkdirSync(dirname(lock), { recursive: true });
  }
};
