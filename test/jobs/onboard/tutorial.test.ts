import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, REPOSITORY, start } from "../../support/folder.ts";
import { standIn } from "../../support/stand-in.ts";

const tutorial = readFileSync(join(REPOSITORY, "docs/tutorial.md"), "utf8");

test("the tutorial's commands work in order, and print the lines that it shows", async () => {
  const dir = folder();
  const steps = [...tutorial.matchAll(/```sh\n([^`]*)```(?:\n\n```text\n([^`]*)```)?/g)];
  const titer = `titer() { ${JSON.stringify(process.execPath)} ${JSON.stringify(join(REPOSITORY, "dist/cli.js"))} "$@"; }`;
  const script = ["set -e", titer, ...steps.map(([, commands]) => `${commands}echo NEXT-STEP`)].join("\n");
  const { code, stdout, stderr } = await start("sh", ["-c", script], dir.root);
  expect(code, stderr).toBe(0);
  expect(steps.length).toBeGreaterThan(4);
  const printed = stdout.split("NEXT-STEP");
  for (const [index, [, , shown = ""]] of steps.entries())
    for (const piece of shown.split(/\n|…/)) expect(printed[index]).toContain(piece.trim());
});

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
