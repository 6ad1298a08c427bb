import { existsSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { execute } from "../../jobs/execute.ts";
import { download } from "../../models/local/hub.ts";
import { folder, sha256 } from "../support/folder.ts";
import { loopback } from "../support/loopback.ts";
import { studyOf } from "../support/providers.ts";

const CONFIG = {
  model_type: "gpt2",
  n_layer: 1,
  n_head: 1,
  n_embd: 2,
  n_positions: 8,
  layer_norm_epsilon: 1e-5,
  activation_function: "gelu_new",
};
const SHARD = "model-00001-of-00001.safetensors";

const hubWith = async (config: object, weights = "weights") => {
  const storage = await loopback(() => ({ body: weights }));
  const files = {
    "config.json": config,
    "tokenizer.json": {},
    "model.safetensors.index.json": { weight_map: { a: SHARD, b: "../escape" } },
  };
  const hub = await loopback(({ url }) => {
    const name = url.split("/").at(-1);
    if (name === SHARD)
      return {
        status: 302,
        headers: { location: `${storage.url}/x?signed`, "x-linked-etag": `"${sha256("weights")}"` },
      };
    return files[name] ? { body: files[name], headers: { "x-repo-commit": "c0ffee" } } : { status: 404 };
  });
  const dir = folder();
  const done = await execute(
    Effect.either(download("org/tiny", "main", dir.path("main"), { HF_ENDPOINT: hub.url, HF_TOKEN: "hf_secret" })),
  );
  return { hub, storage, dir, error: done._tag === "Left" ? done.left.message : undefined };
};

test("a model's files come from one commit, and the token goes only to the Hub", async () => {
  const { hub, storage, dir, error } = await hubWith(CONFIG);
  expect([error, dir.read(`main/${SHARD}`), dir.read("main/origin.txt")]).toEqual([
    undefined,
    "weights",
    "org/tiny@c0ffee",
  ]);
  expect(
    hub.seen.slice(1).filter(({ url }) => !url.startsWith("/org/tiny/resolve/c0ffee/") || url.includes("escape")),
  ).toEqual([]);
  expect([hub.seen[0].headers.authorization, storage.seen[0].headers.authorization]).toEqual([
    "Bearer hf_secret",
    undefined,
  ]);
});

test("damaged weights leave nothing behind, and a model that can't run is refused before its weights are fetched", async () => {
  const damaged = await hubWith(CONFIG, "weigh");
  expect([damaged.error, damaged.dir.filesUnder(".")]).toEqual([
    expect.stringContaining("don't match the Hub's digest"),
    [],
  ]);
  const other = await hubWith({ model_type: "t5" });
  expect([other.error, other.hub.seen.length]).toEqual([
    expect.stringContaining('must be "gpt2" or "llama" or "qwen2"'),
    1,
  ]);
});

test("status and --offline download nothing, and a folder without weights is named", async () => {
  const hub = await loopback(() => ({ status: 404 }));
  const files = {
    "tiny/config.json": JSON.stringify(CONFIG),
    "tiny/tokenizer.json": "{}",
    "tiny/model.safetensors": "a",
  };
  const project = await studyOf({ api: "huggingface", path: "tiny" }, { files });
  const env = { HF_ENDPOINT: hub.url, TITER_MODELS: project.path("models") };
  for (const name of ["openai/gpt2", "huggingface/org/tiny"]) {
    const options = { entries: [`bench.yaml:model=${name}`], env };
    expect((await project.status(options)).calls.needed).toBe(6);
    await expect(project.run({ ...options, offline: true })).rejects.toThrow("is not downloaded yet");
  }
  expect([hub.seen, existsSync(project.path("models/org"))]).toEqual([[], false]);
  project.remove("tiny/model.safetensors");
  await expect(project.status({ env })).rejects.toThrow("it has no model.safetensors");
});

test("a gated model is refused in the same words as a gated data set", async () => {
  const hub = await loopback(() => ({ status: 403, headers: { "x-error-code": "GatedRepo" } }));
  const done = await execute(
    Effect.flip(download("org/tiny", "main", folder().path("main"), { HF_ENDPOINT: hub.url })),
  );
  expect([done.message, hub.seen.length]).toEqual([expect.stringContaining("config.json: it is gated"), 1]);
});
