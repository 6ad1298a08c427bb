// Finds, checks and downloads the files of the encoder behind BERTScore. Their digests are fixed here, so that a score
// doesn't depend on what happens to be installed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { folderOf, rememberedDigest } from "./model-files.ts";
import { needRuntime } from "./weights.ts";

export const ENCODER_SOURCE = { repository: "distilbert/distilbert-base-uncased", revision: "main" };
export const ENCODER_DIGESTS = {
  "tokenizer.json": "sha256:ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98",
  "model.safetensors": "sha256:5e3f1108e3cb34ee048634875d8482665b65ac713291a7e32396fb18f6ff0063",
};

/** Says where the files are, and never which. So no key needs to cover it. */
export class EncoderEnvironment extends Context.Reference<EncoderEnvironment>()("EncoderEnvironment", {
  defaultValue: (): Environment => process.env,
}) {}

const checkFile = (path: string, pinned: string, env: Environment): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    const unusable = (why: string): InputError =>
      inputError(
        { file: path },
        `BERTScore needs this file of ${ENCODER_SOURCE.repository} with the digest ${pinned}, and ${why}.`,
        env.TITER_MIRROR ? "Put that file in the mirror." : "Delete its folder, and run again to download it.",
      );
    if (!existsSync(path)) return yield* unusable("it is missing");
    const found = yield* attempt(
      () => rememberedDigest(path, env),
      (cause) => unusable(`it can't be read (${messageOf(cause)})`),
    );
    if (found !== pinned) return yield* unusable(`it is ${found}`);
  });

/** Gives the encoder's folder, after checking the runtime and every file. It downloads nothing. */
export const encoderFolder = (env: Environment): Effect.Effect<string, InputError> =>
  Effect.gen(function* () {
    const folder = folderOf(ENCODER_SOURCE, env);
    yield* needRuntime("BERTScore");
    if (!env.TITER_MIRROR && !existsSync(folder))
      return yield* inputError(
        {},
        `BERTScore needs ${ENCODER_SOURCE.repository} (270 MB), which is not downloaded yet.`,
        "Run once with that metric and without --offline.",
      );
    for (const [name, digest] of Object.entries(ENCODER_DIGESTS)) yield* checkFile(join(folder, name), digest, env);
    return folder;
  });

/** Downloads the encoder if it is missing and that is allowed, and then checks it. */
export const readyEncoder = (env: Environment, mayDownload: boolean): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const folder = folderOf(ENCODER_SOURCE, env);
    if (mayDownload && !env.TITER_MIRROR && !existsSync(folder)) {
      yield* needRuntime("BERTScore");
      yield* warn(`Downloading ${ENCODER_SOURCE.repository} to ${folder}, for BERTScore. This happens once.`);
      const { downloadPinned } = yield* Effect.promise(() => import("./hub.ts"));
      yield* downloadPinned(ENCODER_SOURCE.repository, ENCODER_SOURCE.revision, folder, env, ENCODER_DIGESTS);
    }
    yield* encoderFolder(env);
  });
