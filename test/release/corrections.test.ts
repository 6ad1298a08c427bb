// What a correction does to a project that the release made: scores move with no call, and the commands say why.
import { join } from "node:path";
import { expect, test } from "vitest";
import { start } from "../support/folder.ts";
import { csv, study } from "../support/study.ts";
import { buildOf } from "./releases.ts";

test.each([
  ["nothing else changed", {}, /choice_match from 0\.000 to 1\.000$/],
  ["the description was edited too", { description: "Edited." }, /unless the edit to the benchmark file/],
])("a corrected reading is named as the cause when %s", async (_, edit, sentence) => {
  const project = await study({
    behaviour: () => '{"step_by_step_thinking": "It acts at once.", "answer_choice": "B"}',
    benchmark: {
      access: "public",
      task: "multiple_choice",
      prompt_file: undefined,
      input: "q",
      options: ["a", "b"],
      answer: "key",
      metrics: [{ name: "choice_match" }],
    },
    files: {
      "data.csv": csv([
        ["q", "a", "b", "key"],
        ["Which is injected?", "Aspirin", "Heparin", "B"],
      ]),
    },
  });
  const released = (...args: string[]) =>
    buildOf("06e198f").then((build) => start(process.execPath, [join(build, "dist/cli.js"), ...args], project.root));
  const [before] = JSON.parse((await released("run", "--json")).stdout).runs;
  expect((await released("bundle", "-o", "bag")).code).toBe(0);
  project.setBenchmark(edit);
  project.server.take();

  expect((await project.json("status")).runs[0].reasons[0]).toMatch(sentence);
  const [after] = (await project.json("run")).runs;
  expect(project.server.take()).toEqual([]);
  expect((await project.json("diff", before.manifest, after.manifest)).correction).toMatch(sentence);
  expect((await project.json("log")).results[0].causes).toContain("a correction in Titer");
  expect(await project.json("verify", "bag")).toMatchObject({
    code: 0,
    results: [{ notes: expect.arrayContaining([expect.stringContaining("choice_match")]) }],
  });
});

test.each([{}, { store: null }, { store: true }])("OpenAI is not paid again with the extra body %j", async (body) => {
  const project = await study({ rows: 1 });
  const env = { OPENAI_BASE_URL: project.server.url, OPENAI_API_KEY: "k" };
  const runs = [{ benchmarks: ["bench.yaml"], models: ["openai/m"] }];
  project.write("titer.yaml", JSON.stringify({ models: { "openai/m": { extra_body: body } }, runs }));
  const released = join(await buildOf("06e198f"), "dist/cli.js");
  expect((await start(process.execPath, [released, "run"], project.root, env)).code).toBe(0);
  expect(project.server.take()).toHaveLength(1);
  expect((await project.titer(["run"], env)).code).toBe(0);
  expect(project.server.take()).toEqual([]);
});
