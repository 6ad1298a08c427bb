// The released commits, and their builds. A build is made once from git's history, and is kept outside the checkout.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { succeed, withPrebuiltSqlite } from "../package/installed.ts";
import { REPOSITORY, start } from "../support/folder.ts";

/** Add a line for each release. `program` is the source file that exports its commander program. */
export const RELEASES = [{ commit: "06e198f", program: "cli/program.ts" }];

const BUILDS =
  process.env.TITER_TEST_RELEASES ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "titer/releases");

/** The folder of a commit's source, packages and `dist/`. Building it needs the npm registry. */
export const buildOf = async (commit: string) => {
  // SQLite's binary works with only one version of Node's native interface.
  const build = join(BUILDS, `${commit}-node-v${process.versions.modules}-${process.platform}-${process.arch}`);
  if (existsSync(build)) return build;

  if ((await start("git", ["cat-file", "-e", `${commit}^{commit}`], REPOSITORY)).code !== 0)
    throw new Error(
      `The released commit ${commit} is not in this repository's history. In a shallow clone, run "git fetch --unshallow".`,
    );
  mkdirSync(BUILDS, { recursive: true });
  const unfinished = mkdtempSync(`${build}-unfinished-`);
  try {
    await succeed("git", ["archive", "--output", join(unfinished, "source.tar"), commit], REPOSITORY);
    await succeed("tar", ["-xf", "source.tar"], unfinished);
    // This also builds it. npm takes the checkout's SQLite binary only if the release pins the same version.
    await succeed("npm", ["ci", "--include=dev", "--no-audit"], unfinished, await withPrebuiltSqlite());
    if (!existsSync(build)) renameSync(unfinished, build);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
  return build;
};
