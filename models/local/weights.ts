// Finds an in-process model's files, and pins it by their digest.
import { existsSync } from "node:fs";
import * as Effect from "effect/Effect";
import type { Environment } from "../../base/http/client.ts";
import { type InputError, inputError, messageOf } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import type { Model, WeightsSource } from "../model.ts";
import { digestOfFolder, folderOf } from "./model-files.ts";
import { loadRuntime } from "./runtime.ts";

/** The digest of a model that is not here yet. No reply is ever recorded under it. */
export const UNPINNED = `sha256:${"0".repeat(64)}`;

const examine = <A>(folder: string, look: () => A | Promise<A>): Effect.Effect<A, InputError> =>
  Effect.tryPromise({
    try: async () => look(),
    catch: (cause) =>
      inputError(
        { file: folder },
        `Titer can't run the model in this folder (${messageOf(cause)}).`,
        "Check the folder, or serve the model with llama.cpp or vLLM.",
      ),
  });

export const needRuntime = (name: string): Effect.Effect<unknown, InputError> =>
  Effect.try({
    try: loadRuntime,
    catch: () =>
      inputError(
        {},
        `${name} runs in this process, which needs the package onnxruntime-node (about 300 MB).`,
        'Install it beside Titer: "ONNXRUNTIME_NODE_INSTALL=skip npm install --global onnxruntime-node", or without --global in the project.',
      ),
  });

const fetchIfAbsent = (model: Model, source: WeightsSource, env: Environment): Effect.Effect<void, InputError, Notes> =>
  Effect.gen(function* () {
    const folder = folderOf(source, env);
    if ("folder" in source || env.TITER_MIRROR || existsSync(folder)) return;
    yield* needRuntime(model.name);
    yield* warn(`Downloading ${source.repository} to ${folder}. This happens once.`);
    const { download } = yield* Effect.promise(() => import("./hub.ts"));
    yield* download(source.repository, source.revision, folder, env);
  });

/** A model that is already pinned is left alone, so its recorded replies need no files. */
export const pinWeights = (
  model: Model,
  env: Environment,
  mayDownload: boolean,
): Effect.Effect<Model, InputError, Notes> =>
  Effect.gen(function* () {
    const { source, endpoint } = model;
    if (source === undefined || !("weights" in endpoint) || endpoint.weights !== UNPINNED) return model;
    const folder = folderOf(source, env);
    if (mayDownload) yield* fetchIfAbsent(model, source, env);
    else if ("repository" in source && !existsSync(folder)) return model;
    return { ...model, endpoint: { weights: yield* examine(folder, () => digestOfFolder(folder, env)) } };
  });

/** Checks all that the model needs in order to answer. */
export const readyWeights = (
  model: Model,
  env: Environment,
  mayDownload: boolean,
): Effect.Effect<void, InputError, Notes> =>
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
    const found = yield* examine(folder, () => digestOfFolder(folder, env));
    if (found !== endpoint.weights) {
      const fix =
        'Delete a damaged download, or set "revision" to the pinned commit. To accept these files, put their digest in "weights".';
      return yield* inputError(
        { file: folder },
        `${name} is pinned to ${endpoint.weights}, and these files are ${found}.`,
        fix,
      );
    }
    yield* examine(folder, async () => (await import("./architectures.ts")).architectureOf(folder));
  });
