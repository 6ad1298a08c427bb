import { existsSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../../../index.ts";
import { dividedAmong } from "../../../models/pace.ts";
import { batchProvider } from "../../support/batch-provider.ts";
import { loopback } from "../../support/loopback.ts";
import { gatherLedgers, shardsOf, storeOf } from "../../support/shards.ts";
import { agreeable, verdict } from "../../support/stand-in.ts";
import { cases, csv, jury, type Study, study } from "../../support/study.ts";

const share = (project: Study, shard: string, more = {}) => run({ ...project.here(more), shard });
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const bodies = (calls) => calls.map(({ raw }) => raw).sort();

test("any number of shards that can't see each other make one machine's calls, once each, and its manifests", async () => {
  const project = await study({
    benchmark: { metrics: [jury(["a"]), { name: "exact_match" }] },
    files: { "data.csv": csv([...cases(7), cases(7)[1]]) },
    // Both models and both trials agree, so their judge prompts are equal. One verdict takes a second attempt.
    behaviour: (call) => (call.model === "judge-a" && call.prompt.includes("case 3") ? "?" : agreeable(call)),
  });
  const entries = ["local/m", "local/other", "baseline/random"].map((model) => `bench.yaml:model=${model}`);
  const options = { entries, trials: 2 };
  const alone = (await project.report(options)).runs.map(({ manifest }) => manifest);
  const calls = bodies(project.server.take());

  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 6 }), async (count) => {
      for (const name of [".titer", "results", "titer.lock", ...shardsOf(count).map(storeOf)]) project.remove(name);
      const reports = await Promise.all(
        shardsOf(count).map((shard) => share(project, shard, { ...options, env: { TITER_STORE: storeOf(shard) } })),
      );
      expect(sum(reports.map(({ runs }) => runs[0].instances))).toBe(8);
      expect(reports.flatMap(({ runs }) => runs).filter(({ calls }) => calls.failed > 0)).toEqual([]);
      expect(bodies(project.server.take())).toEqual(calls);
      expect(["results", "titer.lock"].filter((name) => existsSync(project.path(name)))).toEqual([]);

      gatherLedgers(project, count);
      const { runs } = await project.report(options);
      expect(runs.map(({ manifest, calls }) => [manifest, calls.made])).toEqual(alone.map((id) => [id, 0]));
    }),
    { numRuns: 3, examples: [[1]] },
  );
});

test("a shard with nothing to do needs no key, and instances stay in their shard when the sample grows", async () => {
  const project = await study({ rows: 1, model: { api_key_env: "KEY" } });
  const outcomes = await Promise.allSettled(shardsOf(2).map((shard) => share(project, shard)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);

  const own = shardsOf(2)[outcomes.findIndex(({ status }) => status === "rejected")];
  project.write("data.csv", csv([cases(9)[0], ...cases(9).slice(1).reverse()]));
  await share(project, own, { env: { KEY: "k" } });
  expect(project.server.calls.map(({ prompt }) => prompt).join()).toContain("case 0");
});

test("the command exits 1 while its share has a failed call, and 0 once it is done", async () => {
  const project = await study({ behaviour: () => ({ status: 401 }) });
  const failed = await project.json("run", "--shard", "1/2");
  expect(failed).toMatchObject({ code: 1, runs: [{ status: "partial", manifest: null, scores: {} }] });

  project.server.behaviour = agreeable;
  const { code, stdout } = await project.titer(["run", "--shard", "1/2"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining(`Calls: ${failed.runs[0].instances} made, 0 reused`)]);
  expect((await project.status()).calls.needed).toBe(6 - failed.runs[0].instances);
});

test("shards divide the spending limit and the declared limits", async () => {
  const project = await study({ rows: 40, benchmark: { max_tokens: 1 }, model: { price: { input: 0, output: 1e6 } } });
  const reports = await Promise.all(shardsOf(2).map((shard) => share(project, shard, { maxCost: 7 })));
  expect(reports.map(({ runs }) => runs[0].usage[0].spent)).toEqual([3, 3]);
  expect(reports[0].warnings.join()).toContain("this shard's part of --max-cost");

  project.setModels({ limits: { concurrency: 3 } });
  project.server.mostInFlight = 0;
  project.server.behaviour = () => new Promise((answer) => setTimeout(answer, 5, "yes"));
  await share(project, "1/2");
  expect(project.server.mostInFlight).toBe(1);
  expect(dividedAmong(4, { concurrency: 2, requests_per_minute: 10, tokens_per_minute: 800 })).toEqual({
    concurrency: 1,
    requests_per_minute: 2.5,
    tokens_per_minute: 200,
  });
});

test("what shards ask again for under --retry-failed and a salt, the whole run finds", async () => {
  const project = await study({
    benchmark: { metrics: [jury(["a"])] },
    behaviour: ({ model, repeat }) => (model === "m" ? "yes" : repeat < 3 ? "?" : verdict(5)),
  });
  expect((await project.run({ salt: "s" })).status).toBe("incomplete");
  for (const shard of shardsOf(2)) await share(project, shard, { salt: "s", retryFailed: true });
  expect(await project.run({ salt: "s" })).toMatchObject({ status: "complete", calls: { made: 0 } });
});

test("each shard sends and collects its own batches", async () => {
  const provider = await batchProvider("openai-chat");
  const model = { base_url: `${provider.url}/v1`, batch: true };
  const project = await study({ model, benchmark: { metrics: [jury(["a"])] } });
  for (const shard of shardsOf(2)) await share(project, shard);
  expect([provider.batches.length, provider.billed.length]).toEqual([4, 12]);
  expect(await project.run()).toMatchObject({ status: "complete", calls: { made: 0 } });
});

test("a shard downloads a source, and leaves it to the whole run to pin", async () => {
  const host = await loopback(() => ({ body: csv(cases(4)) }));
  const project = await study({ benchmark: { dataset_file: undefined, source: { url: `${host.url}/data.csv` } } });
  await share(project, "1/1");
  expect(existsSync(project.path("titer.lock"))).toBe(false);
  expect(await project.run()).toMatchObject({ status: "complete", calls: { made: 0 } });
});

test("a shard that is not valid, or that no run could follow, is refused", async () => {
  const project = await study();
  for (const shard of ["0/2", "3/2", "1/0", "1", "", "1.5/2", "-1/2", "1/2/3", "1/99999"])
    await expect(share(project, shard)).rejects.toThrow(/^--shard: .* is not a shard\. Give I\/N/);
  await expect(share(project, "1/2", { disableCache: true })).rejects.toThrow("one new --salt");
  await expect(share(project, "1/2", { updateSources: true })).rejects.toThrow("pins no source");
  expect(project.server.calls).toEqual([]);
});
