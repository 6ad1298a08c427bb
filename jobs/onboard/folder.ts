// Writes a drafted benchmark's files, and never over another's.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/input-error.ts";
import { type UserFile, within } from "../../base/user-file.ts";
import { writing } from "../../project/writing.ts";

export const checkFree = (folder: UserFile, names: readonly string[]): Effect.Effect<void, InputError> => {
  const taken = names.map((name) => within(folder, name)).find(({ path }) => existsSync(path));
  return taken
    ? inputError(
        { file: taken.shown },
        "it already exists, so nothing was written.",
        "Choose another --name or --output.",
      )
    : Effect.void;
};

export const writeInto = (
  folder: UserFile,
  name: string,
  content: string | Buffer,
): Effect.Effect<UserFile, InputError> => {
  const file = within(folder, name);
  return writing(file, (): UserFile => {
    mkdirSync(folder.path, { recursive: true });
    writeFileSync(file.path, content, { flag: "wx" });
    return file;
  });
};
