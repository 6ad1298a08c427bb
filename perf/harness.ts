// What every scenario shares: the settings, a work folder and the stand-in server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { REPOSITORY } from "./data.ts";

export const IN_FLIGHT = 64;
export const WARM_UP_ROWS = 3;

export interface Settings {
  readonly rows: number;
  readonly repeats: number;
  readonly longRepeats: number;
  readonly peerRepeats: number;
  readonly peers: readonly string[];
  /** The built command. */
  readonly cli: string;
}

export interface Harness extends Settings {
  /** Makes a folder that holds only these files. */
  readonly folder: (name: string, files?: Readonly<Record<string, string>>) => string;
  /** The command for a file in programs/. It is bundled first, because tsx would add a second to its time. */
  readonly program: (name: string) => string[];
  readonly baseUrl: (latencyMs?: number) => string;
  /** The calls that the server has had since it was last asked. */
  readonly takeCalls: () => Promise<number>;
  /** Fails unless the server has had exactly this many calls. */
  readonly expectCalls: (caller: string, expected: number) => Promise<void>;
  readonly close: () => void;
}

/** A command that takes a fraction of a second needs more repeats for a steady median. */
export const quickRepeats = ({ repeats }: Settings): number => 4 * repeats;

export const expectScore = (caller: string, score: number | null | undefined, expected: number): void => {
  if (typeof score !== "number" || !(Math.abs(score - expected) < 1e-9))
    throw new Error(`${caller} scored ${score}, where ${expected} is right.`);
};

export const openHarness = async (root: string, settings: Settings): Promise<Harness> => {
  const folder: Harness["folder"] = (name, files = {}) => {
    const path = join(root, name);
    rmSync(path, { recursive: true, force: true });
    mkdirSync(path, { recursive: true });
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), text);
    }
    return path;
  };
  const program: Harness["program"] = (name) => {
    const [source, outfile] = [join(REPOSITORY, `perf/programs/${name}.ts`), join(root, `programs/${name}.mjs`)];
    buildSync({ entryPoints: [source], outfile, bundle: true, format: "esm", platform: "node" });
    return [process.execPath, outfile];
  };

  const server = spawn(process.execPath, program("stand-in").slice(1), { stdio: ["pipe", "pipe", "inherit"] });
  const origin = `http://127.0.0.1:${Number(await once(server.stdout, "data"))}`;
  const takeCalls: Harness["takeCalls"] = async () => Number(await (await fetch(`${origin}/calls`)).text());
  return {
    ...settings,
    takeCalls,
    folder,
    program,
    baseUrl: (latencyMs = 0) => `${origin}/${latencyMs}/v1`,
    expectCalls: async (caller, expected): Promise<void> => {
      const calls = await takeCalls();
      if (calls !== expected) throw new Error(`${caller} made ${calls} calls, where ${expected} were expected.`);
    },
    close: () => server.stdin.end(),
  };
};
