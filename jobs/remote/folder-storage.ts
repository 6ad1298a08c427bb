// Keeps a remote store's objects in a plain folder, such as a mounted share.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { codeOf, type InputError, inputError } from "../../base/errors.ts";
import { pathFrom, type UserFile } from "../../base/user-file.ts";
import { syncFolder, writeDurably } from "../../cache/durable-file.ts";
import type { ListedObject, ObjectStorage } from "./storage.ts";

const unlessAbsent = <A>(read: () => A): A | undefined => {
  try {
    return read();
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    throw cause;
  }
};

export const folderStorage = ({ path: root, shown }: UserFile): ObjectStorage => {
  const folderError =
    (verb: "read" | "written") =>
    (cause: unknown): InputError =>
      codeOf(cause) === "ENOENT"
        ? inputError({ file: shown }, "the remote store's folder is not there.", "Mount it, or make it if it is new.")
        : inputError(
            { file: shown },
            `the remote store could not be ${verb} (${codeOf(cause) ?? "unknown error"}).`,
            "Check the folder's permissions and space.",
          );
  const [readError, writeError] = [folderError("read"), folderError("written")];

  /** Throws if the root folder is missing. Titer never creates it, or an unmounted share would look like an empty store. */
  const pathOf = (name: string): string => {
    statSync(join(root, "/"));
    return join(root, name);
  };

  const list = (folder: string): ListedObject[] =>
    (unlessAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return list(path);
      const stats = entry.isFile() ? unlessAbsent(() => statSync(path)) : undefined;
      return stats ? [{ name: pathFrom(root, path), bytes: stats.size, at: stats.mtimeMs }] : [];
    });

  const put = (path: string, content: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    writeDurably(path, content);
    syncFolder(dirname(path));
  };

  const get = (path: string): string | undefined => unlessAbsent(() => readFileSync(path, "utf8"));

  return {
    list: (folder) => attempt(() => list(pathOf(folder)), readError),
    get: (name) => attempt(() => get(pathOf(name)), readError),
    put: (name, content) => attempt(() => put(pathOf(name), content), writeError),
    remove: (name) => attempt(() => rmSync(pathOf(name), { force: true }), writeError),
  };
};
