import { expect, test } from "vitest";
import { digestOf } from "../../cache/digest.ts";
import { bundle, compare, instances, verify } from "../../index.ts";
import { bytesOf } from "../../manifests/manifest.ts";
import { folder } from "../support/folder.ts";
import type { Behaviour } from "../support/stand-in.ts";
import { study } from "../support/study.ts";

/** The replies of m and of other to each case. */
const REPLIES = [
  ["good 0", "bad"],
  ["good 1", "bad"],
  ["bad", "good 2"],
  ["same", " same\n"],
  ["", "bad"],
  ["bad", ""],
  ["plain", "simple"],
  ["good 7", "bad"],
];

/** A judge picks a good reply. Without one, it picks whichever comes first. */
const behaviour: Behaviour = ({ model, prompt }) => {
  if (!model.startsWith("judge")) return REPLIES[Number(/\d+/.exec(prompt))][model === "m" ? 0 : 1];
  if (model === "judge-b" && prompt.includes("good 7")) return '{"winner": "neither"}';
  return JSON.stringify({ explanation: "e", winner: /<reply_b>\s*good/.test(prompt) ? "B" : "A" });
};

const judged = async (benchmark: Record<string, unknown> = { access: "public", license: "MIT" }, model = {}) => {
  const project = await study({ rows: 8, behaviour, benchmark, model: { price: { input: 1, output: 1 }, ...model } });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  project.server.calls.length = 0;
  const here = { cwd: project.root, env: {} };
  const judge = (more = {}) => compare("local/m", "local/other", { ...here, judges: ["local/judge-a"], ...more });
  return { project, here, judge };
};

test("a comparison is priced first, is judged in both orders, and is paid for once", async () => {
  const { project, here, judge } = await judged();
  expect(await judge({ dryRun: true })).toMatchObject({ manifest: null, estimate: [{ calls: 10 }] });
  expect(await judge({ maxCost: 0 })).toMatchObject({ status: "incomplete", n: 3, missing: 5 });
  expect(project.server.calls).toEqual([]);

  const found = await judge();
  expect(found).toMatchObject({
    status: "complete",
    wins: 4,
    ties: 2,
    losses: 2,
    win_rate: 5 / 8,
    calls: { made: 10 },
  });
  expect(found.order_changed).toMatchObject({ mean: 1 / 5, n: 5 });
  // The exact sign test of 4 against 2.
  expect(found.p_value).toBeCloseTo((2 * (1 + 6 + 15)) / 64);
  expect(await judge()).toMatchObject({ manifest: found.manifest, estimate: [], calls: { made: 0, reused: 10 } });
  const swapped = await compare("local/other", "local/m", { ...here, judges: ["local/judge-a"] });
  expect(swapped).toMatchObject({ wins: 2, ties: 2, losses: 4 });
  expect(project.server.calls).toHaveLength(10);
  expect(project.logLines()).toHaveLength(2);

  for await (const { row, trials } of instances(found.manifest, here))
    expect(trials[0].values.wins, row.pair_instance).toBe(Number(/^id[0157]$/.test(row.pair_instance)));
});

test("an invalid verdict leaves its pair missing", async () => {
  const { project } = await judged();
  const args = ["compare", "local/m", "local/other", "--judge", "local/judge-a", "--judge", "local/judge-b"];
  const { code, stdout, stderr } = await project.titer([...args, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ status: "incomplete", n: 7, missing: 1, wins: 3, ties: 2, losses: 2 });
  expect([code, stderr]).toEqual([1, expect.stringContaining("The comparison needs 20 calls.")]);
});

test("a template can show the row's columns, and one that would waste the calls is refused", async () => {
  const { project, judge } = await judged();
  for (const text of ["{RESPONSE_A} {RESPONSE_B}", "{RESPONSE_A} winner", "{RESPONSE} {RESPONSE_B} winner"]) {
    project.write("own.txt", text);
    await expect(judge({ judgePrompt: "own.txt" })).rejects.toThrow("own.txt:1");
  }
  project.write("own.txt", "{question} {GOLD_RESPONSE} {RESPONSE_A} <reply_b>{RESPONSE_B} winner?");
  const { manifest, wins } = await judge({ judgePrompt: "own.txt" });
  expect(wins).toBe(4);
  expect(project.server.calls.map(({ prompt }) => prompt)).toContain(
    "Is case 0 urgent? yes bad <reply_b>good 0 winner?",
  );
  expect((await verify(manifest, { cwd: project.root, env: {} })).status).toBe("verified");
});

test("it is verified, bundled and imported, and can't be passed off as a comparison of other results", async () => {
  const { project, here, judge } = await judged();
  await judge({ maxCost: 0 });
  const { manifest } = await judge();
  expect((await verify(manifest, here)).status).toBe("verified");
  expect((await bundle({ ...here, output: "out" })).head_to_head).toEqual([manifest]);
  expect(project.read("out/data/tables/head-to-head.csv")).toContain("local/judge-a,8,0,4,2,2,0.625,");

  const reader = await study();
  reader.write("titer.yaml", project.read("titer.yaml"));
  const there = { cwd: reader.root, env: {} };
  expect(await verify(project.path("out"), there)).toMatchObject({
    status: "verified",
    results: [{}, {}, { manifest }],
  });
  expect((await reader.titer(["import", project.path("out")])).code).toBe(0);
  expect((await compare("local/m", "local/other", { ...there, judges: ["local/judge-a"] })).calls.made).toBe(0);

  const forged = JSON.stringify(project.manifest({ manifest }));
  const [a, b] = JSON.parse(forged).jury.compares.map((id: string) => id.slice(7));
  const turned = forged.replace(`["sha256:${a}","sha256:${b}"]`, `["sha256:${b}","sha256:${a}"]`);
  const bytes = bytesOf(
    JSON.parse(turned.replaceAll(`${a.slice(0, 12)}-vs-${b.slice(0, 12)}`, `${b.slice(0, 12)}-vs-${a.slice(0, 12)}`)),
  );
  project.write(`results/default/${digestOf(bytes).slice(7)}.json`, bytes);
  expect((await verify(digestOf(bytes), here)).results[0].failed).toEqual([
    expect.stringContaining("are not the replies of"),
  ]);
});

test("private text goes only to a judge that may see it, and stays out of results and bundles", async () => {
  const { project, here, judge } = await judged({ access: "private" }, { allow_private: true });
  await judge();
  await bundle({ ...here, output: "out" });
  expect((await verify(project.path("out"), { cwd: folder().root, env: {} })).status).toBe("partial");
  for (const file of [...project.filesUnder("out"), ...project.filesUnder("results")])
    expect(project.read(file), file).not.toMatch(/urgent|good 0/);

  project.setModels({ allow_private: false });
  await expect(judge()).rejects.toThrow("may not see private text");
  expect((await project.titer(["store", "purge", "cases", "--yes"])).code).toBe(0);
  for (const file of project.filesUnder(".titer")) expect(project.read(file), file).not.toContain("good 0");
});

test("for multiple choice, the judge is shown the options that the letters stand for", async () => {
  const project = await study({
    behaviour: ({ model }) => ({ m: "A", other: "B" })[model] ?? '{"winner": "tie"}',
    files: {
      "data.csv": "question,one,two,answer\nWhich first?,fluids,surgery,fluids\n",
      "bench.yaml":
        "{ name: cases, source: { path: data.csv }, task: multiple_choice, input: question, options: [one, two], answer: answer }",
    },
  });
  await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  const found = await compare("local/m", "local/other", { cwd: project.root, env: {}, judges: ["local/judge-a"] });
  expect(found).toMatchObject({ ties: 1, order_changed: { mean: 0 } });
  expect(project.server.calls.at(-1).prompt).toMatch(/[AB]\. surgery/);
});

test("the methods report a comparison", async () => {
  const { project, judge } = await judged();
  await judge();
  await project.json("export", "-o", "paper");
  expect(project.read("paper/methods.md")).toMatch(
    /8 pairs, .* had 4 wins, 2 ties and 2 losses .* win rate was 0\.625/,
  );
});

test("purging the second result's benchmark deletes the pairs, and says where the verdicts stay", async () => {
  const { project, here } = await judged();
  project.write("second.yaml", project.read("bench.yaml").replace("name: cases", "name: second"));

  await project.run({ entries: ["second.yaml:model=local/other"] });
  const { manifest } = await compare("cases:model=local/m", "second:", { ...here, judges: ["local/judge-a"] });
  const { stdout, stderr, code } = await project.titer(["store", "purge", "second", "--yes"]);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("stays for cases")]);
  expect(await project.json("explain", manifest, "--instance", "id2")).toMatchObject({ row: null });
});
