// `npm run perf`: measures the built package against its targets. docs/performance.md has the method.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../base/errors.ts";
import { REPOSITORY } from "./data.ts";
import { openHarness, type Settings } from "./harness.ts";
import { PEERS } from "./peers/peers.ts";
import { warmUp } from "./project.ts";
import { conditionsOf, type ResultRow, type Scenario, tableOf } from "./results.ts";
import { application } from "./scenarios/application.ts";
import { cold } from "./scenarios/cold.ts";
import { edit } from "./scenarios/edit.ts";
import { episodes } from "./scenarios/episodes.ts";
import { jury } from "./scenarios/jury.ts";
import { large } from "./scenarios/large.ts";
import { matrix } from "./scenarios/matrix.ts";
import { rerun } from "./scenarios/rerun.ts";
import { rouge } from "./scenarios/rouge.ts";
import { scale } from "./scenarios/scale.ts";

const SCENARIOS: Readonly<Record<string, Scenario>> = {
  cold,
  application,
  rerun,
  matrix,
  edit,
  jury,
  episodes,
  rouge,
  scale,
  large,
};

const PEER_NAMES = [...Object.keys(PEERS), "rouge-score"];

const positive = (text: string): number => {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
};

const command = new Command("npm run perf --")
  .addArgument(new Argument("[scenario...]", "the default is all").choices(Object.keys(SCENARIOS)))
  .option("--rows <n>", "the rows of a run, from which the other sizes follow", positive, 10_000)
  .option("--repeats <n>", "runs for each median; four times as many for a rerun with nothing changed", positive, 5)
  .option("--long-repeats <n>", "the same for jury, episodes, large, and scale's cold runs", positive, 1)
  .option("--peer-repeats <n>", "the same for the peers", positive, 1)
  .addOption(new Option("--peers <name...>", "the peers to run").choices(PEER_NAMES).default(PEER_NAMES, "all"))
  .option("--no-peers", "leave the peers out")
  .option("--cli <file>", "the build to measure", join(REPOSITORY, "dist/cli.js"))
  .option("--keep", "keep the work folders, and serve them until Ctrl-C, for profiling")
  .parse();

const flags = command.opts<Omit<Settings, "peers"> & { peers: string[] | false; keep?: true }>();
const settings: Settings = { ...flags, cli: resolve(flags.cli), peers: flags.peers || [] };
if (!existsSync(settings.cli)) command.error(`${settings.cli} is missing. Run "npm run build".`);

const root = mkdtempSync(join(tmpdir(), "titer-perf-"));
if (!flags.keep) process.on("exit", () => rmSync(root, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

const harness = await openHarness(root, settings);
await warmUp(harness).catch((error) => command.error(messageOf(error)));
const results: ResultRow[] = [];
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (command.args.length > 0 && !command.args.includes(name)) continue;
  try {
    results.push(...(await scenario(harness)));
  } catch (error) {
    // Go on, so that one failure doesn't lose the other scenarios' results.
    console.error(`${name} failed: ${messageOf(error)}`);
    process.exitCode = 1;
    await harness.takeCalls();
  }
}
console.log(`${tableOf(results)}\n\n${conditionsOf(settings)}`);

if (flags.keep) console.error(`The work folders are in ${root}. Their server runs until Ctrl-C.`);
else harness.close();
