// What Slurm's jobs are told, and what they do, without Slurm. test/servers has the real thing.
import { mkdirSync } from "node:fs";
import * as Effect from "effect/Effect";
import fc from "fast-check";
import { expect, test } from "vitest";
import { execute } from "../../../jobs/execute.ts";
import { inSession } from "../../../jobs/run/session.ts";
import { arrayArguments, finishArguments } from "../../../jobs/slurm/commands.ts";
import { finishJob } from "../../../jobs/slurm/finish-job.ts";
import { wereCancelled } from "../../../jobs/slurm/rounds.ts";
import { shardJob } from "../../../jobs/slurm/shard-job.ts";
import { submissionIn } from "../../../jobs/slurm/state.ts";
import { missingWork } from "../../../jobs/slurm/submit.ts";
import { digestsOf, plannedRuns } from "../../../jobs/slurm/submitted.ts";
import { progressOf } from "../../../jobs/slurm/watch.ts";
import { agreeable } from "../../support/stand-in.ts";
import { jury, type StudyOptions, study } from "../../support/study.ts";

const PLAN = { name: "titer-0", command: ["/bin/node", "/lib/cli.js"], cwd: "/project", slurm: {} };

test("any path is one argument, and Slurm reads the log's path back as it was", () => {
  const path = fc.string({ unit: fc.constantFrom(..."a%j5\\ \n'\"$#-"), minLength: 1 }).map((name) => `/${name}`);
  fc.assert(
    fc.property(path, path, (folder, cwd) => {
      const args = arrayArguments(folder, { ...PLAN, cwd }, [3]);
      expect(args.slice(-6)).toEqual([`${folder}/job.sh`, ...PLAN.command, "slurm-job", "shard", folder]);
      expect(args).toContain(`--chdir=${cwd}`);
      const pattern = args.find((arg) => arg.startsWith("--output=")).slice("--output=".length);
      const expanded = pattern.includes("\\")
        ? pattern.replace(/\\(.)/gs, "$1")
        : pattern.replace(/%(.)/gs, (_, letter) => ({ "%": "%", a: "3" })[letter]);
      expect([`${folder}/shard-3.log`, `${folder}/shard.log`]).toContain(expanded);
    }),
  );
});

test("only the array gets GPUs, and the finishing job follows it however it ends", () => {
  const plan = { ...PLAN, slurm: { gpus: "a100:2", time: 30, account: "lab" } };
  expect(arrayArguments("/s", plan, [2, 5])).toEqual(expect.arrayContaining(["--array=2,5", "--gres=gpu:a100:2"]));
  const flags = finishArguments("/s", plan, "7");
  expect(flags).toEqual(expect.arrayContaining(["--dependency=afterany:7", "--time=30", "--account=lab"]));
  expect([flags.join(), arrayArguments("/s", { ...PLAN, slurm: { gpus: 0 } }, [1]).join()].join()).not.toMatch(
    /gres|undefined/,
  );
});

const task = (state: string, id = "7", reason = "None") => ({ id, isTask: true, state, reason });

test("one task cancelled among others is a kill, and more stops the run", () => {
  const [cancelled, finisher] = [task("CANCELLED"), { ...task("CANCELLED", "9"), isTask: false }];
  const stops = [[cancelled], [cancelled, cancelled, task("COMPLETED")], [task("FAILED"), finisher]];
  const kills = [[], [cancelled, task("COMPLETED")], [task("PREEMPTED"), task("TIMEOUT")], [task("CANCELLED", "5")]];
  expect(stops.filter((jobs) => !wereCancelled(jobs, "7"))).toEqual([]);
  expect(kills.filter((jobs) => wereCancelled(jobs, "7"))).toEqual([]);
});

test("progress counts shards, calls and dollars, and gives Slurm's reason to wait", () => {
  const made = { run: { model: { calls: 600, input: 0, output: 0, dollars: 0.25 } } };
  const state = (ended: boolean) => ({ format: 1 as const, made, committed: 0, warnings: [], ended });
  const jobs = [task("COMPLETED"), task("FAILED"), task("RUNNING"), task("PENDING", "7", "Resources")];
  expect(progressOf({ calls: 4000, rounds: 2 }, jobs, [true, false, false, false].map(state))).toBe(
    "Shards: 1 ended, 1 running, 1 waiting, 1 stopped. Slurm's reason to wait: Resources. 2,400 of about 4,000 calls made, for $1.00. Try 2 of 4.",
  );
});

const submitted = async (studied: StudyOptions, options = {}) => {
  const project = await study(studied);
  const look = async (job) => (await execute(inSession(project.here(options), {}, "run", job))).runs;
  const runs = digestsOf((await look((session) => plannedRuns(session, {}))) as never);
  const folder = project.path("state");
  mkdirSync(folder);
  const submission = (more = {}) => ({
    ...PLAN,
    ...{ format: 1 as const, at: Date.now(), cwd: project.root, options, runs, count: 1, shards: [1], calls: 0 },
    ...{ rounds: 1, array: null, ...more },
  });
  const missing = async (count: number) =>
    (await look((session) => Effect.map(missingWork(session, session.runs, count), (work) => [work])))[0];
  return { ...project, folder, submission, missing };
};

test("a try that follows another has only what is left of the spending limit, and what a call may cost is on disk before it goes", async () => {
  const project = await submitted(
    { benchmark: { max_tokens: 1 }, model: { price: { input: 0, output: 1e6 } } },
    { maxCost: 2.5 },
  );
  const onDisk: number[] = [];
  project.server.behaviour = () => {
    onDisk.push(JSON.parse(project.read("state/shard-1.json")).committed);
    return "yes";
  };
  const submission = project.submission();
  for (const _ of [1, 2]) await execute(shardJob(project.folder, submission, 1, {}));
  expect(onDisk.map(Math.floor)).toEqual([1, 2]);

  const { runs } = await execute(finishJob(project.folder, submission, {}));
  expect(runs).toMatchObject([{ status: "incomplete", calls: { made: 2, failed: 4 }, usage: [{ spent: 2 }] }]);
  expect(project.server.calls).toHaveLength(2);
});

test("--retry-failed asks again once for all of a shard's tries, and only shards with something to ask are submitted", async () => {
  const behaviour = (call) => (call.model !== "m" && call.prompt.includes("case 3") ? "?" : agreeable(call));
  const project = await submitted({ behaviour, benchmark: { metrics: [jury(["a"])] } }, { retryFailed: true });
  expect(await project.missing(2)).toEqual({ shards: [1, 2], calls: 12 });
  await project.run();
  project.server.take();
  const { shards } = (await project.missing(5)) as { shards: number[] };
  expect(shards).toHaveLength(1);

  // A millisecond on, so that no earlier reply has the same time.
  const at = Date.now() + 1;
  while (Date.now() < at);
  const submission = project.submission({ at, count: 5, shards });
  for (const _ of [1, 2]) await execute(shardJob(project.folder, submission, shards[0], {}));
  await execute(finishJob(project.folder, submission, {}));
  expect(project.server.take()).toHaveLength(3);
});

test("a job pays for nothing that was edited or added after it was submitted", async () => {
  const project = await submitted({});
  const submission = project.submission();
  project.edit("titer.yaml", "- local/m", "- local/m\n      - local/other");
  expect((await execute(shardJob(project.folder, submission, 1, {}))).runs.map(({ model }) => model)).toEqual([
    "local/m",
  ]);
  project.write("prompt.txt", "Now: {question}");
  await expect(execute(shardJob(project.folder, submission, 1, {}))).rejects.toThrow(
    "changed after the jobs were submitted",
  );
  expect(project.server.calls).toHaveLength(6);
});

test("state from a later release, and a mistake in titer.yaml, are named", async () => {
  const project = await study({ files: { "submission.json": '{"format": 2}' } });
  await expect(execute(submissionIn(project.root).read)).rejects.toThrow("from a newer release");
  for (const [entry, said] of [
    ["memory: 8", '"memory" must be a size with its unit'],
    ["time: 4h", '"time" must be minutes, or a time'],
    ["shards: 1001", '"shards" must be a whole number from 1 to 1000'],
    ['partition: "a\\n#SBATCH"', '"partition" must be the name of a partition'],
  ]) {
    project.write("titer.yaml", `slurm:\n  ${entry}\n`);
    await expect(project.run()).rejects.toThrow(`titer.yaml:2:3: ${said}`);
  }
});
