// A remote store in a plain folder, such as a mounted share.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import { codeOf, type InputError, inputError } from "../../base/input-error.ts";
import { pathFrom, type UserFile } from "../../base/user-file.ts";
import { syncFolder, writeDurably } from "../../cache/durable-file.ts";
import type { Listed, Objects } from "./objects.ts";

const unlessAbsent = <A>(read: () => A): A | undefined => {
  try {
    return read();
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    throw cause;
  }
};

export const folderObjects = ({ path: root, shown }: UserFile): Objects => {
  const attempt = <A>(doing: string, action: () => A): Effect.Effect<A, InputError> =>
    Effect.try({
      try: (): A => {
        // The folder is never made: a share that isn't mounted must not pass for an empty store.
        statSync(join(root, "/"));
        return action();
      },
      catch: (cause) =>
        codeOf(cause) === "ENOENT"
          ? inputError({ file: shown }, "the remote store's folder is not there.", "Mount it, or make it if it is new.")
          : inputError(
              { file: shown },
              `the remote store could not be ${doing} (${codeOf(cause) ?? "unknown error"}).`,
              "Check the folder's permissions and space.",
            ),
    });

  const list = (folder: string): Listed[] =>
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

  return {
    list: (folder) => attempt("read", () => list(join(root, folder))),
    get: (name) => attempt("read", () => unlessAbsent(() => readFileSync(join(root, name), "utf8"))),
    put: (name, content) => attempt("written", () => put(join(root, name), content)),
    remove: (name) => attempt("written", () => rmSync(join(root, name), { force: true })),
  };
};
