import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { describeDataset } from "../../../stages/download/hub-dataset.ts";
import { configsOf, declaredIn } from "../../../stages/download/hub-layout.ts";
import { folder, sha256 } from "../../support/folder.ts";
import { gitHash, serve, sourced } from "../../support/sources.ts";

const [MAIN, CONVERTED] = ["a".repeat(40), "c".repeat(40)];
const README = `---
configs:
- config_name: 1.10
  data_files:
  - { split: test, path: en/test-* }
  - { split: validation, path: [en/dev.csv] }
- { config_name: fr, data_dir: fr, default: true }
---
Text`;
const FILES = {
  "README.md": README,
  "en/dev.csv": "dev",
  "en/test-0.parquet": "t0",
  "en/test-1.parquet": "t1",
  "fr/test.jsonl": "fr",
};
const TEST = { "en/test-0.parquet": "t0", "en/test-1.parquet": "t1" };

const split = (config, name, revision?) => ({ kind: "huggingface", repository: "o/d", revision, config, split: name });

const setUp = async (files = FILES, converted?) => {
  const commits = { [MAIN]: files, [CONVERTED]: converted };
  const state = { spoil: 0 };
  const cdn = await serve((_, response, { searchParams }) =>
    response.end(state.spoil-- > 0 ? "??" : searchParams.get("text")),
  );
  const hub = await serve((request, response, { pathname, searchParams }) => {
    const refuse = (status, code) => response.writeHead(status, { "x-error-code": code }).end();
    const [, route, id, path] = /^(?:\/api)?\/datasets\/o\/d\/(\w+)\/([^/]+)\/?(.*)$/.exec(pathname) ?? [];
    if (!route) return refuse(401, "RepoNotFound");
    const sha = { main: MAIN, "refs%2Fconvert%2Fparquet": converted && CONVERTED }[id];
    if (route === "revision") return sha ? response.end(JSON.stringify({ sha })) : refuse(404, "RevisionNotFound");
    if (route === "tree") {
      const [all, from] = [Object.entries(commits[id]), Number(searchParams.get("cursor"))];
      // A proxy of the Hub may pass on links that name another host.
      if (from + 2 < all.length)
        response.setHeader("link", `<${cdn.url}${pathname}?recursive=true&cursor=${from + 2}>; rel="next"`);
      const entry = ([path, text]) => ({
        type: "file",
        path,
        oid: gitHash(text),
        lfs: path.endsWith("parquet") ? { oid: sha256(text) } : undefined,
      });
      return response.end(
        JSON.stringify([{ type: "directory", path: "en", oid: "0" }, ...all.slice(from, from + 2).map(entry)]),
      );
    }
    if (path !== "README.md" && request.headers.authorization !== "Bearer hf_SECRET") return refuse(401, "GatedRepo");
    const text = commits[id][path];
    return path.endsWith("parquet")
      ? response.writeHead(302, { location: `${cdn.url}/?text=${text}` }).end()
      : response.end(text);
  });
  return { state, cdn, project: sourced({ HF_ENDPOINT: hub.url, HF_TOKEN: "hf_SECRET" }) };
};

test("a split comes from a paged listing, checked against its hashes, and the token stays with the Hub", async () => {
  const { project, cdn, state } = await setUp();
  state.spoil = 1;
  expect(await project.files(split("1.10", "test"))).toEqual(TEST);
  expect(project.pins()["huggingface:o/d/1.10/test"].commit).toBe(MAIN);
  expect(cdn.seen.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined]);
  expect(await project.files(split("1.10", "valid"))).toEqual({ "en/dev.csv": "dev" });
  expect(await project.files(split(undefined, "test"))).toEqual({ "fr/test.jsonl": "fr" });
  expect(await Effect.runPromise(describeDataset("o/d", undefined, project.env))).toEqual([
    { config: "1.10", splits: ["test", "validation"], isDefault: false },
    { config: "fr", splits: ["test"], isDefault: true },
  ]);
});

test("each refusal says what to do", async () => {
  const { project } = await setUp();
  expect(await project.failure(split("de", "test"))).toContain('no config "de". Set "config" to one of: 1.10, fr.');
  expect(await project.failure(split("1.10", "train"))).toContain('no split "train". Use one of: test, validation.');
  expect(await project.failure(split("fr", "test", "v9"))).toContain("no such revision");
  expect(await project.failure({ ...split("fr", "test"), repository: "o/x" })).toContain("private or does not exist");
  project.env.HF_TOKEN = "";
  expect(await project.failure(split("fr", "test"))).toContain("it is gated. Accept its terms");
});

test("a scripted dataset comes from the Hub's conversion, whole or not at all", async () => {
  const scripted = { "d.py": "raise", "test.csv": "raw input" };
  const { project } = await setUp(scripted, {
    "qa/test/0000.parquet": "rows",
    "qa/partial-train/0000.parquet": "some",
  });
  expect(await project.files(split("qa", "test"))).toEqual({ "qa/test/0000.parquet": "rows" });
  expect(project.warnings.at(-1)).toContain("refs/convert/parquet");
  project.remove(".titer");
  expect((await project.obtain(split("qa", "test"))).commit).toBe(CONVERTED);
  expect(await project.failure(split("qa", "train"))).toContain("only part of this split");
  expect(await project.failure(split("qa", "test", MAIN))).toContain("converts only its main branch");
  expect(await (await setUp(scripted)).project.failure(split("qa", "test"))).toContain("has no refs/convert/parquet");
});

test("a mirror gives the network's pack", async () => {
  const mirror = folder();
  for (const [name, text] of Object.entries(FILES))
    mirror.write(`huggingface.co/datasets/o/d/resolve/main/${name}`, text);
  const { blob } = await (await setUp()).project.obtain(split("1.10", "test"));
  expect(await sourced({ TITER_MIRROR: mirror.root }).obtain(split("1.10", "test"))).toEqual({ blob });
});

test.each([
  [["data/hard-00000-of-00001-ab.parquet", "test.csv"], { hard: ["data/hard-00000-of-00001-ab.parquet"] }],
  [["dev/a.csv", "x/my_test/train.csv", "train.csv"], { validation: ["dev/a.csv"], test: ["x/my_test/train.csv"] }],
  [
    ["a-val.json", "test1.jsonl.gz", "latest.json", "contest.json"],
    { validation: ["a-val.json"], test: ["test1.jsonl.gz"] },
  ],
  [
    ["a.csv", "b.csv", "notes.txt", "README.md", "dataset_infos.json", "__x/c.csv", ".d.csv"],
    { train: ["a.csv", "b.csv"] },
  ],
  [["test.csv", "test.parquet"], { test: ["test.parquet"] }],
])("with no configs, %j is split by name", (paths, splits) => {
  expect(Object.fromEntries(configsOf(paths, [])[0].splits)).toEqual(splits);
});

test("a README with no header or an older one declares nothing, and a broken one is an error", () => {
  for (const readme of ["# Title", "---\nlicense: mit\n---", "---\nconfigs:\n- en\n---"])
    expect(Either.getOrThrow(declaredIn(readme))).toEqual([]);
  expect(Either.isLeft(declaredIn("---\nconfigs:\n- data_files: a\n---"))).toBe(true);
});

test("the token that hf auth login saved is used, unless that is turned off", async () => {
  const { project } = await setUp();
  project.write("home/.cache/huggingface/token", "hf_SECRET\n");
  Object.assign(project.env, { HF_TOKEN: "", HOME: project.path("home"), HF_HUB_DISABLE_IMPLICIT_TOKEN: "1" });
  expect(await project.failure(split("1.10", "test"))).toContain("gated");
  project.env.HF_HUB_DISABLE_IMPLICIT_TOKEN = "";
  expect(await project.files(split("1.10", "test"))).toEqual(TEST);
});
