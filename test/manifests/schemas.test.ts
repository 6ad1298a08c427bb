import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folder, REPOSITORY, start } from "../support/folder.ts";
import { jury, study } from "../support/study.ts";

const NAMES = ["benchmark", "manifest", "project"];
const published = (name: string) => readFileSync(join(REPOSITORY, `schemas/${name}.schema.json`), "utf8");
const accepts = (name: string, value: unknown) =>
  new Ajv({ strict: false }).validate(JSON.parse(published(name)), value);

test("the published schemas are up to date: if not, npm run schemas", async () => {
  const dir = folder();
  expect((await start(process.execPath, ["--import", "tsx", "scripts/schemas.ts", dir.root], REPOSITORY)).code).toBe(0);
  for (const name of NAMES) expect(published(name)).toBe(dir.read(`${name}.schema.json`));
});

test("the schemas accept real files, and reject what Titer rejects", async () => {
  const project = await study({
    benchmark: { max_tokens: 5, metrics: [jury()] },
    model: { headers: { "x-a": "b" }, extra_body: { a: [1] } },
  });
  const files = {
    manifest: project.manifest(await project.run()),
    project: parse(project.read("titer.yaml")),
    benchmark: parse(project.read("bench.yaml")),
  };
  for (const name of NAMES)
    expect([accepts(name, files[name]), accepts(name, { ...files[name], typo: 1 })]).toEqual([true, false]);
  expect(accepts("benchmark", { ...files.benchmark, max_tokens: 0.5 })).toBe(false);
  expect(accepts("manifest", { ...files.manifest, prompt: { ...files.manifest.prompt, digest: "md5:1" } })).toBe(false);
});
