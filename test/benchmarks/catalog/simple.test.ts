import { expect, test } from "vitest";
import { run } from "../../../index.ts";
import { declared } from "../../support/declared.ts";
import { folder } from "../../support/folder.ts";
import { failures, forgeManifest, forgeOutput } from "../../support/forgery.ts";

test("the simple patterns run in an empty folder with no network, and their bundle imports and gives the same ids", async () => {
  const dir = folder();
  const entries = [
    "simple_mcqa:model=baseline/first",
    "simple_short_answer_qa:model=simple/model1",
    "simple_classification:model=baseline/first",
  ];
  const options = { cwd: dir.root, env: {}, entries, offline: true };
  const { runs } = await run(options);
  expect(runs.map(({ instances, scores }) => [instances, scores.exact_match.mean])).toEqual([
    [10, 0.3],
    [10, 0],
    [10, 0.5],
  ]);
  const again = await run({ ...options, locked: true });
  expect(again.runs.flatMap(({ stages }) => Object.values(stages))).not.toContain("computed");

  expect((await dir.json("bundle", "-o", "bag")).code).toBe(0);
  const stranger = folder();
  expect((await stranger.json("import", dir.path("bag"))).code).toBe(0);
  const imported = await run({ cwd: stranger.root, env: {}, offline: true });
  expect(imported.runs.map(({ manifest }) => manifest).sort()).toEqual(runs.map(({ manifest }) => manifest).sort());
  expect(stranger.read("titer.lock")).not.toContain('"sources"');
});

test("inline rows are text, and a result can't cite other data in their place", async () => {
  const source = { inline: "q,a\nIs Zebulon well?,yes\n" };
  const project = await declared({ task: "short_answer", input: "q", answer: "a", source });
  const result = await project.run();
  expect(result.scores.exact_match.mean).toBe(1);
  expect((await project.json("bundle", "-o", "bag")).code).toBe(0);
  for (const name of [...project.filesUnder("bag"), ...project.filesUnder("results"), "titer.lock"])
    expect(project.read(name)).not.toContain("Zebulon");

  const id = forgeManifest(project, `results/default/${result.manifest.slice(7)}.json`, (manifest) => {
    forgeOutput(project, manifest, "data", (text) => `${text}\n`);
    manifest.data[0].bytes++;
  });
  expect(failures(await project.json("verify", id))).toContain("not the data that is cited");
});
