import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { bundled } from "../../support/bundled.ts";
import { folder } from "../../support/folder.ts";
import { agreeable, countByModel } from "../../support/stand-in.ts";
import { JUDGE_PROMPT, jury, study } from "../../support/study.ts";

test("in an empty folder, a stranger gets the same result, then adds a metric and a model and pays only for the new", async () => {
  const author = await bundled({ model: { extra_body: { seed: 7, temperature: null } } });
  const stranger = folder();
  const imported = await stranger.json("import", author.bag);
  expect(imported).toMatchObject({
    code: 0,
    suite: "default",
    replies: 18,
    runs: [{ manifest: author.result.manifest, scores: author.result.scores }],
  });
  expect((await stranger.json("run")).runs).toMatchObject([
    { manifest: author.result.manifest, calls: { made: 0, reused: 18 } },
  ]);
  expect((await stranger.json("run", "--metric", "rouge_l")).runs[0].scores.rouge_l.mean).toBe(0.5);
  expect(author.server.take()).toEqual([]);
  expect((await stranger.titer(["explain", author.result.manifest])).stdout).toContain("6 imported from a bundle");

  const file = parse(stranger.read("titer.yaml"));
  file.models["local/other"] = { api: "openai-chat", base_url: author.server.url };
  file.runs[0].models.push("local/other");
  stranger.write("titer.yaml", stringify(file));
  expect((await stranger.json("run")).code).toBe(0);
  expect(countByModel(author.server.take())).toEqual({ other: 6 });
});

test("importing twice adds nothing, and bundling again gives the same id", async () => {
  const author = await bundled();
  const stranger = folder();
  await stranger.json("import", author.bag);
  const before = stranger.filesUnder(".");
  expect(await stranger.json("import", author.bag)).toMatchObject({ code: 0, replies: 0, written: [] });
  expect([stranger.filesUnder("."), (await stranger.json("log")).results.length]).toEqual([before, 1]);
  expect((await stranger.json("bundle", "-o", "again")).id).toBe(author.bundle.id);
});

test("a model with a revision or headers reuses the bundle's replies, and no key or permission is carried over", async () => {
  const author = await bundled({ model: { revision: "r1", allow_private: true, headers: { "x-team": "ward-7" } } });
  const stranger = folder();
  await stranger.json("import", author.bag);
  expect(stranger.read("titer.yaml")).not.toMatch(/allow_private|ward-7|127\.0/);
  expect((await stranger.json("run")).runs[0].manifest).toBe(author.result.manifest);
  expect(await stranger.json("run", "--trials", "2")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("known only by its recorded replies") },
  });
  expect((await stranger.json("run", "--trials", "2", "--offline")).runs[0].calls).toMatchObject({
    made: 0,
    failed: 6,
  });
});

test("a reply that was already in the store is still the one used, and the project's own files are left alone", async () => {
  const author = await bundled({ model: { revision: "r1" } });
  const rival = await study({
    model: { revision: "r1" },
    benchmark: { access: "public", metrics: [{ name: "exact_match" }, jury(["a", "b"])] },
    behaviour: (call) => (call.model === "m" ? "maybe" : agreeable(call)),
  });
  const own = await rival.run();
  const project = rival.read("titer.yaml");
  const imported = await rival.json("import", author.bag);
  expect(imported).toMatchObject({ code: 0, written: [], to_add: null });
  expect(imported.warnings.join()).toMatch(/other replies to 6 requests.*now stands for the imported/);
  rival.remove(".titer/index.sqlite");
  expect([(await rival.run()).manifest, rival.read("titer.yaml")]).toEqual([own.manifest, project]);
  expect((await rival.json("verify", author.result.manifest)).results[0].not_proved).toEqual([
    expect.stringContaining("itself received another reply"),
  ]);
  rival.setModels({ revision: "r2" });
  rival.edit("prompt.txt", "briefly", "fast");
  expect((await rival.json("import", author.bag)).warnings.join()).toMatch(
    /cases is kept.*prompt template.*local\/m has other settings/,
  );
});

test("paths that a benchmark file names are never followed out of its folder", async () => {
  const outside = folder({ "titer.yaml": "Answer. {question}" });
  const author = await bundled({
    benchmark: {
      name: "../up",
      prompt_file: outside.path("titer.yaml"),
      metrics: [jury(["a"], { prompt_file: ".git/config" })],
    },
    files: { ".git/config": JUDGE_PROMPT },
  });
  outside.remove("titer.yaml");
  const stranger = folder({ "titer.yaml": "suite: mine\n" });
  const { to_add } = await stranger.json("import", author.bag);
  expect(outside.filesUnder(".")).toEqual([]);
  expect(stranger.filesUnder("benchmarks")).toEqual(
    ["benchmark.yaml", "data.csv", "judge.txt", "prompt.txt"].map((name) => `benchmarks/_._up/${name}`),
  );
  stranger.write("titer.yaml", stranger.read("titer.yaml") + to_add);
  expect((await stranger.json("run")).runs).toMatchObject([{ scores: author.result.scores, calls: { made: 0 } }]);
});
