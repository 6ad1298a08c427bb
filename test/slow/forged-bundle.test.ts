import { cpSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { userFile } from "../../base/user-file.ts";
import { withScratch } from "../../cache/scratch.ts";
import { noFindings } from "../../manifests/audit/verification.ts";
import { checkFiles } from "../../report/bundle/check/files.ts";
import { RENDERING } from "../../report/bundle/index-file.ts";
import { recomputeLeaderboard } from "../../report/bundle/leaderboard.ts";
import { openBundle } from "../../report/bundle/open.ts";
import { readBundle } from "../../report/bundle/read.ts";
import { bundled } from "../support/bundled.ts";
import { folder, REPOSITORY } from "../support/folder.ts";
import { type Edits, expectEditsToFail, filesOf, writeForgery } from "../support/forged-bundle.ts";
import { jobIn } from "../support/jobs.ts";
import { jury, study } from "../support/study.ts";

test.each(["public", "private"])("no seeded edit of a %s benchmark's bundle passes", async (access) => {
  const project = await study({
    benchmark: { access, metrics: [{ name: "exact_match" }, jury(["a", "b"])] },
    model: { allow_private: true, price: { input: 2, output: 8 } },
  });
  await project.report({
    entries: ["local/m", "local/other", "baseline/lead"].map((name) => `bench.yaml:model=${name}`),
  });
  await project.json("bundle", "-o", "bag");
  await expectEditsToFail(project, "bag", 120);
});

test("no seeded edit of a released bundle passes, unless it changes only a figure's geometry or axes", async () => {
  const dir = folder();
  cpSync(join(REPOSITORY, "test/fixtures/leaderboard-1/bundle"), dir.path("bag"), { recursive: true });
  await expectEditsToFail(dir, "bag", 120, { isReleased: true });
});

test("claiming an older rendering, format or release excuses no edit of a new bundle", async () => {
  const [honest, stranger] = [filesOf(await bundled(), "bag"), folder()];
  const claims: Edits[] = [
    { "bundle.json": (text) => text.replace(/"rendering": \d+/, '"rendering": 0') },
    { "bundle.json": (text) => text.replace(/"rendering": \d+,\s+/, "") },
    { "bundle.json": (text) => text.replace('"format": 3', '"format": 2') },
    { "leaderboard.json": (text) => text.replace(/"version": "[^"]*"/, '"version": "0.0.1"') },
  ];
  for (const claim of claims)
    for (const path of ["methods.md", "tables/results.md"]) {
      for (const [file, edit] of Object.entries(claim)) expect(edit(honest[file])).not.toBe(honest[file]);
      writeForgery(stranger, honest, { ...claim, [path]: (text) => `${text}The best model scored 0.99.\n` });
      const { code, failed } = await stranger.json("verify", "bag");
      expect([code, failed.join()]).toEqual([1, expect.stringMatching(`${path}|bundle.json is damaged`)]);
    }
});

test("a real earlier rendering leaves edited prose not proved, and excuses no other edit", async () => {
  const [author, stranger] = [await bundled(), folder()];
  const [honest, rendering] = [filesOf(author, "bag"), RENDERING - 1];
  const forge = (path: string) =>
    writeForgery(stranger, honest, {
      "bundle.json": (text) => text.replace(/(?<="rendering": )\d+/, `${rendering}`),
      [path]: (text) => `${text}0.99\n`,
    });
  // The files are checked directly, because no bundle can state a rendering before the first.
  const check = Effect.gen(function* () {
    const { contents, leaderboard } = yield* openBundle(userFile(author.bag, author.root));
    const bag = yield* readBundle(userFile(stranger.path("bag"), stranger.root));
    const findings = noFindings();
    yield* checkFiles(bag, { ...contents, rendering }, yield* recomputeLeaderboard(contents, leaderboard), findings);
    return findings;
  });
  const findings = () => jobIn(stranger, ({ store }) => withScratch(store, check));
  const naming = (path: string) => [expect.stringContaining(path)];
  for (const path of ["numbers.json", "tables/scores.csv", "report/index.html"]) {
    forge(path);
    expect((await findings()).failed).toEqual(naming(path));
  }
  forge("methods.md");
  expect(await findings()).toMatchObject({ failed: [], not_proved: naming("methods.md") });
  stranger.write("bag/scores.txt", "0.99");
  expect((await findings()).failed).toEqual(naming("scores.txt"));
});
