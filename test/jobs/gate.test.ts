import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { pairedDifference } from "../../base/statistics/paired.ts";
import { marginVerdict, thresholdVerdicts } from "../../jobs/gate/verdict.ts";
import { type Folder, folder } from "../support/folder.ts";
import { cases, csv, study } from "../support/study.ts";

const RUN = "cases:model=local/m";

const setGates = (dir: Folder, ...gates: object[]) =>
  dir.write("titer.yaml", stringify({ ...parse(dir.read("titer.yaml")), gates }));

const checkoutOf = (dir: Folder) => {
  const checkout = folder();
  cpSync(dir.root, checkout.root, { recursive: true, filter: (path) => !path.endsWith(".titer") });
  return checkout;
};

/** The verdict on `n` values of 0 or 1, of which `up` rose and `down` fell since the tag. */
const verdictOn = ({ n, up = 0, down = 0, sign = 1, margin = 0.02, perCluster = 1 }) => {
  const pairs = Array.from({ length: n }, (_, index) => ({
    first: Number(index >= down),
    second: Number(index < n - up),
    cluster: Math.floor(index / perCluster),
  }));
  return marginVerdict({ ...pairedDifference(pairs), n }, { tag: "v1", margin, sign, isRightOrWrong: true });
};

test.each([
  [{ n: 183 }, true, "no worse"],
  [{ n: 182 }, false, "too few"],
  [{ n: 72, margin: 0.05 }, true, "no worse"],
  [{ n: 71, margin: 0.05 }, false, "too few"],
  [{ n: 100, up: 20 }, true, "no worse"],
  [{ n: 100, down: 20 }, false, "It is worse"],
  [{ n: 100, down: 20, sign: -1 }, true, "no worse"],
  [{ n: 100, up: 20, sign: -1 }, false, "It is worse"],
  [{ n: 100, up: 5, down: 5 }, false, "too few"],
  [{ n: 200, perCluster: 20 }, false, "too few"],
  [{ n: 8, up: 8, perCluster: 4 }, false, "too few"],
])("a margin on %j", (sample, ok, words) => {
  expect(verdictOn(sample)).toEqual({ ok, reason: expect.stringContaining(words) });
});

test("a threshold includes its limit, and a score that just misses it doesn't look equal", () => {
  const check = (limits, mean) => thresholdVerdicts({ run: RUN, ...limits }, { mean, ci95: null, n: 9, missing: 0 });
  expect(check({ at_least: 0.3, at_most: 0.3 }, 0.1 + 0.2).map(({ ok }) => ok)).toEqual([true, true]);
  expect(check({ at_least: 0.9 }, 0.8996)).toEqual([{ ok: false, reason: "0.8996 is below 0.9." }]);
  expect(check({ at_most: 0 }, null)).toMatchObject([{ ok: false }]);
});

test("a gate fails on a missing, incomplete or stale result, and no gates is an error", async () => {
  const s = await study({ behaviour: ({ prompt }) => (prompt.includes("3") ? { status: 400, body: "no" } : "yes") });
  const reason = async () => {
    const { code, ok, gates } = await s.json("gate");
    expect([code, ok]).toEqual([1, false]);
    return gates[0].reason;
  };
  expect(await s.titer(["gate"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no gates") });
  setGates(s, { run: RUN, at_least: 0.5 });
  expect(await reason()).toContain("missing");
  await s.run();
  expect(await reason()).toContain("incomplete");
  s.server.behaviour = () => "yes";
  await s.run({ retryFailed: true });
  expect(await s.json("gate")).toMatchObject({ code: 0, ok: true });
  s.write("prompt.txt", "Edited. {question}");
  expect(await reason()).toMatch(/stale.*prompt template/);
  s.remove("data.csv");
  expect(await reason()).toMatch(/can't be checked.*data\.csv/);

  setGates(s, { run: "cases:model=local/", at_least: 0 }, { run: "<b>|@team", at_least: 0 });
  const { stdout } = await s.titer(["gate"]);
  expect(stdout).toContain("| **Failed** | cases:model=local/ | – |");
  expect(stdout).toContain("| \\<b\\>\\|@&#8203;team |");
  setGates(s, { run: RUN, margin: 0.1 });
  expect((await s.titer(["gate"])).stderr).toMatch(/titer\.yaml:\d+.*no tag/);
});

test("a checkout with no store gives the same verdict against a tag, on edited rows too", async () => {
  const [header, ...rows] = cases(30).map((row, index) => [...row, index === 0 ? "id" : `MRN-${index}`]);
  const s = await study({
    behaviour: ({ prompt }) => (/[02468] urgent/.test(prompt) !== prompt.includes("Now") ? "yes" : "no"),
    benchmark: { id_field: "id" },
    files: { "data.csv": csv([header, ...rows]) },
  });
  setGates(s, { run: RUN, against: "v1", margin: 0.02 });
  await s.run();
  expect(await s.titer(["gate"])).toMatchObject({ code: 2, stderr: expect.stringContaining('no tag "v1"') });
  await s.json("tag", "v1");
  expect(await checkoutOf(s).json("gate")).toMatchObject({ code: 0, gates: [{ reason: "It is unchanged since v1." }] });

  const edited = rows.map(([question, ...rest], index) => [index < 10 ? question : `Now: ${question}`, ...rest]);
  s.write("data.csv", csv([header, ...edited.reverse()]));
  await s.run();
  const checkout = checkoutOf(s);
  const here = await s.json("gate");
  expect(here.gates[0].reason).toMatch(/^It is worse than v1.*-0\.667.*30 pairs/);
  expect(await checkout.json("gate")).toEqual(here);
  for (const path of s.filesUnder("results")) expect(s.read(path), path).not.toMatch(/MRN|urgent/);
});

test("a gate finds a run with a declared sample size, and never takes a pilot for a run", async () => {
  const s = await study();
  setGates(s, { run: RUN, at_least: 0 });
  await s.run({ maxEvalInstances: 2 });
  expect(await s.json("gate")).toMatchObject({ code: 1, gates: [{ reason: expect.stringContaining("missing") }] });
  s.edit("titer.yaml", "- benchmarks:", "- max_eval_instances: 4\n    benchmarks:");
  await s.run();
  expect(await s.json("gate")).toMatchObject({ code: 0, gates: [{ score: { n: 4 } }] });
});
