import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/folder.ts";
import { verdict } from "../support/stand-in.ts";
import { jury, type Study, study } from "../support/study.ts";

const runs = (project: Study, models: Record<string, string>) =>
  project.write(
    "titer.yaml",
    JSON.stringify({
      models: Object.fromEntries(
        Object.entries({ ...models, "local/judge-a": "judge-a", "local/judge-b": "judge-b" }).map(([name, model]) => [
          name,
          { api: "openai-chat", base_url: project.server.url, model, price: { input: 1, output: 2 } },
        ]),
      ),
      runs: [{ benchmarks: ["bench.yaml"], models: Object.keys(models) }],
    }),
  );

/** The model "good" is right unless the prompt says "Guess", and any other says yes. */
const tagged = async (models: Record<string, string>, judged = false) => {
  const project = await study({
    benchmark: { access: "public", metrics: [{ name: "exact_match" }, ...(judged ? [jury(["a", "b"])] : [])] },
    behaviour: ({ model, prompt }) => {
      const number = Number(/case (\d+)/.exec(prompt)?.[1]);
      if (model.startsWith("judge")) return verdict(1 + (number % 4), model === "judge-a" ? 2 : 1 + (number % 3));
      if (model !== "good") return "yes";
      return prompt.includes("Guess") ? "maybe" : ["yes", "no"][number % 2];
    },
  });
  runs(project, models);
  const report = await project.report();
  expect(await project.json("tag", "v1")).toMatchObject({ code: 0, name: "v1", created: true });
  return { ...project, ids: Object.fromEntries(report.runs.map(({ model, manifest }) => [model, manifest])) };
};

const filesIn = (root: string) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(join(root, path)).isFile())
      .map((path) => [path, readFileSync(join(root, path), "utf8")]),
  );

test("a result is found by a run's name, a part of it or NAME@TAG, and doubt is an error", async () => {
  const project = await tagged({ "local/m": "good", "local/m2": "other", "local/x@v1": "third" });
  const found = async (typed: string) => {
    const { manifest, error } = await project.json("explain", typed, "--instance", "id0");
    return manifest ?? error.message;
  };
  const { "local/m": m, "local/m2": m2, "local/x@v1": x } = project.ids;
  expect(await found("cases:model=local/m")).toBe(m);
  expect(await found("m2")).toBe(m2);
  expect(await found("local/m")).toMatch(/could be "cases:model=local\/m" .* and "cases:model=local\/m2"/);
  expect(await found("cases:model=local/x@v1")).toBe(x);
  expect(await found("x@v1@v1")).toBe(x);
  expect(await found("x@v1")).toContain("could be a result in a tag");
  expect(await found("m2@v2")).toMatch(/no tag "v2".*It has "v1"/);
  expect(await project.json("verify", "local/m2")).toMatchObject({ code: 0 });

  project.write(`results/default/${"ca".padEnd(64, "0")}.json`, "{}");
  expect(await found("ca")).toMatch(/could be .*ca0000000000.*"cases:model=local\/m"/);
});

test("a clone with no store exports a tag byte for byte, whatever was edited since, and notices damage", async () => {
  const project = await tagged({ "local/m": "good", "local/other": "other" }, true);
  await project.titer(["export", "-o", "then"]);
  project.write("prompt.txt", "Guess. {question}");
  await project.report();
  expect(await project.json("tag", "v1")).toMatchObject({ code: 2, error: { message: /never moved/ } });
  for (const name of ["V1", "../v2", "a@b", "nul"]) expect(await project.json("tag", name)).toMatchObject({ code: 2 });

  const clone = folder({ "titer.yaml": "{}" });
  cpSync(join(project.root, "results"), join(clone.root, "results"), { recursive: true });
  expect(JSON.stringify(filesIn(clone.root))).not.toContain("urgent");
  const warnings = [expect.stringContaining("The methods lack some of the prompts")];
  expect(await clone.json("export", "--tag", "v1", "-o", "out")).toMatchObject({ code: 0, warnings });
  // A tag holds no text, and these files quote the benchmark's.
  const fromResults = (root: string) =>
    Object.entries(filesIn(root)).filter(([path]) => !/^(methods|prompts|tripod-llm)\./.test(path));
  expect(fromResults(join(clone.root, "out"))).toEqual(fromResults(join(project.root, "then")));
  expect(clone.read("out/methods.md")).toContain("All calls were made on");
  for (const file of ["bench.yaml", "data.csv", "judge.txt", "prompt.txt"]) clone.write(file, project.read(file));
  expect(await clone.json("export", "--tag", "v1", "-o", "out")).toMatchObject({ code: 0, warnings });
  expect(clone.read("out/methods.md")).toContain("Synthetic.");
  expect(clone.read("out/methods.md")).not.toContain("Guess");
  clone.write("prompt.txt", "Answer briefly. {question}");
  expect((await clone.json("export", "--tag", "v1", "-o", "out")).warnings ?? []).toEqual([]);
  expect(filesIn(join(clone.root, "out"))).toEqual(filesIn(join(project.root, "then")));
  const pair = ["compare", "local/m@v1", "other@v1"];
  expect(await clone.json(...pair)).toEqual({ ...(await project.json(...pair)), code: 0 });

  const values = join(clone.root, "results/default/tagged/values");
  const [path, text] = Object.entries(filesIn(values)).find(([, text]) => text.includes('"exact_match":0')) ?? [];
  writeFileSync(join(values, path), text.replace('"exact_match":0', '"exact_match":1'));
  const { code, stderr } = await clone.titer(["export", "--tag", "v1", "-o", "out"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("missing or damaged")]);
});

test("diff and log say what changed since a tag, and know a renamed model", async () => {
  const project = await tagged({ "local/m": "good", "local/old": "other" });
  expect((await project.json("diff", "v1")).runs.map(({ change }) => change)).toEqual(["same", "same"]);
  project.write("prompt.txt", "Guess. {question}");
  runs(project, { "local/m": "good", "local/new": "other" });
  await project.report();

  const found = await project.json("diff", "v1");
  expect(found.runs).toMatchObject([
    { change: "changed", causes: ["prompt template"], first: { score: 1 }, second: { score: 0 } },
    { change: "added", renamed_from: "cases:model=local/old", causes: ["prompt template", "model"] },
    { change: "removed", renamed_to: "cases:model=local/new" },
  ]);
  expect(found.standings.map(({ name, first, second }) => [name, first.rank.rank, second.rank.rank])).toEqual([
    ["local/new", 2, 1],
    ["local/m", 1, 2],
  ]);
  expect((await project.titer(["diff", "v1"])).stdout).toMatch(/\+Guess[\s\S]*1\.000 +0\.000 +-1\.000/);
  expect((await project.json("diff", "v2")).error.message).toContain('The tags are "v1"');

  const { tags } = await project.json("tag");
  await project.titer(["bundle", "--tag", "v1", "-o", "v1.zip"]);
  rmSync(join(project.root, "results/default/tagged"), { recursive: true });
  for (const name of ["v1.zip", tags[0].leaderboard])
    expect(await project.json("diff", name)).toMatchObject({ runs: found.runs, standings: found.standings });

  const { results } = await project.json("log");
  expect(results.filter(({ model }) => model === "local/m")).toMatchObject([
    { causes: ["prompt template"], previous: { manifest: project.ids["local/m"] } },
    { causes: [], previous: null },
  ]);
});
