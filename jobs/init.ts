// `titer init`: writes an example project.

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import * as Effect from "effect/Effect";
import type { InputError } from "../base/errors.ts";
import { isFile } from "../base/user-file.ts";
import { checkNoneExist, writeNewFile } from "./onboard/new-files.ts";

export const EXAMPLES = ["starter", "tasks", "paper", "rag", "jury", "dialogue", "agent"] as const;
export type Example = (typeof EXAMPLES)[number];

/** Files that are not copied, because they are left over from running the example in its own folder. */
const LEFT_BY_A_RUN = /^(\.titer|results|titer\.lock)(\/|$)/;

const filesIn = (exampleFolder: string): string[] =>
  readdirSync(exampleFolder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => !LEFT_BY_A_RUN.test(name) && isFile(join(exampleFolder, name)))
    .sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")) || (a < b ? -1 : 1));

/** Gives the paths that were written. If any of the files already exists, none is written. */
export const init = (folder: string, example: Example): Effect.Effect<string[], InputError> =>
  Effect.gen(function* () {
    const exampleFolder = fileURLToPath(new URL(`../examples/${example}`, import.meta.url));
    const target = { path: resolve(folder), shown: folder };
    const names = filesIn(exampleFolder);
    yield* checkNoneExist(target, names, 'Name a new folder, like "titer init study".');
    // The files are read and written, because a copy would keep the permissions of a read-only package.
    const written = yield* Effect.forEach(names, (name) =>
      writeNewFile(target, name, readFileSync(join(exampleFolder, name))),
    );
    return written.map(({ shown }) => shown);
  });
