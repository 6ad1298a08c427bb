// Writes the new files of `titer onboard` and `titer init`, neither of which ever overwrites a file.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, unwritable, within } from "../../base/user-file.ts";

/** Call this before writing any of the files, so that a clash leaves nothing half written. */
export const checkNoneExist = (
  folder: UserFile,
  names: readonly string[],
  fix: string,
): Effect.Effect<void, InputError> => {
  const taken = names.map((name) => within(folder, name)).find(({ path }) => existsSync(path));
  return taken ? inputError({ file: taken.shown }, "it already exists, so nothing was written.", fix) : Effect.void;
};

export const writeNewFile = (
  folder: UserFile,
  name: string,
  content: string | Buffer,
): Effect.Effect<UserFile, InputError> => {
  const file = within(folder, name);
  return attempt(
    (): UserFile => {
      mkdirSync(dirname(file.path), { recursive: true });
      writeFileSync(file.path, content, { flag: "wx" });
      return file;
    },
    (cause) => unwritable(file, cause),
  );
};
