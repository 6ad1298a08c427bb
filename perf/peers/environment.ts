// Each peer has a virtual environment outside the checkout, at pinned versions.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { REPOSITORY } from "../data.ts";

/** "python" is the parity suite's environment, which has HELM and rouge-score. */
const REQUIREMENTS = {
  python: "test/parity/requirements.txt",
  inspect: "perf/peers/inspect.txt",
  "lm-eval": "perf/peers/lm-eval.txt",
};

export type Environment = keyof typeof REQUIREMENTS;

const PEERS =
  process.env.TITER_TEST_PEERS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "titer/peers");

const requirementsOf = (environment: Environment): string => join(REPOSITORY, REQUIREMENTS[environment]);

export const programIn = (environment: Environment, name: string): string => join(PEERS, environment, "bin", name);

/** The command for a script in this folder. */
export const scriptIn = (environment: Environment, script: string): string[] => [
  programIn(environment, "python"),
  join(REPOSITORY, "perf/peers", script),
];

export const versionIn = (environment: Environment, name: string): string | undefined =>
  new RegExp(`^${name}(?:\\[.*\\])?==(.+)$`, "m").exec(readFileSync(requirementsOf(environment), "utf8"))?.[1];

const run = (program: string, ...args: string[]): void => {
  execFileSync(program, args, { stdio: ["ignore", process.stderr, process.stderr] });
};

/** Installs the environment's packages. It needs the network only if one is missing. */
export const install = (environment: Environment): void => {
  const [python, pip, uv] = [
    programIn(environment, "python"),
    programIn(environment, "pip"),
    programIn(environment, "uv"),
  ];
  if (!existsSync(pip)) run("python3", "-m", "venv", "--clear", join(PEERS, environment));
  if (!existsSync(uv)) run(pip, "install", "--quiet", "uv==0.14.0");
  run(
    uv,
    "pip",
    "install",
    "--quiet",
    "--system-certs",
    "--python",
    python,
    "--requirements",
    requirementsOf(environment),
  );
};
