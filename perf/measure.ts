// Runs a program to its end, and measures the whole process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export interface Measurement {
  readonly seconds: number;
  readonly cpuSeconds: number;
  /** The peak resident set. */
  readonly megabytes: number;
}

export interface MeasuredOutput extends Measurement {
  readonly stdout: string;
}

export interface ProcessOptions {
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
}

const USAGE_FILE = join(tmpdir(), `titer-perf-usage-${process.pid}`);

/** The caller's environment variables are left out, because a key, a proxy or NODE_OPTIONS would change what is measured. */
const BASE_ENV = { PATH: process.env.PATH ?? "", LANG: "C.UTF-8" };

export const measure = async (command: readonly string[], { cwd, env }: ProcessOptions): Promise<MeasuredOutput> => {
  const child = spawn("time", ["--format=%U %S %M", `--output=${USAGE_FILE}`, ...command], {
    cwd,
    env: { ...BASE_ENV, HOME: cwd, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  // The clock starts after the fork. Otherwise the fork's cost would be added to both sides of each ratio.
  const started = performance.now();
  const ended = once(child, "exit").then(
    () => performance.now(),
    (cause) => Promise.reject(new Error('GNU time could not be started. Install the package "time".', { cause })),
  );
  const [end, stdout, stderr] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
  const usage = readFileSync(USAGE_FILE, "utf8");
  rmSync(USAGE_FILE);
  if (child.exitCode !== 0)
    throw new Error(`${command.join(" ")} failed in ${cwd}:\n${stdout.slice(-2000)}\n${stderr.slice(-4000)}`);
  const [user = 0, system = 0, kibibytes = 0] = usage.split(" ").map(Number);
  return { seconds: (end - started) / 1000, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6, stdout };
};

const median = (values: readonly number[]): number => {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
};

/** The median times, and the highest peak of memory. Each summary goes to standard error as it is known. */
const summarised = (label: string, measurements: readonly Measurement[]): Measurement => {
  const times = measurements.map(({ seconds }) => seconds);
  const summary = {
    seconds: median(times),
    cpuSeconds: median(measurements.map(({ cpuSeconds }) => cpuSeconds)),
    megabytes: Math.max(...measurements.map(({ megabytes }) => megabytes)),
  };
  console.error(
    `${label}: ${summary.seconds.toFixed(3)} s (${Math.min(...times).toFixed(3)} to ${Math.max(...times).toFixed(3)}` +
      ` in ${times.length}), ${summary.cpuSeconds.toFixed(2)} s of CPU, ${summary.megabytes.toFixed(0)} MB`,
  );
  return summary;
};

/** Runs each step once in each round, so that a period when the machine is slow affects all of them equally. */
export const measureInterleaved = async <Name extends string>(
  label: string,
  rounds: number,
  steps: Readonly<Record<Name, (round: number) => Promise<Measurement>>>,
): Promise<Record<Name, Measurement>> => {
  const series = (Object.keys(steps) as Name[]).map((name) => ({ name, measurements: [] as Measurement[] }));
  for (let round = 0; round < rounds; round++)
    for (const { name, measurements } of series) measurements.push(await steps[name](round));
  const summaries = series.map(({ name, measurements }) => [name, summarised(`${label}, ${name}`, measurements)]);
  return Object.fromEntries(summaries) as Record<Name, Measurement>;
};
