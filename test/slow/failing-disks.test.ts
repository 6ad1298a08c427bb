// The built command on disks that are read-only, full or damaged.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder, REPOSITORY, start } from "../support/folder.ts";
import { study } from "../support/study.ts";

const TITER = [process.execPath, join(REPOSITORY, "dist/cli.js")];
const isRoot = process.getuid?.() === 0;
const canMount = isRoot && spawnSync("unshare", ["-m", "true"]).status === 0;

/** File modes don't stop root, so root gets a read-only mount that only the command can see. */
const readOnly = (root: string, env: Record<string, string>) => {
  if (isRoot) {
    const script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && cd "$0" && exec "$@"';
    return (...args: string[]) => start("unshare", ["-m", "sh", "-c", script, root, ...TITER, ...args], root, env);
  }
  execFileSync("chmod", ["-R", "a-w", root]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", root]));
  return (...args: string[]) => start(TITER[0], [TITER[1], ...args], root, env);
};

test.runIf(isRoot ? canMount : process.platform !== "win32").each(["with", "without"])(
  "the commands that read work on a read-only project, %s its index, and a run pays for nothing",
  async (index) => {
    const project = await study({ benchmark: { access: "public" } });
    const first = (await project.run()).manifest.slice(7, 19);
    const second = (await project.run({ entries: ["bench.yaml:model=local/other"] })).manifest.slice(7, 19);
    if (index === "without") project.remove(".titer/index.sqlite");
    project.server.take();
    const out = folder({ "tmp/.keep": "" });
    const titer = readOnly(project.root, { TMPDIR: out.path("tmp") });
    for (const args of [
      ["verify", first],
      ["explain", first],
      ["log"],
      ["diff", first, first],
      ["compare", first, second],
      ["cite", first],
      ["status"],
      ["export", "-o", out.path("tables")],
      ["export", "--format", "jsonl", "-o", out.path("lines")],
      ["report", "-o", out.path("site")],
      ["bundle", "-o", out.path("bundle")],
      ["store", "stats"],
      ["store", "fsck"],
    ]) {
      const { code, stderr } = await titer(...args);
      expect(code, `${args.join(" ")}: ${stderr}`).toBe(0);
    }
    for (const args of [
      ["run", "bench.yaml:model=local/judge-a"],
      ["store", "gc"],
    ])
      expect(await titer(...args)).toMatchObject({
        stderr: expect.stringMatching(/^error: .*(read-only|EACCES|EROFS)/m),
      });
    expect([project.server.take(), readdirSync(out.path("tmp"))]).toEqual([[], [".keep"]]);
  },
);

test.runIf(existsSync("/dev/full")).each([
  ["2>/dev/full", 0],
  [">/dev/full", 1],
  [">/dev/full 2>&1", 1],
])("a run with %s loses no reply", async (redirection, code) => {
  const project = await study({ rows: 8 });
  expect((await start("sh", ["-c", `"$@" ${redirection}`, "sh", ...TITER, "run"], project.root)).code).toBe(code);
  expect((await project.run()).calls).toEqual({ made: 0, reused: 8, failed: 0 });
  expect(project.server.calls).toHaveLength(8);
});

test("damaged bytecode is a miss", async () => {
  const dir = folder();
  cpSync(join(REPOSITORY, "dist"), dir.path("dist"), { recursive: true, filter: (path) => !path.endsWith("bytecode") });
  cpSync(join(REPOSITORY, "package.json"), dir.path("package.json"));
  symlinkSync(join(REPOSITORY, "node_modules"), dir.path("node_modules"));
  const help = () => start(process.execPath, [dir.path("dist/cli.js"), "--help"], dir.root);
  const sound = await help();
  for (const damage of [(bytes) => bytes.fill(0, 4096, 8192), (bytes) => bytes.subarray(0, 2)]) {
    const files = dir.filesUnder("dist/bytecode");
    expect(files).not.toEqual([]);
    for (const name of files) dir.write(name, damage(dir.bytes(name)));
    expect(await help()).toEqual(sound);
  }
});
