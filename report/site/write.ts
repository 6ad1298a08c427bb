// Writes a report into a folder. It replaces all of an earlier report, and touches no other file.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { readRange } from "../../base/file-reading.ts";
import { isFile, type UserFile, unwritable, within } from "../../base/user-file.ts";
import { DATA_FILE, DATA_FOLDER } from "./data.ts";
import { INDEX_FILE, SIGNATURE } from "./index-page.ts";
import type { SiteFile } from "./site.ts";

/** Line endings are ignored, because Git or an editor may have changed them. */
const isReport = (path: string): boolean =>
  isFile(path) &&
  readRange(path, 0, 2 * SIGNATURE.length)
    .toString()
    .replaceAll("\r", "")
    .startsWith(SIGNATURE);

export const checkFolder = (folder: UserFile): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    if (isFile(folder.path))
      return yield* inputError({ file: folder.shown }, "it is a file, and a report is a folder.", "Name a folder.");
    const index = within(folder, INDEX_FILE);
    if (
      yield* attempt(
        () => existsSync(index.path) && !isReport(index.path),
        (cause) => unwritable(folder, cause),
      )
    )
      return yield* inputError(
        { file: index.shown },
        "it is not a report of Titer's, so it won't be overwritten.",
        "Name another folder, or move the file.",
      );
  });

/** Old files are found by their names and not from a list, so that even a half-written report leaves no text behind. */
const removeOldReport = ({ path }: UserFile): void => {
  const data = join(path, DATA_FOLDER);
  mkdirSync(data, { recursive: true });
  for (const name of readdirSync(data)) if (DATA_FILE.test(name)) rmSync(join(data, name));
  rmSync(join(path, INDEX_FILE), { force: true });
};

/** If the report has text that is not marked public, `isPrivate` lets only its owner read the files. */
export const writeSite = <E, R>(
  folder: UserFile,
  files: Stream.Stream<SiteFile, E, R>,
  isPrivate = false,
): Effect.Effect<{ files: number; bytes: number }, E | InputError, R> =>
  Effect.gen(function* () {
    yield* checkFolder(folder);
    yield* attempt(
      () => removeOldReport(folder),
      (cause) => unwritable(folder, cause),
    );
    return yield* Stream.runFoldEffect(files, { files: 0, bytes: 0 }, (written, { path, text }) =>
      attempt(
        () => {
          const bytes = Buffer.from(text);
          writeFileSync(join(folder.path, path), bytes, { flag: "wx", mode: isPrivate ? 0o600 : 0o666 });
          return { files: written.files + 1, bytes: written.bytes + bytes.length };
        },
        (cause) => unwritable(folder, cause),
      ),
    );
  });
