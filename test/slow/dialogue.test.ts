// Episodes along the whole path: sharing, shards, batches, the spending limit and drift.
import { expect, test } from "vitest";
import { run } from "../../index.ts";
import { batchProvider } from "../support/batch-provider.ts";
import { folder } from "../support/folder.ts";
import { clinic, DIALOGUE, interview } from "../support/interview.ts";
import { gatherLedgers, shardsOf, storeOf } from "../support/shards.ts";

const bodies = (calls) => calls.map(({ raw }) => raw).sort();

test("a stranger verifies a bundle of episodes, reads them, and runs them again without a call", async () => {
  const author = await interview({ access: "public" });
  const { manifest } = await author.run();
  author.server.take();
  expect(await author.titer(["bundle", "-o", "bag"])).toMatchObject({ code: 0 });
  const stranger = folder();
  expect(await stranger.titer(["verify", author.path("bag")])).toMatchObject({ code: 0 });
  expect(await stranger.json("import", author.path("bag"))).toMatchObject({ code: 0, replies: 14 });
  expect((await stranger.json("run")).runs).toMatchObject([{ manifest, calls: { made: 0, reused: 14 } }]);
  const { trials, simulated } = await stranger.json("explain", manifest, "--instance", "0");
  expect(simulated).toEqual({ patient: "You are ill. SECRET a" });
  expect(trials[0].transcript.slice(-3)).toEqual([
    { speaker: "model", text: "Final: cold", dropped: true },
    { speaker: "user", text: "What is it?" },
    { speaker: "model", text: "flu" },
  ]);
  expect(author.server.take()).toEqual([]);
});

test("no turn of a private benchmark is in a bundle, a page, an export or the results", async () => {
  const s = await interview({ access: "private" }, { model: { allow_private: true } });
  await s.run();
  for (const command of ["bundle", "report", "export"])
    expect(await s.titer([command, "-o", `shared/${command}`])).toMatchObject({ code: 0 });
  const files = ["shared", "results"].flatMap((name) => s.filesUnder(name));
  expect(files.length).toBeGreaterThan(10);
  expect(files.filter((name) => /SECRET|Pain [ab]\./.test(s.read(name)))).toEqual([]);
  expect(await s.titer(["verify", "shared/bundle"])).toMatchObject({ code: 0 });
});

test("a run that is killed in the middle of an episode repeats no recorded call", async () => {
  const s = await interview();
  const running = s.titer(["run", "-n", "1", "-m", "1"]);
  // Three turns are recorded by then, and the fourth is never answered.
  s.server.behaviour = async (call) => {
    if (s.server.calls.length === 4 && running.child.kill("SIGKILL")) await running;
    return clinic(call);
  };
  expect(await running).toMatchObject({ code: null });
  const before = s.server.take();
  expect(before.map(({ model }) => model)).toEqual(["other", "m", "other", "m"]);

  const { runs } = await s.json("run", "-m", "1");
  expect(runs).toMatchObject([{ status: "complete", calls: { made: 4, reused: 3 } }]);
  expect(bodies(s.server.take().filter(({ repeat }) => repeat > 0))).toEqual([before[3].raw]);
  for (const name of [".titer", "results", "titer.lock"]) s.remove(name);
  expect((await s.json("run", "-m", "1")).runs).toMatchObject([{ manifest: runs[0].manifest, calls: { made: 7 } }]);
});

test("shards make one machine's calls, once each", async () => {
  const s = await interview();
  const { manifest } = await s.run();
  const calls = bodies(s.server.take());
  for (const name of [".titer", "results", "titer.lock"]) s.remove(name);
  for (const shard of shardsOf(3)) await run({ ...s.here({ env: { TITER_STORE: storeOf(shard) } }), shard });
  expect(bodies(s.server.take())).toEqual(calls);
  gatherLedgers(s, 3);
  expect(await s.run()).toMatchObject({ manifest, calls: { made: 0 } });
});

test("with batches, each turn of all the episodes is one batch", async () => {
  const provider = await batchProvider("openai-chat");
  const s = await interview(
    { system_prompt: "Diagnose {turns}.", dialogue: { patient: DIALOGUE.patient, max_turns: 2 } },
    { model: { base_url: `${provider.url}/v1`, batch: true } },
  );
  expect(await s.run()).toMatchObject({ status: "complete", calls: { made: 8 } });
  expect(provider.batches.map(({ requests }) => requests.length)).toEqual([2, 2, 2, 2]);
});

test("the spending limit counts the patient, and the run goes on without repeating a turn", async () => {
  const s = await interview({ max_tokens: 50 }, { model: { price: { input: 0, output: 10_000 } } });
  const { estimate } = await s.status();
  expect(
    estimate.map(({ model, calls, at_most, cost_at_limit }) => [model, calls, at_most.calls, cost_at_limit]),
  ).toEqual([
    ["local/m", 4, 42, 21],
    ["local/other", 2, 40, 20],
  ]);
  // A call costs a cent, and could cost fifty.
  const stopped = await s.run({ maxCost: 0.545 });
  expect(stopped).toMatchObject({ status: "incomplete", calls: { made: 5 } });
  expect(await s.run()).toMatchObject({ status: "complete", calls: { made: 9 } });
  expect(s.server.calls.filter(({ repeat }) => repeat > 0)).toEqual([]);
});

test("drift plays the episodes again, and notices another model behind the patient", async () => {
  const s = await interview();
  await s.run();
  s.server.take();
  expect(await s.json("drift")).toMatchObject({ ok: true });
  expect(s.server.take()).toHaveLength(14);
  s.server.behaviour = (call) => ({ text: clinic(call), ...(call.model === "other" && { served: "newer" }) });
  const { code, stdout } = await s.titer(["drift"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("local/other")]);
});
