import { expect, test } from "vitest";
import { folder, REPOSITORY } from "../support/folder.ts";
import { expectStarterToRun, succeed, withPrebuiltSqlite } from "./installed.ts";

test("the tarball installs globally, and runs the starter", async () => {
  const dir = folder();
  await succeed("npm", ["pack", "--pack-destination", dir.root], REPOSITORY);
  const [tarball] = dir.filesUnder(".");
  await succeed(
    "npm",
    ["install", "--global", "--prefix", dir.path("global"), dir.path(tarball)],
    dir.root,
    await withPrebuiltSqlite(),
  );
  await expectStarterToRun(dir, dir.path("global/bin/titer"));
  // A PDF figure needs its font, which is installed beside the bundle.
  await succeed(dir.path("global/bin/titer"), ["export", "-o", "paper"], dir.path("study"));
  expect(dir.read("study/paper/figures/forest.pdf")).toContain("Arimo");
  // A plug-in needs esbuild, which is installed beside the bundle.
  await succeed(dir.path("global/bin/titer"), ["init", "tasks", "--example", "tasks"], dir.root);
  expect(await succeed(dir.path("global/bin/titer"), ["run"], dir.path("tasks"))).toContain("plugin.drug_recall");
  expect(
    dir.filesUnder("global/lib/node_modules/titer/examples").filter((name) => /\.titer|results/.test(name)),
  ).toEqual([]);
});
