import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { execute } from "../../jobs/execute.ts";
import { inProject } from "../../jobs/in-project.ts";
import { declaredRuns, sampledName } from "../../project/declared-runs.ts";
import { folder } from "../support/folder.ts";

const namesOf = async (benchmarks: string[], files = {}, more = {}, log = []) => {
  const dir = folder({
    "titer.yaml": stringify({ runs: [{ benchmarks, models: ["baseline/lead"], ...more }] }),
    ...files,
  });
  const { runs } = await execute(
    inProject({ cwd: dir.root, env: {} }, undefined, (project) =>
      Effect.map(declaredRuns(project, log), (runs) => ({ runs })),
    ),
  );
  return runs.map((run) => run.error?.message ?? sampledName(run).replace(",model=baseline/lead", ""));
};

test("medhelm_public is 17 runs of 1,000 instances", async () => {
  const names = await namesOf(["medhelm_public"]);
  expect(names).toHaveLength(17);
  expect(names.every((name) => name.includes("max_eval_instances=1000"))).toBe(true);
  expect(names.filter((name) => name.startsWith("med_dialog"))).toHaveLength(2);
});

test("medhelm adds what there is data for, and CLEAR keeps its smaller sample", async () => {
  const files = { "data/clear/a.xlsx": "", "data/shc_bmt_med.csv": "" };
  const entries = ["medhelm:data_path=data", "mental_health:data_path=elsewhere.csv"];
  const names = await namesOf(entries, files, { max_eval_instances: 500 });
  expect(names).toHaveLength(17 + 13 + 1 + 2);
  expect(names.filter((name) => /^clear.*max_eval_instances=100\b/.test(name))).toHaveLength(13);
  expect(names).toContain("shc_bmt_med:max_eval_instances=500");
});

test("a result of medhelm stays declared on a machine that lacks its data", async () => {
  const log = [{ name: "shc_bmt_med:model=baseline/lead", benchmark: "shc_bmt_med", listed: true }];
  expect(await namesOf(["medhelm"], {}, {}, log)).toContain("shc_bmt_med:max_eval_instances=1000");
});

test("a benchmark of the user's keeps the name, and an argument that fits no leaderboard run is refused", async () => {
  const own = { "own.yaml": stringify({ name: "medhelm", dataset_file: "a.csv" }) };
  expect(await namesOf(["medhelm"], own)).toEqual(["medhelm:model=baseline/lead"]);
  expect((await namesOf(["medhelm_public:shots=5"]))[0]).toContain('has no argument "shots"');
});
