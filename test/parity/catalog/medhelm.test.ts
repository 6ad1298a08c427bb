import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { MEDHELM } from "../../../benchmarks/catalog/medhelm.ts";
import { loaders } from "../../../examples/tasks/plugins/mediqa-xml.ts";
import { folder } from "../../support/folder.ts";
import { study } from "../../support/study.ts";
import { peer, SHARED_DATA } from "../peers.ts";
import { catalogStudy, helmFolder } from "./side-by-side.ts";

test("medhelm has the benchmarks of HELM's schema", () => {
  const schema = readFileSync(join(helmFolder(), "benchmark/static/schema_medhelm.yaml"), "utf8");
  const groups = parse(schema).run_groups.filter(({ subgroups }) => !subgroups);
  expect(MEDHELM.map(({ group }) => group).sort()).toEqual(groups.map(({ name }) => name).sort());
});

test("medhelm runs what can be fetched and names the rest, and a fetched folder gives the same results", async () => {
  const files = { "own/shc_bmt_med.csv": "prompt,context,label\nWhich?,A note.,A\n" };
  const connected = await catalogStudy({ files, behaviour: () => "A" });
  const options = { entries: ["medhelm:data_path=own,model=local/m"], maxEvalInstances: 2 };
  const { runs, unavailable } = await connected.report({ ...options, env: connected.env });
  expect(runs.map(({ benchmark }) => benchmark)).toEqual(expect.arrayContaining(["pubmed_qa", "shc_bmt_med"]));
  expect(unavailable).toContainEqual({ benchmark: "head_qa", reasons: [expect.stringContaining("the mirror has no")] });
  expect(new Set([...runs, ...unavailable].map(({ benchmark }) => benchmark)).size).toBe(17);

  await connected.titer(["fetch", "medhelm", "-o", "fetched"], connected.env);
  const hospital = await study({ files: { ...files, "titer.yaml": connected.read("titer.yaml") } });
  const there = await hospital.report({ ...options, env: { TITER_MIRROR: connected.path("fetched") } });
  expect(there.runs.map(({ manifest }) => manifest)).toEqual(runs.map(({ manifest }) => manifest));
});

test("the citation of a copy credits HELM's wording until it is edited", async () => {
  const project = await catalogStudy({ behaviour: () => "A" });
  const { file } = await project.json("copy", "pubmed_qa");
  const cited = async () => {
    const { manifest } = await project.run({
      entries: [`${file}:model=local/m`],
      maxEvalInstances: 2,
      env: project.env,
    });
    expect(await project.json("verify", manifest)).toMatchObject({ status: "verified" });
    return (await project.titer(["cite", manifest])).stdout;
  };
  expect(await cited()).toContain("HELM 0.5.16");
  project.edit(file, "{QUESTION}", "{QUESTION} Think first.");
  expect(await cited()).not.toContain("HELM 0.5.16");
});

const READ_XML = `import json, sys, xml.etree.ElementTree as tree
rows = [
    {"id": q.get("QID"), "question": q.findtext("QuestionText"), "answer": q.findtext(".//Answer[@ReferenceRank='1']/AnswerText")}
    for q in tree.parse(sys.argv[1]).getroot()
]
json.dump(rows, open("rows.json", "w"))`;

test("the example's loader reads MEDIQA's real XML as Python does", async () => {
  const path = join(SHARED_DATA, "other/mediqa_2019/MEDIQA2019-Task3-QA-TestSet-wLabels.xml");
  const dir = folder();
  await peer("python", ["-c", READ_XML, path], dir);
  const rows = await loaders.mediqa({ name: path, bytes: readFileSync(path), text: readFileSync(path, "utf8") });
  expect(rows).toHaveLength(150);
  expect(rows).toEqual(JSON.parse(dir.read("rows.json")));
  expect((await dir.json("onboard", path)).error.message).toContain("plugins/mediqa-xml.ts");
});
