// Reads one of HELM's HOCON files from disk, with the files that it includes.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import { type Hocon, readHocon } from "../../base/formats/hocon.ts";
import type { HoconText } from "../../base/formats/hocon-syntax.ts";
import type { Environment } from "../../base/http/client.ts";
import { readTextFile } from "../../base/text-file.ts";
import { isFile, type UserFile, unreadable, userFile } from "../../base/user-file.ts";
import { warnIfShown } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";

/** The HOCON reader asks for an included file while it parses, so this is synchronous and throws. */
const textOf = (file: UserFile, notUtf8: string[]): string => {
  try {
    const bytes = readFileSync(file.path);
    if (!isUtf8(bytes)) notUtf8.push(file.shown);
    return bytes.toString().replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw unreadable(file, cause);
  }
};

/**
 * `chain` has the path of this file, and then those of the files that included it, nearest first. Included files that
 * are not UTF-8 are added to `notUtf8`.
 */
export const confText = (
  shown: string,
  text: string,
  cwd: string,
  chain: readonly string[] = [],
  notUtf8: string[] = [],
): HoconText => ({
  shown,
  text,
  include: (name: string, place: Place): HoconText => {
    const beside = chain.slice(0, 1).map(dirname);
    // HELM resolves the top file's includes from the working folder, so that folder is tried first for them.
    const folders = chain.length > 1 ? [...beside, cwd] : [cwd, ...beside];
    const path = folders.map((folder) => resolve(folder, name)).find(isFile);
    if (path === undefined)
      throw inputError(place, `there is no file ${quoted(name)} to include.`, "Correct its path, or remove the line.");
    if (chain.includes(path)) throw inputError(place, `${quoted(name)} includes itself.`, "Remove the line.");
    const file = userFile(path, cwd);
    return confText(file.shown, textOf(file, notUtf8), cwd, [path, ...chain], notUtf8);
  },
});

export const readConf = (file: UserFile, cwd: string, env: Environment): Effect.Effect<Hocon, InputError> =>
  Effect.gen(function* () {
    const { text } = yield* readTextFile(file);
    const notUtf8: string[] = [];
    const conf = yield* readHocon(confText(file.shown, text, cwd, [file.path], notUtf8), env);
    for (const shown of notUtf8)
      yield* warnIfShown(`${shown}: it is not UTF-8, so some characters are lost. Save it as UTF-8.`);
    return conf;
  });
