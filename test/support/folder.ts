// A temporary folder that is removed when its test ends, and the command run inside it.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { runInProcess } from "./in-process.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** The developer's own store must not be used by a test. */
const inheritedEnv = () => {
  const { TITER_STORE: _, TITER_INDEX_DIR: __, ...inherited } = process.env;
  return inherited;
};

/**
 * `init` and Slurm use the process's own working folder. Node reads variables such as TZ only when it starts, and it
 * loads a project's installed packages only once.
 */
const needsProcess = (root: string, args: string[], env?: Record<string, string>) =>
  args[0] === "init" || args.includes("--executor") || env !== undefined || existsSync(join(root, "node_modules"));

export const start = (program: string, args: string[], cwd: string, env: Record<string, string> = {}) => {
  const child = spawn(program, args, { cwd, env: { ...inheritedEnv(), ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
  return Object.assign(done, { child });
};

export const sha256 = (bytes: string | Buffer) => createHash("sha256").update(bytes).digest("hex");

export const folder = (files: Record<string, string | Buffer> = {}) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "titer-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const path = (name: string) => join(root, name);
  const read = (name: string) => readFileSync(path(name), "utf8");
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const spawnTiter = (args: string[], env?: Record<string, string>) =>
    start(process.execPath, [join(REPOSITORY, "dist/cli.js"), ...args], root, env);
  const titer = (args: string[], env?: Record<string, string>) =>
    process.env.TITER_TEST_IN_PROCESS && !needsProcess(root, args, env)
      ? runInProcess(args, root, inheritedEnv())
      : spawnTiter(args, env);
  return {
    root,
    path,
    read,
    write,
    remove: (name: string) => rmSync(path(name), { recursive: true, force: true }),
    edit: (name: string, from: string, to: string) => {
      if (!read(name).includes(from)) throw new Error(`${name} has no ${from}`);
      write(
        name,
        read(name).replace(from, () => to),
      );
    },
    /** Paths from the root. */
    filesUnder: (name: string) =>
      readdirSync(path(name), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1))
        .sort(),
    bytes: (name: string) => readFileSync(path(name)),
    /** Runs the command. The core suite runs it in this process where it can, and the other suites run the built one. */
    titer,
    /** Starts the built command in a process of its own, which is `.child` on the result. */
    spawnTiter,
    /** The command's JSON document, with its exit code. */
    json: async (...args: string[]) => {
      const { code, stdout, stderr } = await titer([...args, "--json"]);
      if (stdout === "") throw new Error(`titer ${args.join(" ")} exited with ${code} and no JSON:\n${stderr}`);
      return { code, ...JSON.parse(stdout) };
    },
  };
};

export type Folder = ReturnType<typeof folder>;
