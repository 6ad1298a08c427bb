import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { agreeable } from "../support/stand-in.ts";
import { jury, study } from "../support/study.ts";

const sha256 = (text: string) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const everything = {
  benchmark: { max_tokens: 9, metrics: [{ name: "rouge_l" }, jury(["a"])] },
  model: { revision: "r1", extra_body: { seed: 7 } },
};

test("a manifest is named by the digest of its bytes, and cites every input of the result", async () => {
  const s = await study(everything);
  const result = await s.run({ maxEvalInstances: 4 });
  const cited = (file: string) => ({ file, digest: sha256(s.read(file)) });
  const { messages: _, ...sent } = s.server.calls[0].body;

  expect(sha256(s.read(`results/default/${result.manifest.slice(7)}.json`))).toBe(result.manifest);
  expect(s.manifest(result)).toMatchObject({
    format: 3,
    status: "complete",
    titer: { version, code: expect.stringMatching(/^sha256:/) },
    benchmark: { name: "cases", ...cited("bench.yaml") },
    data: [cited("data.csv")],
    prompt: cited("prompt.txt"),
    sample: { method: "helm", rows: 6, instances: 4, trials: 1 },
    model: { name: "local/m", endpoint: { revision: "r1" }, served: [{ model: "m", replies: 4 }] },
    jury: {
      prompt: cited("judge.txt"),
      criteria: ["accuracy", "clarity"],
      scale: [1, 5],
      quorum: 1,
      judges: [{ name: "local/judge-a" }],
    },
    main_metric: "rouge_l",
    metrics: ["rouge_l", "jury_score", "rouge_1", "rouge_2"],
  });
  expect(s.manifest(result).model.parameters).toEqual(sent);
});

test("every digest of a file or an output in a manifest leads to a blob", async () => {
  const s = await study(everything);
  const { titer: _, ...cited } = s.manifest(await s.run());
  const stored = s.filesUnder(".titer/blobs").map((name) => sha256(s.read(name)));
  expect(new Set(JSON.stringify(cited).match(/sha256:\w+/g))).toEqual(new Set(stored));
});

test("the id depends on no path, host, time or order of replies, and results hold none of those, nor any row", async () => {
  const [one, two] = [await study(everything), await study(everything)];
  two.server.behaviour = async (call) => {
    await sleep(60 - 10 * Number(/\d/.exec(call.prompt)));
    return agreeable(call);
  };
  const absolute = await two.run({
    entries: [`medhelm_configurable_benchmark:model=local/m,config_path=${two.path("bench.yaml")}`],
    numThreads: 6,
  });
  expect(absolute.manifest).toBe((await one.run({ numThreads: 1 })).manifest);
  expect(two.filesUnder("results").map(two.read).join()).not.toMatch(/urgent|127\.0\.0\.1|titer-/);
});

test("a manifest that was edited or deleted is written again, with no new log line", async () => {
  const s = await study();
  const result = await s.run();
  const name = `results/default/${result.manifest.slice(7)}.json`;
  s.edit(name, '"mean": 0.5', '"mean": 0.9');
  await s.run();
  expect([sha256(s.read(name)), s.logLines().length]).toEqual([result.manifest, 1]);
});

test("a log with a merge conflict stops the run before any call", async () => {
  const s = await study({ files: { "results/default/log.jsonl": "\n<<<<<<< HEAD\n" } });
  await expect(s.run()).rejects.toThrow("results/default/log.jsonl:2: this line is not a logged result.");
  expect(s.server.calls).toEqual([]);
});
