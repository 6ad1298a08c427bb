import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { folder } from "../support/folder.ts";
import { standIn } from "../support/stand-in.ts";
import { study } from "../support/study.ts";

test("init writes a project that runs offline, and never overwrites one", async () => {
  const dir = folder();
  expect((await dir.titer(["init"])).code).toBe(0);
  const { code, stdout, stderr } = await dir.titer(["run"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /triage:model=baseline\/first {2}manifest [0-9a-f]{12}\n {2}exact_match \(main\) +0\.292 {2}0\.149 to 0\.492 {2}24 +0\n/,
  );
  expect(stdout).toContain("Calls: 56 made, 0 reused, 0 failed.");
  expect(stderr).toBe("");
  expect(stderr).not.toContain("\x1b");

  dir.remove("titer.yaml");
  expect(await dir.titer(["init"])).toMatchObject({ code: 2, stderr: expect.stringContaining("already exists") });
  expect(existsSync(dir.path("titer.yaml"))).toBe(false);
});

test("the starter's model and jury work once their comments are taken out", async () => {
  const dir = folder();
  const server = await standIn(
    () => '{"accuracy": {"score": 5, "explanation": ""}, "actions": {"score": 2, "explanation": ""}}',
  );
  await dir.titer(["init"]);
  dir.write(
    "titer.yaml",
    dir
      .read("titer.yaml")
      .replace(/^# (models:| {2})/gm, "$1")
      .replace(/http\S+/, server.url),
  );
  dir.write("handoff/benchmark.yaml", dir.read("handoff/benchmark.yaml").replace(/# (- | {2})/g, "$1"));
  const { stdout, stderr } = await dir.titer(["run"], { LLAMA_KEY: "key" });
  expect(stdout).toMatch(/jury_score +3\.500/);
  expect(stderr).not.toContain("warning");
});

test("run --json is one document with the promised fields", async () => {
  const s = await study();
  const { stdout } = await s.titer([
    "run",
    "bench.yaml:model=local/m",
    "--suite",
    "paper",
    "-m",
    "4",
    "-n",
    "2",
    "--metric",
    "rouge_l",
    "--json",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    suite: "paper",
    runs: [
      {
        name: "cases:max_eval_instances=4,model=local/m",
        benchmark: "cases",
        model: "local/m",
        status: "complete",
        manifest: expect.stringMatching(/^sha256:[0-9a-f]{64}$/),
        instances: 4,
        main_metric: "exact_match",
        scores: {
          exact_match: { mean: 0.25, n: 4, missing: 0, ci95: [expect.any(Number), expect.any(Number)] },
          rouge_l: { n: 4 },
        },
        stages: {
          download: "computed",
          instances: "computed",
          adapt: "computed",
          request: "computed",
          annotate: "skipped",
          metric: "computed",
          summarize: "computed",
        },
        calls: { made: 4, reused: 0, failed: 0 },
      },
    ],
  });
});

test("status says what is stale, why and at what cost, exits 0 and writes no result", async () => {
  const s = await study();
  await s.titer(["status"]);
  expect(existsSync(s.path("results"))).toBe(false);
  await s.titer(["run"]);
  expect((await s.titer(["status"])).stdout).toMatch(
    /up to date, manifest [0-9a-f]{12}\n\nSuite default is up to date/,
  );
  s.edit("prompt.txt", "briefly", "fully");
  expect(await s.titer(["status"])).toEqual({
    code: 0,
    stderr: "",
    stdout: `cases:model=local/m  stale, 6 calls needed
  prompt.txt changed
  Stages to run: adapt, request, metric, summarize

Model or judge  Calls  Tokens in  Tokens out     About  At limit
local/m             6         96           6  no price  no price

Stale in suite default: 1 of 1 run. "titer run" would make 6 calls.
`,
  });
});

test("log lists every result, newest first, with no store", async () => {
  const s = await study();
  expect((await s.titer(["log"])).stdout).toContain("No results yet");
  const ids = [await s.run(), await s.run({ maxEvalInstances: 2, suite: "smoke" }), await s.run({ trials: 2 })].map(
    ({ manifest }) => manifest,
  );
  s.remove(".titer");
  expect(JSON.parse((await s.titer(["log", "--json"])).stdout).results.map(({ manifest }) => manifest)).toEqual(
    ids.toReversed(),
  );
  const lines = (await s.titer(["log", "--suite", "smoke"])).stdout.trim().split("\n");
  expect(lines).toEqual([
    expect.stringContaining("Manifest"),
    expect.stringContaining(`${ids[1].slice(7, 19)}  smoke`),
  ]);
});

test.each([
  [["run", "-m", "0"]],
  [["run", "--sample", "random"]],
  [["run", "--nonsense"]],
  [["rnu"]],
  [["run", "nothing.yaml:model=local/m"]],
  [["log", "--suite", ".."]],
])("%j exits 2 with a message and no stack", async (args) => {
  const s = await study();
  const { code, stdout, stderr } = await s.titer(args);
  expect([code, stdout, s.server.calls]).toEqual([2, "", []]);
  expect(stderr).toMatch(/^error: /);
  expect(stderr).not.toContain("    at ");
});

test("with --json, bad input is a JSON document too", async () => {
  const s = await study({ files: { "prompt.txt": "\n{qeustion}" } });
  const { code, stdout } = await s.titer(["run", "--json"]);
  expect([code, JSON.parse(stdout).error]).toEqual([
    2,
    { message: expect.stringContaining("Did you mean"), file: "prompt.txt", line: 2, column: 1 },
  ]);
});

test("a server's words can't drive the terminal", async () => {
  const s = await study({
    behaviour: ({ prompt }) =>
      prompt.includes("1") ? { status: 400, body: "\x1b[2J" } : { text: "yes", served: `\x1b[31m${prompt}` },
  });
  const { stdout, stderr } = await s.titer(["run"]);
  expect(stdout + stderr).toContain("\ufffd[2J");
  expect(stdout + stderr).not.toContain("\x1b");
});

test.each([
  ["SIGINT", 130],
  ["SIGHUP", 129],
] as const)("%s records the calls in flight, sends no more, and says how to go on", async (signal, code) => {
  const project = await study({ rows: 20 });
  const spawned = project.spawnTiter(["run", "-n", "3"]);
  const stopping = new Promise<string>((resolve) =>
    spawned.child.stderr.on("data", (text) => text.includes("Stopping") && resolve("yes")),
  );
  project.server.behaviour = () => stopping;
  await vi.waitUntil(() => project.server.calls.length === 3, 60_000);
  spawned.child.kill(signal);
  expect(await spawned).toMatchObject({ code, stderr: expect.stringContaining("the same command goes on") });
  expect((await project.run()).calls).toEqual({ made: 17, reused: 3, failed: 0 });
  expect(project.server.calls).toHaveLength(20);
});

test("a run goes on when its reader leaves", async () => {
  const s = await study();
  const spawned = s.spawnTiter(["run"]);
  spawned.child.stdout.destroy();
  spawned.child.stderr.destroy();
  expect([(await spawned).code, s.logLines().length]).toEqual([0, 1]);
});

test("commands that run at once in one process keep their own folders, output and exit codes", async () => {
  const [good, bad] = [await study(), await study({ files: { "prompt.txt": "{qeustion}" } })];
  expect(await Promise.all([good.json("run"), bad.json("run")])).toMatchObject([
    { code: 0, runs: [{ status: "complete" }] },
    { code: 2, error: { file: "prompt.txt" } },
  ]);
});

test("a command that waits for something that never comes exits 1, not 0", async () => {
  const project = await study({
    benchmark: { metrics: [{ name: "plugin.stall" }] },
    files: { "plugins/stall.ts": "await new Promise(() => {}); export {};" },
  });
  expect(await project.spawnTiter(["run"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The command stalled."),
  });
});
