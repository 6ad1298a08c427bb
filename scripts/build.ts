// Builds dist/: the command and the library as one bundle, the library's types, and the licences of what is bundled.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { buildBundles, EXTERNAL_PACKAGES, escapeNonAscii } from "./bundles.ts";
import { libraryDeclarations, libraryModule } from "./library.ts";
import { thirdPartyNotices } from "./packages.ts";
import { pageDefines } from "./page.ts";
import { pythonDefines } from "./python.ts";

/** The code holds its own fingerprint, so it is built and hashed with this text in that place. */
const PLACEHOLDER = "TITER_CODE_FINGERPRINT";

const { version, dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as {
  version: string;
  dependencies: Record<string, string>;
};

const built = await buildBundles({
  TITER_RELEASE: JSON.stringify({ version, code: PLACEHOLDER }),
  ...pageDefines(),
  ...pythonDefines(),
});
const outputFiles = built.flatMap((result) => result.outputFiles);

// The fingerprint is the digest of the code that will run, so nobody has to raise a version number after a change.
// It covers a bundled package by its bytes, and an external one by its exact version.
const hash = createHash("sha256").update(JSON.stringify(EXTERNAL_PACKAGES.map((name) => [name, dependencies[name]])));
for (const file of outputFiles.toSorted((a, b) => (a.path < b.path ? -1 : 1))) hash.update(file.contents);
const fingerprint = `sha256:${hash.digest("hex")}`;
if (!outputFiles.some((file) => file.text.includes(PLACEHOLDER)))
  throw new Error("No code reads TITER_RELEASE, so the fingerprint would not be in the bundle.");

const otherFiles = {
  "release.json": `${JSON.stringify({ version, code: fingerprint })}\n`,
  "package.json": '{ "type": "commonjs" }\n',
  "index.mjs": await libraryModule(),
  "index.d.mts": libraryDeclarations(),
  "THIRD-PARTY-NOTICES.txt": thirdPartyNotices(built),
};

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const file of outputFiles) {
  writeFileSync(file.path, escapeNonAscii(file.text).replaceAll(PLACEHOLDER, fingerprint), {
    mode: basename(file.path) === "cli.js" ? 0o755 : 0o644,
  });
}
for (const [name, text] of Object.entries(otherFiles)) writeFileSync(`dist/${name}`, text);
