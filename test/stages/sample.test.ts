import { expect, test } from "vitest";
import { numpyPermutation } from "../../stages/instances/random.ts";
import { cases, csv, study } from "../support/study.ts";

const asked = (s) =>
  s.server
    .take()
    .map(({ prompt }) => Number(/\d+/.exec(prompt)))
    .sort((a, b) => a - b);

test("the permutation is NumPy's for seed 0", () => {
  expect([...numpyPermutation(10)]).toEqual([2, 8, 4, 9, 1, 6, 7, 3, 0, 5]);
});

test("-m picks HELM's instances, and a larger one adds to them", async () => {
  const s = await study({ rows: 10 });
  await s.run({ maxEvalInstances: 3 });
  expect(asked(s)).toEqual([2, 4, 8]);
  await s.run({ maxEvalInstances: 5 });
  expect(asked(s)).toEqual([1, 9]);
});

test("a stable sample changes by at most one instance for each row that is inserted at the top", async () => {
  const s = await study({ rows: 30 });
  const options = { maxEvalInstances: 10, sample: "stable" } as const;
  const [header, ...rows] = cases(30);
  await s.run(options);
  expect(asked(s)).toHaveLength(10);
  for (let added = 100; added < 112; added++) {
    rows.unshift([`Is case ${added} urgent?`, "no"]);
    s.write("data.csv", csv([header, ...rows]));
    expect((await s.run(options)).instances).toBe(10);
    expect([[], [added]]).toContainEqual(asked(s));
  }
});

test("a stable sample survives corrected answers, and reordered rows and columns", async () => {
  const s = await study({ rows: 30 });
  const options = { maxEvalInstances: 10, sample: "stable" } as const;
  await s.run(options);
  const rows = cases(30)
    .slice(1)
    .map(([question]) => ["maybe", question, ""]);
  s.write("data.csv", csv([["correct_answer", "question", "comment"], ...rows.reverse()]));
  expect((await s.run(options)).calls).toEqual({ made: 0, reused: 10, failed: 0 });
});

test("a smoke test has its own name, and a cap that cuts nothing changes nothing", async () => {
  const s = await study();
  const full = await s.run();
  expect((await s.run({ maxEvalInstances: 2 })).name).toBe("cases:max_eval_instances=2,model=local/m");
  expect(await s.run({ maxEvalInstances: 6, sample: "stable" })).toMatchObject({
    name: "cases:model=local/m",
    manifest: full.manifest,
  });
  expect(s.logLines()).toHaveLength(2);
});
