// A security scan reads `dependencies`, so it must list what ships, at the version that ships.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildBundles, EXTERNAL_PACKAGES } from "../../scripts/bundles.ts";
import { directlyBundledPackages } from "../../scripts/packages.ts";
import { REPOSITORY } from "../support/folder.ts";

const read = (path: string) => JSON.parse(readFileSync(join(REPOSITORY, path), "utf8"));

test("dependencies lists exactly the packages that ship, each at its exact version", async () => {
  const shipped = [...directlyBundledPackages(await buildBundles({})), ...EXTERNAL_PACKAGES];
  expect(read("package.json").dependencies).toEqual(
    Object.fromEntries(shipped.map((name) => [name, read(`node_modules/${name}/package.json`).version])),
  );
});

test("the lock file agrees with package.json, and names no registry", () => {
  const { packages } = read("package-lock.json");
  const { dependencies, devDependencies } = read("package.json");
  expect([packages[""].dependencies, packages[""].devDependencies]).toEqual([dependencies, devDependencies]);
  expect(Object.keys(packages).filter((path) => "resolved" in packages[path])).toEqual([]);
});
