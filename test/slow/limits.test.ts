import { expect, test } from "vitest";
import { study } from "../support/study.ts";

const BACKTRACKS = String.raw`^(\w+\s?)+$`;
const SENTENCES =
  "question,correct_answer\nShort,a\nWhich anticoagulant is recommended for this patient in the first instance?,b\n";

test.each([
  [{ filter: { question: { matches: BACKTRACKS } } }, '"matches" for "question"'],
  [{ fields: { bare: { from: "question", remove: BACKTRACKS } } }, '"remove" for "bare"'],
])("a pattern that backtracks for ever is an error: %j", async (benchmark, named) => {
  const project = await study({ benchmark, files: { "data.csv": SENTENCES } });
  await expect(project.run()).rejects.toThrow(`data.csv:3: the regular expression in ${named} takes too long`);
});

test("a map and a filter may hold every code of ICD-10", async () => {
  const codes = Array.from({ length: 70_000 }, (_, index) => `C${index}`);
  const project = await study({ files: { "data.csv": "code,correct_answer\nC69999,a\nD1,b\n" } });
  const map = codes.map((code) => `      ${code}: Name of ${code}\n`).join("");
  const keys = `filter: { code: [${codes}] }\nfields:\n  question:\n    from: code\n    map:\n${map}`;
  project.write("bench.yaml", project.read("bench.yaml") + keys);
  await project.run();
  expect(project.server.calls).toHaveLength(1);
  expect(JSON.stringify(project.server.calls)).toContain("Name of C69999");
});
