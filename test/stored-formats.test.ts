// What each released format wrote, which every later release must open. Never make these fixtures again: add new ones beside them.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, REPOSITORY } from "./support/folder.ts";

const FIXTURES = join(REPOSITORY, "test/fixtures/format-1");
const SCORES = { exact_match: { mean: 0.5, n: 4 }, jury_score: { mean: 4, n: 4 } };

const kept = () => {
  const dir = folder();
  cpSync(join(FIXTURES, "project"), dir.root, { recursive: true });
  cpSync(join(FIXTURES, "store"), dir.path(".titer"), { recursive: true });
  cpSync(join(FIXTURES, "bundle"), dir.path("bundle"), { recursive: true });
  const manifest = dir.filesUnder("results").find((path) => path.endsWith(".json"));
  return { ...dir, manifest };
};

test("its manifest, log, lock file and store open, verify, and serve a run with no call", async () => {
  const dir = kept();
  const [{ manifest }] = (await dir.json("log")).results;
  expect(await dir.json("verify", manifest)).toMatchObject({ code: 0, results: [{ failed: [], differs: [] }] });
  expect((await dir.titer(["explain", manifest, "--instance", "0"])).stdout).toContain("Is case 0 urgent?");
  expect((await dir.json("store", "fsck")).ok).toBe(true);
  expect((await dir.json("run", "--locked")).runs).toMatchObject([{ scores: SCORES, calls: { made: 0, reused: 8 } }]);
});

test("its bundle verifies, and imports into a project that runs with no call", async () => {
  const dir = folder();
  const verification = await dir.json("verify", join(FIXTURES, "bundle"));
  expect(verification).toMatchObject({
    code: 0,
    results: [{ proved: expect.arrayContaining([expect.stringContaining("recorded replies")]) }],
  });
  await dir.json("import", join(FIXTURES, "bundle"));
  expect((await dir.json("run")).runs).toMatchObject([{ scores: SCORES, calls: { made: 0, reused: 8 } }]);
});

test("format 2's bundle verifies, and its lock file holds a run that needs no call and no download", async () => {
  const dir = folder();
  const fixtures = join(REPOSITORY, "test/fixtures/format-2");
  cpSync(join(fixtures, "project"), dir.root, { recursive: true });
  expect(await dir.json("verify", join(fixtures, "bundle"))).toMatchObject({
    code: 0,
    results: [{ proved: expect.arrayContaining([expect.stringContaining("recorded replies")]) }],
  });
  await dir.json("import", join(fixtures, "bundle"));
  expect((await dir.json("run", "--locked", "--offline")).runs).toMatchObject([
    { scores: { macro_f1: { mean: 0.4 }, "jury_score.tone": { mean: 4 } }, calls: { made: 0, reused: 9 } },
  ]);
});

test.each([
  [() => ".titer/store.json", () => ["run"]],
  [() => "titer.lock", () => ["run"]],
  [() => "results/default/log.jsonl", () => ["log"]],
  [() => "bundle/data/bundle.json", () => ["verify", "bundle"]],
  [() => "bundle/data/bundle.json", () => ["import", "bundle"]],
  [(dir) => dir.manifest, (dir) => ["explain", dir.manifest]],
])("a newer format is refused with a message to upgrade (%#)", async (file, command) => {
  const dir = kept();
  dir.write(
    file(dir),
    dir.read(file(dir)).replace(/("format": ?)1/, (_, key) => `${key}99`),
  );
  expect(await dir.json(...command(dir))).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("Upgrade Titer") },
  });
});
