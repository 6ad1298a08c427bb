// Downloads a model's files from the Hugging Face Hub. They all come from one commit, and the model's folder appears only
// when all of them have arrived.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { type CallFailed, fatalFailure, transientFailure } from "../../base/http/failure.ts";
import { type GetRequest, type Getter, openGetter, retrying } from "../../base/http/get.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { fileMetadataIn, hubRepository } from "../hugging-face.ts";
import { architectureOf } from "./architectures.ts";
import { isWeightsFile, OPTIONAL_FILES, ORIGIN_FILE } from "./model-files.ts";

const SHARD_INDEX = "model.safetensors.index.json";

const localFailure = (cause: unknown): CallFailed => fatalFailure(messageOf(cause));

/** Gives the file's commit, which is empty if the Hub names none. It gives `undefined` if there is no such file. */
const saveFile = (getter: Getter, request: GetRequest, path: string): Effect.Effect<string | undefined, CallFailed> =>
  Effect.gen(function* () {
    const { commit = "", sha256 } = fileMetadataIn(yield* getter.send(request, path));
    if (sha256 !== undefined && (yield* attempt(() => digestOfFile(path), localFailure)) !== `sha256:${sha256}`)
      return yield* transientFailure("its bytes don't match the Hub's digest");
    return commit;
  }).pipe(
    retrying,
    Effect.catchIf(
      ({ status }) => status === 404,
      () => Effect.succeed(undefined),
    ),
  );

interface FolderDownload {
  /** The temporary folder that receives the files. */
  readonly unfinished: string;
  /** Downloads a file that the model must have, and gives its commit. */
  readonly get: (name: string, revision: string) => Effect.Effect<string, CallFailed>;
  readonly getIfPresent: (name: string, revision: string) => Effect.Effect<string | undefined, CallFailed>;
}

/** `fetchFiles` downloads the files, and gives the commit that they are from. `fix` is the advice if anything fails. */
const downloadFolder = (
  repository: string,
  folder: string,
  env: Environment,
  fix: string,
  fetchFiles: (download: FolderDownload) => Effect.Effect<string, CallFailed>,
): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    const getter = yield* openGetter(env);
    const hub = hubRepository(getter, env, "model", repository);
    const unfinished = yield* Effect.acquireRelease(
      attempt(() => {
        mkdirSync(dirname(folder), { recursive: true });
        return mkdtempSync(`${folder}.unfinished-`);
      }, localFailure),
      (path) => Effect.sync(() => rmSync(path, { recursive: true, force: true })),
    );
    const getIfPresent: FolderDownload["getIfPresent"] = (name, revision) =>
      Effect.mapError(saveFile(getter, hub.fileRequest(revision, name), join(unfinished, name)), ({ summary }) =>
        fatalFailure(`${name}: ${summary}`),
      );
    const get: FolderDownload["get"] = (name, revision) =>
      Effect.flatMap(getIfPresent(name, revision), (commit) =>
        commit === undefined ? fatalFailure(`it has no ${name}`) : Effect.succeed(commit),
      );

    const commit = yield* fetchFiles({ unfinished, get, getIfPresent });
    yield* attempt(() => {
      writeFileSync(join(unfinished, ORIGIN_FILE), `${repository}@${commit}`);
      // Another command may have finished the same download first.
      if (!existsSync(folder)) renameSync(unfinished, folder);
    }, localFailure);
  }).pipe(
    Effect.scoped,
    Effect.mapError(({ summary }) => inputError({}, `${repository} could not be downloaded (${summary}).`, fix)),
  );

export const download = (
  repository: string,
  revision: string,
  folder: string,
  env: Environment,
): Effect.Effect<void, InputError> => {
  const fix = `Check its name and the network, and set HF_TOKEN if it is gated. Or give its folder as the model's "path".`;
  return downloadFolder(repository, folder, env, fix, ({ unfinished, get, getIfPresent }) =>
    Effect.gen(function* () {
      const commit = (yield* get("config.json", revision)) || revision;
      // The architecture is checked first, so that gigabytes aren't fetched for a model that can't run.
      yield* attempt(() => architectureOf(unfinished), localFailure);
      yield* get("tokenizer.json", commit);
      for (const name of OPTIONAL_FILES) yield* getIfPresent(name, commit);
      if ((yield* getIfPresent("model.safetensors", commit)) === undefined) {
        yield* get(SHARD_INDEX, commit);
        const strings = yield* attempt(
          () => readFileSync(join(unfinished, SHARD_INDEX), "utf8").split('"'),
          localFailure,
        );
        for (const shard of new Set(strings.filter(isWeightsFile))) yield* get(shard, commit);
      }
      return commit;
    }),
  );
};

/** Downloads only the files that `digests` names, and fails unless each has that digest. */
export const downloadPinned = (
  repository: string,
  revision: string,
  folder: string,
  env: Environment,
  digests: Readonly<Record<string, string>>,
): Effect.Effect<void, InputError> => {
  const fix = `Check the network, or put ${Object.keys(digests).join(" and ")} in ${folder}.`;
  return downloadFolder(repository, folder, env, fix, ({ unfinished, get }) =>
    Effect.gen(function* () {
      for (const [name, pinned] of Object.entries(digests)) {
        yield* get(name, revision);
        const found = yield* attempt(() => digestOfFile(join(unfinished, name)), localFailure);
        if (found !== pinned) return yield* fatalFailure(`${name} is pinned to ${pinned}, and the Hub gave ${found}`);
      }
      return revision;
    }),
  );
};
