// Finds the packages whose code is in the bundles, and collects their licences.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Bundles } from "./bundles.ts";

/** The folder of the package that holds a file, or nothing for one of Titer's own files. */
const packageFolderOf = (path: string): string | undefined => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];

const packageNameOf = (folder: string): string => folder.split("node_modules/").at(-1) ?? folder;

const bundledFolders = (built: readonly Bundles[]): string[] => {
  const files = built
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap((output) => Object.keys(output.inputs));
  return [...new Set(files.flatMap((file) => packageFolderOf(file) ?? []))].sort();
};

/** The bundled packages that Titer itself imports. The others are dependencies of these. */
export const directlyBundledPackages = (built: readonly Bundles[]): string[] => {
  const files = built.flatMap(({ metafile: { inputs, outputs } }) => [
    ...Object.values(outputs).flatMap(({ entryPoint }) => entryPoint ?? []),
    ...Object.entries(inputs)
      .filter(([file]) => packageFolderOf(file) === undefined)
      .flatMap(([, { imports }]) => imports.map(({ path }) => path)),
  ]);
  const imported = new Set(files.map(packageFolderOf));
  return bundledFolders(built)
    .filter((folder) => imported.has(folder))
    .map(packageNameOf);
};

const BY_FONTKITS_AUTHOR = "MIT, by Devon Govett. The terms are those given for fontkit in this file.";

/** These packages have no licence file. Their notices come from their package.json and the headers of their code. */
const NOTICES: Readonly<Record<string, string>> = {
  dfa: BY_FONTKITS_AUTHOR,
  brotli: `${BY_FONTKITS_AUTHOR}\nIts decoder is Copyright 2013 Google Inc., under Apache-2.0, whose text is in Titer's LICENSE.`,
};

const licenceIn = (folder: string): string => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (file !== undefined) return readFileSync(join(folder, file), "utf8").trim();
  const { license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { license?: string };
  if (license === "Apache-2.0") return "Apache-2.0, whose text is in Titer's LICENSE.";
  throw new Error(`${folder} has no licence file to ship with its code.`);
};

export const thirdPartyNotices = (built: readonly Bundles[]): string =>
  bundledFolders(built)
    .map((folder) => `== ${packageNameOf(folder)} ==\n\n${NOTICES[packageNameOf(folder)] ?? licenceIn(folder)}\n`)
    .join("\n");
