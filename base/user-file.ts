// A path in the user's project, with the form in which messages show it.

import { statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { type InputError, inputError, messageOf } from "./input-error.ts";

export const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

export interface UserFile {
  readonly path: string;
  readonly shown: string;
}

/** The way from a folder to a path, with forward slashes on any system. */
export const pathFrom = (folder: string, path: string): string => relative(folder, path).split(sep).join("/");

export const isOutside = (way: string): boolean => way === ".." || way.startsWith("../") || isAbsolute(way);

export const userFile = (path: string, cwd: string): UserFile => {
  const way = pathFrom(cwd, path);
  return { path, shown: way.length < path.length ? way || "." : path };
};

export const within = (folder: UserFile, name: string): UserFile => ({
  path: join(folder.path, name),
  shown: join(folder.shown, name),
});

/** What a system leaves in a folder that someone has opened or zipped. */
export const isLitter = (path: string): boolean => /(^|\/)(__MACOSX(\/|$)|\.DS_Store$|Thumbs\.db$)/.test(path);

export const unwritable = ({ shown }: UserFile, cause: unknown): InputError =>
  inputError(
    { file: shown },
    `it can't be written (${messageOf(cause)}).`,
    "Check the folder's permissions and the disk's space.",
  );

export const unreadable = ({ shown }: UserFile, cause: unknown): InputError =>
  inputError({ file: shown }, `it can't be read (${messageOf(cause)}).`, "Check its path and permissions.");
