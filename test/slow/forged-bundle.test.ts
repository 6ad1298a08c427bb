import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { folder, REPOSITORY } from "../support/folder.ts";
import { expectEditsToFail } from "../support/forged-bundle.ts";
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
