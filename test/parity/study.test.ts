// A whole study on real data, as its author would type it: a pilot, a grid, a rename, a tag, an edit, and a fresh clone.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { folder, start } from "../support/folder.ts";
import { standIn } from "../support/stand-in.ts";
import { installed, SHARED_DATA } from "./peers.ts";

const PUBMED_QA =
  "https://raw.githubusercontent.com/pubmedqa/pubmedqa/1f00b98d5cc626844bf8c4ca513b6e62c40071ec/data/ori_pqal.json";
const MODELS = ["small", "mid", "big"];
const FOUR = { score: 4, explanation: "Synthetic." };

const helmFolder = () => {
  const lib = join(installed("python"), "lib");
  return join(lib, readdirSync(lib)[0], "site-packages/helm/benchmark");
};

test("a study on PubMedQA and ACI-Bench follows its edits, and its tag exports the same from a clone", async () => {
  // "yes" is the most common label and "maybe" the rarest, so a model that is told to guess gets worse.
  const server = await standIn(({ model, prompt }) => {
    if (model === "judge") return JSON.stringify({ accuracy: FOUR, completeness: FOUR, clarity: FOUR });
    return prompt.includes("Guess") ? "maybe" : model === "small" ? "no" : "yes";
  });
  const models = [...MODELS, "judge"].map((model) => [
    `local/${model}`,
    { api: "openai-chat", base_url: server.url, model },
  ]);
  const tested = MODELS.map((model) => `local/${model}`);
  const dir = folder({
    "pq/plain.txt": "Yes, no or maybe? {question}",
    "pq/careful.txt": "Think, then say yes, no or maybe. {question}",
    "pq/short.txt": "{question}",
    "pq/benchmark.yaml": stringify({
      name: "pq",
      description: "PubMedQA's questions alone.",
      access: "public",
      source: { url: PUBMED_QA },
      task: "classification",
      labels: ["yes", "no", "maybe"],
      fields: { question: "QUESTION" },
      answer: "final_decision",
      arguments: { prompt: { values: ["plain", "careful", "short"] } },
      prompt_file: `$\{prompt}.txt`,
    }),
    "titer.yaml": stringify(
      {
        declared_only: true,
        models: Object.fromEntries(models),
        judges: ["local/judge"],
        runs: [
          { benchmarks: ["pq"], models: tested, max_eval_instances: 100 },
          { benchmarks: ["aci_bench"], models: tested, max_eval_instances: 5 },
        ],
        gates: [{ run: "pq:prompt=plain,model=local/big", against: "v1", margin: 0.05 }],
      },
      { aliasDuplicateObjects: false },
    ),
  });
  const titerIn =
    (place: typeof dir) =>
    async (...args: string[]) => {
      const { code, stdout } = await place.titer([...args, "--json"], { TITER_MIRROR: join(SHARED_DATA, "mirror") });
      return { code, ...JSON.parse(stdout) };
    };
  const titer = titerIn(dir);
  const git = async (...args: string[]) =>
    expect(
      (await start("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], dir.root)).code,
    ).toBe(0);

  await titer("store", "add", ...["annotation", "run_specs", "scenarios"].map((name) => join(helmFolder(), name)));
  expect(await titer("run", "pq:prompt=plain,model=local/small", "-m", "5")).toMatchObject({ code: 0 });
  expect((await titer("run")).runs).toHaveLength(12);

  server.take();
  dir.write("titer.yaml", dir.read("titer.yaml").replaceAll("local/mid", "local/medium"));
  await titer("run");
  expect(server.take()).toEqual([]);
  const tagged = (await titer("tag", "v1")).results.map(({ name }) => name);
  expect([tagged.length, tagged.filter((name) => name.includes("local/medium")).length]).toEqual([12, 4]);
  expect(await titer("gate")).toMatchObject({ code: 0, ok: true });

  dir.edit("pq/plain.txt", "Yes", "Guess. Yes");
  expect(await titer("gate")).toMatchObject({ code: 1, gates: [{ reason: expect.stringContaining("stale") }] });
  await titer("run");
  expect(server.take()).toHaveLength(300);
  const changed = (await titer("diff", "v1")).runs.filter(({ change }) => change !== "same");
  expect(changed).toMatchObject(Array(3).fill({ name: expect.stringContaining("prompt=plain"), change: "changed" }));
  const worse = { code: 1, gates: [{ reason: expect.stringContaining("worse") }] };
  expect(await titer("gate")).toMatchObject(worse);
  expect(await titer("diff", "v2")).toMatchObject({ code: 2, error: { message: expect.stringContaining('"v1"') } });
  expect(await titer("explain", "big")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("aci_bench:") },
  });

  const clone = folder();
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Results");
  await git("clone", "--quiet", ".", clone.root);
  const exportIn = (place: typeof dir) => titerIn(place)("export", "--tag", "v1", "-o", "paper");
  expect(await exportIn(dir)).toMatchObject({ code: 0 });
  // A tag holds no text, so the clone can't show the prompt that was edited since, or HELM's wording.
  expect(await exportIn(clone)).toMatchObject({
    code: 0,
    warnings: expect.arrayContaining([expect.stringContaining("The methods lack some of the prompts")]),
  });
  expect(clone.filesUnder("paper")).toEqual(dir.filesUnder("paper"));
  const differing = dir.filesUnder("paper").filter((file) => dir.read(file) !== clone.read(file));
  expect(differing).toEqual(["paper/methods.md", "paper/prompts.tex"]);
  expect(await titerIn(clone)("gate")).toMatchObject(worse);
});
