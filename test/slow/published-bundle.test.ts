import { parse as parseCsv } from "csv-parse/sync";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { bundled } from "../support/bundled.ts";
import { folder, sha256, start } from "../support/folder.ts";
import { failures } from "../support/forgery.ts";
import { loopback } from "../support/loopback.ts";
import { countByModel } from "../support/stand-in.ts";
import { cases, csv, jury, study } from "../support/study.ts";

test("a source that is left out is in no file, and the check is complete once it is fetched", async () => {
  const files = { "/rows.csv": csv(cases(6)), "/specs.py": 'INSTRUCTIONS = "Be brief."\n' };
  const host = await loopback(({ url }) => ({ body: files[url] }));
  const origin = `http://127.0.0.1:${host.port}`;
  const author = await bundled({
    benchmark: {
      dataset_file: undefined,
      source: { url: `${origin}/rows.csv` },
      wording: { system: { url: `${origin}/specs.py`, sha256: sha256(files["/specs.py"]), line: 1 } },
      // biome-ignore lint/suspicious/noTemplateCurlyInString: This is a benchmark file's placeholder.
      system_prompt: "${system}",
    },
  });
  const unknown = ({ warnings }) => warnings.filter((text) => text.includes("right to redistribute"));
  expect(unknown(author.bundle)).toEqual([
    expect.stringContaining("--leave-out cases"),
    expect.stringContaining(`--leave-out ${origin}/specs.py`),
  ]);
  expect((await author.json("bundle", "-o", "lean", "--leave-out", "casse")).code).toBe(2);
  const lean = await author.json("bundle", "-o", "lean", "--leave-out", "cases", "--leave-out", "specs.py");
  expect([unknown(lean), lean.left_out]).toEqual([[], [`${origin}/rows.csv`, `${origin}/specs.py`]]);
  expect(author.filesUnder("lean").filter((path) => /urgent|INSTRUCTIONS/.test(author.read(path)))).toEqual([]);
  expect(JSON.parse(author.read("lean/data/ro-crate-metadata.json"))["@graph"]).toContainEqual(
    expect.objectContaining({ url: `${origin}/rows.csv`, identifier: `sha256:${sha256(files["/rows.csv"])}` }),
  );

  await author.json("export", "-o", "paper", "--leave-out", "cases", "--leave-out", "specs.py");
  expect(author.read("paper/availability.tex")).toContain("but no copy of");
  expect(author.read("paper/methods.md")).toBe(author.read("lean/data/methods.md"));

  const [stranger, path, asked] = [folder(), author.path("lean"), host.seen.length];
  expect(await stranger.json("verify", path)).toMatchObject({ code: 0, status: "partial" });
  expect(host.seen.length).toBe(asked);
  expect(await stranger.json("verify", path, "--fetch")).toMatchObject({ code: 0, status: "verified" });
  expect(stranger.filesUnder(".")).toEqual([]);
  await stranger.json("import", path);
  files["/rows.csv"] = csv(cases(7));
  expect((await stranger.json("run")).runs).toMatchObject([{ scores: author.result.scores, calls: { made: 0 } }]);
  expect(await folder().json("verify", path, "--fetch")).toMatchObject({
    status: "partial",
    warnings: expect.arrayContaining([expect.stringContaining("has changed")]),
  });
});

test("a signature leaves the id alone, ssh-keygen accepts it, and another key or bundle fails", async () => {
  const author = await bundled({ benchmark: { metrics: [{ name: "exact_match" }] } });
  for (const key of ["mine", "other"]) {
    await start("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key], author.root);
    author.write(`${key}.allowed`, `${key} ${author.read(`${key}.pub`)}`);
  }
  expect((await author.json("bundle", "-o", "b.zip", "--sign", "data.csv")).code).toBe(2);
  expect(await author.json("bundle", "-o", "b.zip", "--sign", "mine")).toMatchObject({
    id: author.bundle.id,
    signature: "b.zip.sig",
  });
  const plain = "ssh-keygen -Y verify -f mine.allowed -I mine -n titer -s b.zip.sig < bag/manifest-sha256.txt";
  expect((await start("sh", ["-c", plain], author.root)).code).toBe(0);
  const verdict = (path: string, signers: string) => author.json("verify", path, "--signers", signers);
  expect(await verdict("b.zip", "mine.allowed")).toMatchObject({ code: 0, status: "verified" });
  expect(await verdict("b.zip", "other.allowed")).toMatchObject({ code: 1, status: "failed" });
  expect(await verdict("bag", "mine.allowed")).toMatchObject({
    code: 1,
    failed: [expect.stringContaining("not signed")],
  });
  expect((await verdict("b.zip", "absent")).code).toBe(2);

  author.edit("prompt.txt", "briefly", "fast");
  await author.run();
  await author.json("bundle", "-o", "revised", "--replaces", author.bundle.id);
  const history = [author.bundle.id, "1 other result for cases"];
  expect((await author.json("verify", "revised")).notes).toEqual(history.map((text) => expect.stringContaining(text)));
  for (const text of history) expect(author.read("revised/data/README.md")).toContain(text);
  author.write("revised.sig", author.bytes("b.zip.sig"));
  expect(failures(await verdict("revised", "mine.allowed"))).toContain("does not hold for this bundle");
});

test("a reviewer reads a bundle in place, imports it, and repeats it on another model with the same sample", async () => {
  const rows = [...cases(9), ["=1+1", "yes"]].map(([question, answer], index) => [
    index === 0 ? question : `=${"long ".repeat(8000)}${question}`,
    answer,
  ]);
  // The import can't keep a path that leads out of the benchmark's folder, so the benchmark's digest changes.
  const author = await study({
    benchmark: { access: "public", prompt_file: "../prompt.txt" },
    files: { "data.csv": csv(rows), "prompt.txt": "{question}" },
  });
  const benchmark = { ...parse(author.read("bench.yaml")), dataset_file: "../data.csv" };
  const metrics = [{ name: "exact_match" }, jury(["a"], { prompt_file: "../judge.txt" })];
  author.write("own/bench.yaml", stringify({ ...benchmark, metrics }));
  author.remove("bench.yaml");
  const leaderboard = { metrics: { cases: "jury_score" }, display_names: { "local/m": "Ours" } };
  const group = { benchmarks: ["own/bench.yaml"], max_eval_instances: 4, sample: "stable", trials: 2 };
  const runs = [{ ...group, models: ["local/m", "baseline/lead"] }];
  author.write("titer.yaml", stringify({ ...parse(author.read("titer.yaml")), runs, leaderboard }));
  const result = await author.run();
  const prompts = (calls) =>
    calls
      .filter(({ body }) => body.model !== "judge-a")
      .map(({ body }) => body.messages[0].content)
      .sort();
  const asked = prompts(author.server.take());
  await author.json("bundle", "-o", "bag");

  const [table] = author.filesUnder("bag/data/instances").filter((path) => path.includes("local_m"));
  const records = parseCsv(author.read(table), { columns: true, bom: true });
  expect(records).toHaveLength(8);
  for (const { prompt, reply, reference, exact_match } of records) {
    expect(prompt).toMatch(/^'=long .*Cut to fit/s);
    expect(prompt.length).toBeLessThan(32_767);
    expect(exact_match).toBe(reply === reference ? "1" : "0");
  }

  const [reviewer, bag] = [folder(), author.path("bag")];
  expect((await reviewer.titer(["explain", bag])).stdout).toContain("It cites 2 results");
  expect(`sha256:${sha256((await reviewer.titer(["explain", bag, "local/m", "--json"])).stdout)}`).toBe(
    result.manifest,
  );
  const instance = ["--instance", records[0].instance];
  expect((await reviewer.json("explain", bag, "local/m", ...instance)).prompt).toContain("long long");
  expect((await reviewer.json("explain", bag, ...instance)).code).toBe(2);
  expect(reviewer.filesUnder(".")).toEqual([]);

  await reviewer.json("import", bag);
  expect((await reviewer.json("status")).runs).toMatchObject(Array(2).fill({ status: "complete", reasons: [] }));
  const file = parse(reviewer.read("titer.yaml"));
  expect(file.leaderboard).toEqual(leaderboard);
  file.models.mine = { api: "openai-chat", base_url: author.server.url };
  reviewer.write("titer.yaml", stringify(file));
  reviewer.write("benchmarks/cases/prompt.txt", "Edited {question}");
  expect((await reviewer.json("status")).runs[0].status).toBe("incomplete");
  reviewer.write("benchmarks/cases/prompt.txt", "{question}");
  expect(await reviewer.json("run", "--add-model", "mine")).toMatchObject({ code: 0, runs: { length: 3 } });
  const calls = author.server.take();
  expect([countByModel(calls).mine, prompts(calls)]).toEqual([8, asked]);
});
