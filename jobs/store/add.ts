// `titer store add`: copies files into the store, where they can then be found by their digests.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { isFile, isOutside, pathFrom, unreadable, userFile } from "../../base/user-file.ts";
import { keepAdded } from "../../cache/gc-roots.ts";
import { Snapshots } from "../../cache/snapshots.ts";
import { withStore } from "../../cache/store.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";

export interface Added {
  readonly added: readonly { readonly file: string; readonly digest: string; readonly bytes: number }[];
}

/** A link to a folder is not followed, and the store is not copied into itself. */
const filesAt = (path: string, store: string): string[] => {
  if (!statSync(path).isDirectory()) return isFile(path) ? [path] : [];
  if (existsSync(store) && !isOutside(pathFrom(realpathSync(store), realpathSync(path)))) return [];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const inner = join(path, entry.name);
    return entry.isDirectory() ? filesAt(inner, store) : isFile(inner) ? [inner] : [];
  });
};

export const add = (project: Project, paths: readonly string[]): Job<Added> =>
  Effect.gen(function* () {
    const found = yield* Effect.forEach(paths, (typed) => {
      const file = userFile(resolve(project.cwd, typed), project.cwd);
      return attempt(
        () => filesAt(file.path, project.store),
        (cause) => unreadable(file, cause),
      );
    });
    const adding = Effect.forEach(found.flat(), (path) => {
      const file = userFile(path, project.cwd);
      return Effect.flatMap(Snapshots, ({ take }) => take(file)).pipe(
        Effect.tap(keepAdded),
        Effect.map(({ digest, bytes }) => ({ file: file.shown, digest, bytes })),
      );
    });
    return { added: yield* withStore(project.store, adding) };
  });
