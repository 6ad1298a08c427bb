import { expect, test } from "vitest";
import { CATALOG } from "../../../benchmarks/catalog/catalog.ts";
import { study } from "../../support/study.ts";

test("it lists the whole catalog with no download, then the project's own, the metrics and the models", async () => {
  const project = await study();
  const { benchmarks, metrics, models } = await project.json("list");
  expect(benchmarks.map(({ name }) => name).sort()).toEqual([...CATALOG.map(({ name }) => name), "cases"].sort());
  const known = metrics.map(({ name }) => name);
  expect(benchmarks.filter(({ main_metric }) => !known.includes(main_metric))).toEqual([]);
  expect(models).toContainEqual({ name: "local/m", api: "openai-chat", allow_private: false });
  const withData = benchmarks.filter(({ data_path }) => data_path !== null).map(({ access }) => access);
  expect(withData.toSorted()).toEqual([...Array(7).fill("gated"), ...Array(14).fill("private")]);
});

test("it filters by category and access, and gives one benchmark's caveats", async () => {
  const project = await study();
  const names = async (...flags: string[]) =>
    (await project.json("list", ...flags)).benchmarks.map(({ name }) => name).sort();
  expect(await names("--category", "clinical_note_generation", "--access", "public")).toEqual([
    "aci_bench",
    "mtsamples_procedures",
  ]);
  expect(await names("--category", "administration")).toHaveLength(5);
  expect((await project.titer(["list", "mtsamples_replicate"])).stdout).toMatch(/variant= +corrected\nCaveat /);
  expect(await project.json("list", "pubmedqa")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining('"pubmed_qa"') },
  });
});
