// Finds an in-process model's files, and pins it by their digest.
import { existsSync } from "node:fs";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import type { Model, WeightsSource } from "../model.ts";
import { digestOfFolder, folderOf } from "./model-files.ts";
import { loadRuntime } from "./runtime.ts";

/** Stands in for the digest of a model whose files haven't been read yet. No reply is ever recorded under it. */
export const UNPINNED = `sha256:${"0".repeat(64)}`;

const unusableFolder =
  (folder: string) =>
  (cause: unknown): InputError =>
    inputError(
      { file: folder },
      `Titer can't run the model in this folder (${messageOf(cause)}).`,
      "Check the folder, or serve the model with llama.cpp or vLLM.",
    );

export const needRuntime = (name: string): Effect.Effect<unknown, InputError> =>
  attempt(loadRuntime, () =>
    inputError(
      {},
      `${name} runs in this process, which needs the package onnxruntime-node (about 300 MB).`,
      'Install it beside Titer: "ONNXRUNTIME_NODE_INSTALL=skip npm install --global onnxruntime-node", or without --global in the project.',
    ),
  );

const fetchIfAbsent = (
  model: Model,
  source: WeightsSource,
  env: Environment,
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const folder = folderOf(source, env);
    if ("folder" in source || env.TITER_MIRROR || existsSync(folder)) return;
    yield* needRuntime(model.name);
    yield* warn(`Downloading ${source.repository} to ${folder}. This happens once.`);
    const { download } = yield* Effect.promise(() => import("./hub.ts"));
    yield* download(source.repository, source.revision, folder, env);
  });

/**
 * Gives the model the digest of its files. A model that already has one is left alone, so that its recorded replies can
 * be used without the files.
 */
export const pinWeights = (
  model: Model,
  env: Environment,
  mayDownload: boolean,
): Effect.Effect<Model, InputError, Warnings> =>
  Effect.gen(function* () {
    const { source, endpoint } = model;
    if (source === undefined || !("weights" in endpoint) || endpoint.weights !== UNPINNED) return model;
    const folder = folderOf(source, env);
    if (mayDownload) yield* fetchIfAbsent(model, source, env);
    else if ("repository" in source && !existsSync(folder)) return model;
    return {
      ...model,
      endpoint: { weights: yield* attempt(() => digestOfFolder(folder, env), unusableFolder(folder)) },
    };
  });

/** Checks everything that the model needs in order to answer, and downloads its files if that is allowed. */
export const readyWeights = (
  model: Model,
  env: Environment,
  mayDownload: boolean,
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const { name, source, endpoint } = model;
    if (source === undefined || !("weights" in endpoint))
      return yield* inputError(
        {},
        `${name} has calls to make, and is known only by its recorded replies.`,
        'Give it a "path" in titer.yaml.',
      );
    const folder = folderOf(source, env);
    if (mayDownload) yield* fetchIfAbsent(model, source, env);
    else if (!existsSync(folder))
      return yield* inputError({}, `${name} is not downloaded yet.`, "Run once without --offline.");
    yield* needRuntime(model.name);
    const found = yield* attempt(() => digestOfFolder(folder, env), unusableFolder(folder));
    if (found !== endpoint.weights) {
      const fix =
        'Delete a damaged download, or set "revision" to the pinned commit. To accept these files, put their digest in "weights".';
      return yield* inputError(
        { file: folder },
        `${name} is pinned to ${endpoint.weights}, and these files are ${found}.`,
        fix,
      );
    }
    yield* attempt(async () => (await import("./architectures.ts")).architectureOf(folder), unusableFolder(folder));
  });
