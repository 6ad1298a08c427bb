// Runs the commands of the README, the tutorial and each guide, in order and in an empty folder. A ```text block after
// a ```sh block shows lines that it prints, and "…" stands for any text. A ```bash block needs a network, a key or
// another program, and is not run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, REPOSITORY, start } from "../support/folder.ts";

const DOCS = join(REPOSITORY, "docs");
const pages = ["../README.md", "tutorial.md", ...readdirSync(join(DOCS, "guides")).map((name) => `guides/${name}`)];

test.for(pages)("the commands of %s work in order, and print the lines that it shows", async (page) => {
  const steps = [...readFileSync(join(DOCS, page), "utf8").matchAll(/```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?/gs)];
  const titer = `titer() { ${JSON.stringify(process.execPath)} ${JSON.stringify(join(REPOSITORY, "dist/cli.js"))} "$@"; }`;
  const script = ["set -e", "exec 2>&1", titer, ...steps.map(([, commands]) => `${commands}echo NEXT-STEP`)].join("\n");
  const { code, stdout } = await start("sh", ["-c", script], folder().root);
  expect(code, stdout).toBe(0);
  expect(steps.length).toBeGreaterThan(1);
  const printed = stdout.split("NEXT-STEP");
  for (const [index, [, , shown = ""]] of steps.entries())
    for (const piece of shown.split(/\n|…/)) expect(printed[index]).toContain(piece.trim());
});
