import { expect, test } from "vitest";
import { folder } from "../../support/folder.ts";
import { standIn } from "../../support/stand-in.ts";

test("every example passes its check, and runs", async () => {
  const dir = folder();
  const judge = await standIn(() => "4");
  await dir.titer(["init", "--example", "tasks"]);
  dir.edit("titer.yaml", "http://127.0.0.1:8000/v1", judge.url);
  const { benchmarks } = await dir.json(
    "check",
    "drug_classes",
    "doses",
    "urgency",
    "instructions",
    "tablets",
    "visits",
    "medication_lists",
    "health_questions",
  );
  expect(benchmarks.flatMap(({ errors }) => errors)).toEqual([]);
  expect(new Set(benchmarks.map(({ task }) => task)).size).toBe(5);
  expect((await dir.json("run")).runs.map(({ status }) => status)).toEqual(Array(6).fill("complete"));
  expect((await dir.json("run", "instructions:model=baseline/lead", "tablets:model=local/judge")).runs).toMatchObject([
    { scores: { "jury_score.clarity": { mean: 4 } } },
    { scores: { accuracy: { mean: 0.25 } } },
  ]);
});
