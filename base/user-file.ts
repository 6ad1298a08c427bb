// Paths to the user's files, the short form in which messages show them, and the errors for reading and writing them.

import { statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { type InputError, inputError, messageOf } from "./errors.ts";

export const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

export interface UserFile {
  readonly path: string;
  /** The path as messages show it: relative to the working folder, if that is shorter. */
  readonly shown: string;
}

/** The relative path from a folder to `path`, with forward slashes on every system. */
export const pathFrom = (folder: string, path: string): string => relative(folder, path).split(sep).join("/");

/** Whether a result of `pathFrom` leads out of the folder. */
export const isOutside = (relativePath: string): boolean =>
  relativePath === ".." || relativePath.startsWith("../") || isAbsolute(relativePath);

export const userFile = (path: string, cwd: string): UserFile => {
  const relativePath = pathFrom(cwd, path);
  return { path, shown: relativePath.length < path.length ? relativePath || "." : path };
};

export const within = (folder: UserFile, name: string): UserFile => ({
  path: join(folder.path, name),
  shown: join(folder.shown, name),
});

/** Whether a path is one that macOS or Windows adds to a folder when someone opens or zips it. */
export const isSystemFile = (path: string): boolean => /(^|\/)(__MACOSX(\/|$)|\.DS_Store$|Thumbs\.db$)/.test(path);

export const unwritable = ({ shown }: UserFile, cause: unknown): InputError =>
  inputError(
    { file: shown },
    `it can't be written (${messageOf(cause)}).`,
    "Check the folder's permissions and the disk's space.",
  );

/** Node's message repeats the full path. It is given as `shown`, so that a name which is withheld there stays withheld. */
export const unreadable = ({ path, shown }: UserFile, cause: unknown): InputError =>
  inputError(
    { file: shown },
    `it can't be read (${messageOf(cause).split(path).join(shown)}).`,
    "Check its path and permissions.",
  );
