// Builds dist/ before any test runs, because tests start the built command. A build that is up to date is kept.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Everything else in the repository counts as an input, so that a new source folder can't be forgotten. */
const NOT_INPUTS = /^(\..*|node_modules|dist|test|docs|examples|perf)$/;

const filesIn = (path: string): string[] =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

const digestOf = (paths: string[]) => {
  const hash = createHash("sha256");
  for (const file of paths.filter(existsSync).flatMap(filesIn).sort())
    hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
};

/** npm rewrites its own lock file in node_modules whenever the installed packages change. */
const inputsDigest = () =>
  digestOf([...readdirSync(".").filter((name) => !NOT_INPUTS.test(name)), "node_modules/.package-lock.json"]);

const outputsDigest = () =>
  digestOf(
    (existsSync("dist") ? readdirSync("dist") : [])
      .filter((name) => name !== "bytecode")
      .map((name) => join("dist", name)),
  );

export default () => {
  const inputs = inputsDigest();
  // A stamp's name says that these inputs once built these outputs, so a stale or damaged dist/ has none.
  const stamp = () => join("node_modules/.cache/titer-builds", `${inputs}-${outputsDigest()}`);
  if (existsSync(stamp())) return;
  execSync("npm run --silent build", { stdio: "inherit" });
  if (inputsDigest() !== inputs) return;
  mkdirSync(dirname(stamp()), { recursive: true });
  writeFileSync(stamp(), "");
};
