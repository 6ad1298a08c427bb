// Finds the local modules that a Python script imports, so that editing one of them runs the application again. The
// script is read as text and never run. A false match only adds a file to the application's identity.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile } from "../base/user-file.ts";

const IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]*(\([^)]*\)|[^\n;#]+)/gm;

/** Python runs the `__init__.py` of each package on the way to a module. */
const filesFor = (folder: string, module: string): string[] =>
  module
    .split(".")
    .filter(Boolean)
    .flatMap((_, index, names) => {
      const path = join(folder, ...names.slice(0, index + 1));
      return [`${path}.py`, join(path, "__init__.py")].filter(isFile);
    });

/** `from a import b` may name the module `a.b`, or only something inside `a`. */
const importedBy = (file: string, scriptFolder: string): string[] =>
  [
    ...readFileSync(file, "utf8")
      .replaceAll(/\\\r?\n/g, " ")
      .matchAll(IMPORT),
  ].flatMap(([, dots = "", from = "", list = ""]) => {
    const folder = dots === "" ? scriptFolder : join(file, "../".repeat(dots.length));
    const names = list.replace(/#.*/g, "").match(/[\w.]+/g) ?? [""];
    return names.flatMap((name) => filesFor(folder, `${from}.${name}`));
  });

/** The script, and each file that it imports directly or through another. All paths are absolute. */
export const withPythonImports = (script: string): string[] => {
  const found = new Set([script]);
  for (const file of found) for (const imported of importedBy(file, dirname(script))) found.add(imported);
  return [...found];
};
