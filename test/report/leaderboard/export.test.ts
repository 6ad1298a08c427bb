import { statSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { exportSuite } from "../../../jobs/export/export.ts";
import { jobIn } from "../../support/jobs.ts";
import { agreeable } from "../../support/stand-in.ts";
import { jury, study } from "../../support/study.ts";

const exporting = (project, flags = {}) => jobIn(project, (found) => exportSuite(found, { output: "out", ...flags }));

const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("with no format it writes a paper's tables and figures, in which names stay text and marks show", async () => {
  const project = await study({ benchmark: { name: "=cmd|x", display_name: "<b>R&D_50%</b> \\input{x}" } });
  const { runs } = await project.report({ entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] });
  project.edit("titer.yaml", "model: other", "model: newer");
  const { code, files, leaderboard } = await project.json("export", "-o", "out");
  expect([code, files]).toEqual([0, expect.arrayContaining(["leaderboard.tex", "figures/forest.svg"])]);
  expect(project.filesUnder("out")).toEqual(files.map((file) => `out/${file}`).sort());
  expect(project.filesUnder("out").map(project.read).join()).not.toMatch(/urgent|<b>/);

  const rows = (name: string) => parse(project.read(`out/${name}`), { columns: true });
  expect(rows("scores.csv").filter(({ main }) => main === "true")).toMatchObject([
    { benchmark: "'=cmd|x", mean: "0.5", rank: "1", rank_worst: "2", marks: "", manifest: runs[0].manifest },
    { model: "local/other", marks: "stale" },
  ]);
  expect(rows("leaderboard.csv")).toMatchObject(Array(2).fill({ mean_win_rate: "0.5", leaderboard }));
  for (const name of ["leaderboard.md", "leaderboard.tex"])
    for (const part of ["local/other†", "† stale", runs[1].manifest.slice(7, 19), leaderboard])
      expect(project.read(`out/${name}`)).toContain(part);
  expect(project.read("out/leaderboard.tex")).toContain("\\textless{}b\\textgreater{}R\\&D\\_50\\%");
  expect(project.read("out/leaderboard.md")).toContain("\\<b\\>R\\&D_50%");
});

test("it replaces its own files, and never the user's", async () => {
  const project = await study({ files: { "out/figures/cost.svg": '<svg xmlns="an earlier export"/>' } });
  await project.run();
  await exporting(project);
  expect(project.filesUnder("out/figures")).not.toContain("out/figures/cost.svg");
  expect(await exporting(project, { format: "csv" })).toMatchObject({ files: ["leaderboard.csv", "scores.csv"] });
  project.write("out/scores.csv", "id,rating\nid0,4\n");
  await expect(exporting(project)).rejects.toThrow("out/scores.csv: it is not from an earlier export");
  expect(project.read("out/scores.csv")).toBe("id,rating\nid0,4\n");
});

test("lines of instances, and Every Eval Ever's samples, have private text only while it is asked for", async () => {
  const project = await study({
    rows: 2,
    behaviour: (call) => (call.model === "m" ? "yes\u2028" : agreeable(call)),
    benchmark: { access: "private", metrics: [{ name: "exact_match" }, jury(["a"])] },
    model: { allow_private: true },
  });
  const { manifest } = await project.run({ trials: 2 });
  const everything = () => project.filesUnder("out").map(project.read).join();

  for (const format of ["jsonl", "eee"])
    expect((await exporting(project, { format, includeText: true })).warnings).toEqual([
      expect.stringContaining("Share it only"),
    ]);
  expect(linesOf(project.read("out/instances.jsonl"))[1]).toMatchObject({
    manifest,
    id: "id1",
    prompt: expect.stringContaining("Is case 1 urgent?"),
    references: ["no"],
    trials: Array(2).fill({
      values: { exact_match: 0, jury_score: 4 },
      answers: ["yes\u2028"],
      verdicts: [{ judge: "local/judge-a", scores: { accuracy: 4, clarity: 4 } }],
    }),
  });
  const [record, samples] = project.filesUnder("out/data");
  expect(linesOf(project.read(samples)).map(({ evaluation }) => evaluation.is_correct)).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(JSON.parse(project.read(record)).evaluation_results[0].score_details.score).toBe(0.5);
  expect(everything()).not.toContain("\u2028");
  for (const path of ["out/instances.jsonl", samples]) expect(statSync(project.path(path)).mode & 0o077).toBe(0);

  project.edit("prompt.txt", "briefly", "fast");
  await project.run();
  for (const format of ["jsonl", "eee"]) await exporting(project, { format });
  expect(everything()).not.toMatch(/urgent|yes/);
  expect(project.filesUnder("out/data")).toEqual([expect.not.stringContaining(record)]);
  expect(linesOf(project.read("out/instances.jsonl"))[0].trials).toMatchObject([{ values: { exact_match: 1 } }]);
});
