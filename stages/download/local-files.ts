// Finds the files of a local folder that match a glob, and stores them as one pack (a tar file).

import { existsSync, realpathSync, statSync } from "node:fs";
import * as Effect from "effect/Effect";
import fastGlob from "fast-glob";
import { attempt } from "../../base/attempt.ts";
import { InputError, inputError, type Place } from "../../base/errors.ts";
import { fromData } from "../../base/marked-text.ts";
import { matchingGlob } from "../../base/time-limit.ts";
import { isOutside, isSystemFile, pathFrom, type UserFile, unreadable, within } from "../../base/user-file.ts";
import { quoted } from "../../base/wording.ts";
import type { Actions } from "../../cache/actions.ts";
import type { Blob, Blobs } from "../../cache/blobs.ts";
import { packOnce } from "../../cache/pack.ts";
import type { ReadError } from "../../cache/records.ts";
import { Snapshots } from "../../cache/snapshots.ts";

/**
 * Whether it is a dot-file, a file that an operating system leaves behind, or the lock file of an open Office document.
 */
export const isClutter = (name: string): boolean => isSystemFile(name) || /(^|\/)(\.(?!\.?\/)|~\$)/.test(name);

/** A link to a folder is not entered. A broken link is listed, so that it is an error and not a missing row. */
export const namesUnder = (folder: string, glob: string): string[] =>
  matchingGlob(glob, () => fastGlob.sync(glob, { cwd: folder, onlyFiles: false, followSymbolicLinks: false }))
    .map((name) => name.replace(/^(\.\/)+/, ""))
    .filter((name) => !isClutter(name) && (statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.isFile() ?? true));

/** A project's own files hold secrets or change with each run, so they are never data. */
const OWN_FILE =
  /(^|\/)(titer\.(yaml|lock)$|prod_env\/|node_modules\/|results\/[^/]+\/(log\.jsonl|(leaderboards\/)?[0-9a-f]{64}\.json)$)/;

export const namesToPack = (folder: string, glob: string, store: string): string[] => {
  const [root, kept] = [realpathSync(folder), existsSync(store) ? realpathSync(store) : store];
  return namesUnder(root, glob).filter((name) => !OWN_FILE.test(name) && isOutside(pathFrom(kept, `${root}/${name}`)));
};

export const packFolder = (
  folder: UserFile,
  glob: string,
  store: string,
  place: Place,
): Effect.Effect<Blob, InputError | ReadError, Actions | Blobs | Snapshots> =>
  Effect.gen(function* () {
    const { take } = yield* Snapshots;
    const names = yield* attempt(
      () => namesToPack(folder.path, glob, store),
      (cause) =>
        cause instanceof InputError ? inputError(place, cause.problem, cause.fix) : unreadable(folder, cause),
    );
    if (names.length === 0) {
      const fix = "Check the path and the pattern. Files whose names start with a dot are left out.";
      return yield* inputError(place, `no file in ${folder.shown} matches ${quoted(glob)}.`, fix);
    }
    return yield* packOnce(
      yield* Effect.forEach(
        names,
        (name) =>
          Effect.map(take({ ...within(folder, name), shown: within(folder, fromData(name)).shown }), (blob) => ({
            name,
            blob,
          })),
        {
          concurrency: 8,
        },
      ),
    );
  });
