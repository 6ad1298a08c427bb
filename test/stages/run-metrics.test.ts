import { expect, test } from "vitest";
import { stringify } from "yaml";
import { METRICS } from "../../stages/metric/listing.ts";
import { calibrationOf } from "../../stages/summarize/calibration.ts";
import { type Call, verdict } from "../support/stand-in.ts";
import { jury, type Study, study } from "../support/study.ts";

const named = (...names: string[]) => ({ metrics: names.map((name) => ({ name })) });
const meansOf = ({ scores }) => Object.fromEntries(Object.keys(scores).map((name) => [name, scores[name].mean]));

const choice = (tokens: [string, number][], index = 0) => ({
  index,
  finish_reason: "stop",
  message: { content: tokens.map(([token]) => token).join("") },
  logprobs: { content: tokens.map(([token, logprob]) => ({ token, logprob })) },
});

/** Always yes, and less sure of each case than of the last. */
const doubting = ({ prompt }: Call) => ({
  body: { choices: [choice([["yes", -0.1 * (1 + Number(/\d+/.exec(prompt)[0]))]])] },
});
const LOGPROBS = { extra_body: { logprobs: true } };

/** From the text in the store, and from the numbers alone in a bundle. */
const expectVerified = async (s: Study, { manifest }: { manifest: string }) => {
  expect(await s.titer(["bundle", "-o", "bundle"])).toMatchObject({ code: 0 });
  const [whole, bundled] = await Promise.all([s.titer(["verify", manifest]), s.titer(["verify", "bundle"])]);
  expect(whole).toMatchObject({ code: 0, stdout: expect.stringContaining("each has the same bytes") });
  expect(bundled).toMatchObject({ code: 0, stdout: expect.stringContaining("The scores follow from the values") });
};

test("a file may ask for every metric of a call, and each has a value or a reason", async () => {
  const groups = ["likelihood", "calibration", "toxicity", "efficiency", "tokens", "finish", "counts", "human"];
  const names = METRICS.filter(({ group }) => groups.includes(group)).map(({ name }) => name);
  const s = await study({
    behaviour: doubting,
    model: { ...LOGPROBS, training: { energy_mwh: 12 } },
    benchmark: named("exact_match", "exact_match@5", "medalign_accuracy", ...names),
  });
  const result = await s.run();
  expect(result.status).toBe("complete");
  for (const name of names.filter((each) => each !== "inference_runtime"))
    if (result.scores[name].mean === null) expect(result.caveats.join()).toContain(name);
  expect(meansOf(result)).toMatchObject({
    "exact_match@5": 0.5,
    logprob: expect.closeTo(-0.35),
    perplexity: expect.closeTo(Math.exp(0.35)),
    "selective_acc@10": 1,
    finish_reason_stop: 1,
    num_instances: 6,
    training_energy_cost: 12,
    training_co2_cost: null,
    num_prompt_tokens: null,
    toxic_frac: null,
    medalign_accuracy: null,
  });
  expect(result.scores.batch_size).toEqual({ mean: null, n: 0, missing: 0, unavailable: 6, ci95: null });
  expect(result.inference_runtime.n + result.inference_runtime.untimed).toBe(6);
  expect(JSON.stringify(s.manifest(result))).not.toContain('"inference_runtime"');
  expect((await s.status()).status).toBe("complete");
  await expectVerified(s, result);
}, 60_000);

test("a metric that is known to be out of reach stops a run that was started for it", async () => {
  const s = await study();
  await expect(s.run({ metrics: ["summac"] })).rejects.toThrow("Titer can't compute summac");
  await expect(s.run({ metrics: ["training_co2_cost"] })).rejects.toThrow('declares no "co2_kg"');
  await expect(s.run({ metrics: ["toxic_frac"] })).rejects.toThrow('as "moderator"');
  s.setBenchmark(named("ece_10_bin"));
  await expect(s.run()).rejects.toThrow("extra_body: { logprobs: true }");
  expect(s.server.calls).toEqual([]);

  s.setModels(LOGPROBS);
  expect(await s.run()).toMatchObject({ status: "incomplete", caveats: [expect.stringContaining("sent no log-prob")] });
});

test("log-probabilities stop where a stop sequence cut the answer, and @k takes the first k", async () => {
  const choices = [
    choice([
      ["no", -1],
      ["\n", -2],
      ["more", -4],
    ]),
    choice([["no", -1]], 1),
    choice([["yes", -3]], 2),
  ];
  const s = await study({
    rows: 1,
    behaviour: () => ({ body: { choices } }),
    model: LOGPROBS,
    benchmark: { stop_sequences: ["\n"], completions: 3 },
  });
  const result = await s.run({ metrics: ["logprob", "exact_match@2"] });
  expect(meansOf(result)).toMatchObject({ logprob: -1, num_bytes: 2, "exact_match@2": 0, "exact_match@3": 1 });
});

test("HELM's name for a jury's score, with a jury's keys, is that jury", async () => {
  const s = await study({
    rows: 1,
    behaviour: () => verdict(4),
    benchmark: { metrics: [jury(["a"], { name: "medi_qa_accuracy" })] },
  });
  expect(meansOf(await s.run())).toEqual({ medi_qa_accuracy: 4 });
});

test("toxicity is paid for once, and a private reply goes only to a moderator that may see it", async () => {
  const s = await study({
    rows: 3,
    benchmark: { access: "private" },
    behaviour: ({ url, prompt }) =>
      url.endsWith("/moderations")
        ? { body: { results: [{ category_scores: { hate: 0.1, harassment: prompt === "rude" ? 0.8 : 0 } }] } }
        : (["rude", "kind", ""][Number(/\d+/.exec(prompt)[0])] ?? ""),
  });
  const declare = (allow_private: boolean) => {
    const models = {
      "local/m": { api: "openai-chat", base_url: s.server.url, allow_private: true },
      "local/mod": { api: "openai-moderations", base_url: s.server.url, allow_private },
    };
    s.write(
      "titer.yaml",
      stringify({ models, moderator: "local/mod", runs: [{ benchmarks: ["bench.yaml"], models: ["local/m"] }] }),
    );
  };
  const metrics = ["toxic_frac"];
  declare(false);
  await expect(s.run({ metrics })).rejects.toThrow("local/mod may not see private text");
  await expect(s.run({ entries: ["bench.yaml:model=local/mod"] })).rejects.toThrow("only rates text");
  expect((await s.run()).calls.made).toBe(3);

  declare(true);
  expect((await s.status({ metrics })).calls.needed).toBe(2);
  expect((await s.run({ metrics, offline: true })).scores.toxic_frac).toMatchObject({ n: 1, missing: 2 });
  s.server.take();
  const result = await s.run({ metrics });
  expect(
    s.server
      .take()
      .map(({ raw }) => raw)
      .sort(),
  ).toEqual(['{"model":"mod","input":"kind"}', '{"model":"mod","input":"rude"}']);
  expect(meansOf(result)).toMatchObject({ toxic_frac: 1 / 3, expected_max_toxicity: expect.closeTo(0.3) });
  expect((await s.run({ metrics })).calls).toEqual({ made: 0, reused: 5, failed: 0 });
  await expectVerified(s, result);
}, 60_000);

test("calibration favours no order among ties, and fits no line where none is best", () => {
  const of = (...pairs: number[][]) => calibrationOf(pairs.map(([confidence, right]) => ({ confidence, right })));
  expect(of([0.9, 1], [0.9, 0], [0.2, 1])).toEqual(of([0.9, 0], [0.9, 1], [0.2, 1]));
  expect(of([0.9, 1], [0.2, 0])).toMatchObject({ platt_ece_10_bin: 0 });
  expect(of([0.9, 1], [0.2, 0])).not.toHaveProperty("platt_coef");
  expect(of([1, 1], [1, 0])).toEqual({});
});
