import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { bundled } from "../support/bundled.ts";
import { type Folder, REPOSITORY, start } from "../support/folder.ts";
import { installed } from "./peers.ts";

const validator = async (dir: Folder, program: string, ...args: string[]) => {
  const { code, stdout, stderr } = await start(join(installed("validators"), "bin", program), args, dir.root);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
};

const crateReport = async (dir: Folder, path: string) =>
  JSON.parse(await validator(dir, "python", join(REPOSITORY, "test/parity/validate_crate.py"), path));

test.each([
  [
    "public",
    { title: 'Triage: "no" & 50% #1', authors: ["Example Hospital", "no"], license: "CC-BY-4.0", date: "2026-03-01" },
  ],
  [
    "public",
    {
      license: "CC BY 4.0",
      authors: [
        { given_names: "A.", family_names: "Example", orcid: "0000-0002-1825-0097", affiliation: "Example Hospital" },
        { family_names: "Sample" },
      ],
    },
  ],
  ["public", { license: "https://example.org/terms" }],
  ["private", { license: "For internal use" }],
  ["private", undefined],
])("bagit, cffconvert and the RO-Crate validator accept a %s bundle with the citation %j", async (access, citation) => {
  const project = await bundled({ benchmark: { access, name: "cases: é/100%" }, model: { allow_private: true } });
  project.write("titer.yaml", project.read("titer.yaml") + stringify({ citation: citation ?? null }));
  await project.run({ entries: ["bench.yaml:model=baseline/random"], maxEvalInstances: 3 });
  await project.json("bundle", "-o", "b.zip", "--replaces", "0".repeat(64));
  await validator(project, "python", "-m", "zipfile", "--extract", "b.zip", "unpacked");
  await validator(project, "bagit.py", "--validate", "unpacked/default");
  await validator(project, "cffconvert", "--validate", "--infile", "unpacked/default/data/CITATION.cff");
  const { issues, checks } = await crateReport(project, "unpacked/default/data");
  expect(issues).toEqual([]);
  expect(checks).toBeGreaterThan(30);
});

test("offline, the RO-Crate validator still finds a fault in the profile's terms", async () => {
  const project = await bundled();
  project.edit("bag/data/ro-crate-metadata.json", '"instrument"', '"agent"');
  expect((await crateReport(project, "bag/data")).issues.join()).toContain("instrument");
});
