// `titer init`: writes an example project.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/input-error.ts";
import { isFile, within } from "../base/user-file.ts";
import { writing } from "../project/writing.ts";

export const EXAMPLES = ["starter", "tasks"] as const;
export type Example = (typeof EXAMPLES)[number];

/** Files that are not copied, because they are left over from running the example in its own folder. */
const LEFT_BY_A_RUN = /^(\.titer|results|titer\.lock)(\/|$)/;

const filesIn = (home: string): string[] =>
  readdirSync(home, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => !LEFT_BY_A_RUN.test(name) && isFile(join(home, name)))
    .sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")) || (a < b ? -1 : 1));

/** Gives the paths that were written. If any of the files already exists, none is written. */
export const init = (folder: string, example: Example): Effect.Effect<string[], InputError> =>
  Effect.gen(function* () {
    const home = fileURLToPath(new URL(`../examples/${example}`, import.meta.url));
    const files = filesIn(home).map((name) => ({ name, ...within({ path: resolve(folder), shown: folder }, name) }));
    const taken = files.find(({ path }) => existsSync(path));
    if (taken)
      return yield* inputError(
        { file: taken.shown },
        "it already exists, so nothing was written.",
        'Name a new folder, like "titer init study".',
      );
    return yield* Effect.forEach(files, ({ name, path, shown }) =>
      writing({ path, shown }, (): string => {
        mkdirSync(dirname(path), { recursive: true });
        // Not a copy, which would keep a read-only package's permissions.
        writeFileSync(path, readFileSync(join(home, name)), { flag: "wx" });
        return shown;
      }),
    );
  });
