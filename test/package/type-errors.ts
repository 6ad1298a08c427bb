// Compiles a user's files against the built package.
import { mkdirSync, symlinkSync } from "node:fs";
import ts from "typescript";
import { folder, REPOSITORY } from "../support/folder.ts";

/** Each error has its file's name, its message and the line that caused it. */
export const typeErrorsIn = (files: Record<string, string>) => {
  const dir = folder({ ...files, "package.json": '{ "type": "module" }' });
  mkdirSync(dir.path("node_modules"));
  symlinkSync(REPOSITORY, dir.path("node_modules/titer"), "junction");
  const program = ts.createProgram(Object.keys(files).map(dir.path), {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2022.d.ts"],
    types: [],
    skipDefaultLibCheck: true,
  });
  return ts.getPreEmitDiagnostics(program).map(({ file, start = 0, messageText }) => ({
    file: file?.fileName.replace(`${dir.root}/`, ""),
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
    line: file?.text.split("\n")[file.getLineAndCharacterOfPosition(start).line],
  }));
};
