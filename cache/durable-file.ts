// Writes a file so that a crash leaves either all of it or none: write to a temporary name, sync, then rename. It is
// written by hand because a shared store also needs a write that never replaces a file. These functions throw.
import { randomUUID } from "node:crypto";
import {
  type BigIntStats,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  linkSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { codeOf } from "../base/errors.ts";

/**
 * Puts `temporary` at `path` unless a file is already there, and says whether it did. An existing file is left alone,
 * since another process may be reading it. The caller removes `temporary`.
 */
export const linkIfAbsent = (temporary: string, path: string): boolean => {
  try {
    linkSync(temporary, path);
    return true;
  } catch (cause) {
    if (codeOf(cause) === "EEXIST" || existsSync(path)) return false;
    // Some file systems have no hard links.
    renameSync(temporary, path);
    return true;
  }
};

export const writeDurably = (
  path: string,
  content: string | Uint8Array,
  name: (temporary: string, path: string) => unknown = renameSync,
): void => {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(temporary, content, { flush: true });
    name(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
};

/** Makes a new file's name survive a power cut. Windows can't sync a folder, and doesn't need to. */
export const syncFolder = (path: string): void => {
  if (process.platform === "win32") return;
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
};

/** NFS may answer a plain stat from a cache that is a minute old. Opening the file makes it ask the server. */
export const freshStats = (path: string): BigIntStats => {
  const file = openSync(path, "r");
  try {
    return fstatSync(file, { bigint: true });
  } finally {
    closeSync(file);
  }
};
