// `tsx perf/workers.ts`: one run on one, two and four workers. docs/reference/teams.md has the method.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Report, RunResult } from "../report/types.ts";
import { exactMatchOf, pubMedQaRows, REPOSITORY } from "./data.ts";
import { expectScore, openHarness } from "./harness.ts";
import { projectOf } from "./project.ts";
import { count, formatNumber, time } from "./results.ts";

const ROWS = 4000;
const LATENCY_MS = 500;
const IN_FLIGHT_EACH = 8;
const FOUR_AT_LEAST = 3.5;

const cli = join(REPOSITORY, "dist/cli.js");
if (!existsSync(cli)) throw new Error(`${cli} is missing. Run "npm run build".`);

const root = mkdtempSync(join(tmpdir(), "titer-workers-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

const harness = await openHarness(root, { rows: ROWS, repeats: 1, longRepeats: 1, peerRepeats: 1, peers: [], cli });
const rows = pubMedQaRows(ROWS);

interface Timing {
  readonly workers: number;
  readonly shards: number;
  readonly whole: number;
  readonly manifest: string | undefined;
}

/** One worker is a plain run. More are shards and then a plain run, each with its own index, as on separate hosts. */
const timed = async (workers: number): Promise<Timing> => {
  const { cwd } = projectOf(harness, `${workers}`, [{ name: "pubmed", rows }], { latencyMs: LATENCY_MS });
  const titer = async (host: string, ...flags: string[]): Promise<Report<RunResult>> => {
    const args = [cli, "run", "--json", "-n", `${IN_FLIGHT_EACH}`, ...flags];
    const env = workers > 1 ? { TITER_INDEX_DIR: join(cwd, host) } : {};
    return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd, env })).stdout);
  };
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;

  const indices = Array.from({ length: workers > 1 ? workers : 0 }, (_, index) => index + 1);
  await Promise.all(indices.map((index) => titer(`host-${index}`, "--shard", `${index}/${workers}`)));
  const shards = seconds();
  await harness.expectCalls("The shards", workers > 1 ? ROWS : 0);
  const [result] = (await titer("home")).runs;
  const whole = seconds();
  await harness.expectCalls("The plain run", workers > 1 ? 0 : ROWS);
  expectScore("Titer", result?.scores.exact_match?.mean, exactMatchOf(rows));
  return { workers, shards, whole, manifest: result?.manifest };
};

const load = loadavg()[0] ?? 0;
const [one, two, four] = [await timed(1), await timed(2), await timed(4)];
harness.close();
if (two.manifest !== one.manifest || four.manifest !== one.manifest) throw new Error("The manifests differ.");

console.log("| Workers | The shards | With the run after them | As fast as one |\n|---|---|---|---|");
for (const { workers, shards, whole } of [one, two, four])
  console.log(
    `| ${workers} | ${workers > 1 ? time(shards) : ""} | ${time(whole)} | ${formatNumber(one.whole / whole)}× |`,
  );
console.log(
  `\n${count(ROWS)} calls of ${LATENCY_MS} ms, ${IN_FLIGHT_EACH} in flight on each worker. ${cpus()[0]?.model.trim()}, ` +
    `${availableParallelism()} cores with a load of ${load.toFixed(1)}, Node ${process.versions.node}.`,
);
if (one.whole / four.whole < FOUR_AT_LEAST) {
  console.error(`Four workers should be at least ${FOUR_AT_LEAST} times as fast as one.`);
  process.exitCode = 1;
}
