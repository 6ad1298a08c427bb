// Downloads a model's files from the Hugging Face Hub, all at one commit, and whole or not at all.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { type Environment, type Http, openHttp } from "../../base/http/client.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { baseUrl, bearer, follow, HUB, kindOfStatus } from "../../base/http/get.ts";
import { type InputError, inputError, messageOf } from "../../base/input-error.ts";
import { digestOfFile } from "../../cache/blobs.ts";
import { architectureOf } from "./architectures.ts";
import { isWeightsFile, OPTIONAL_FILES, ORIGIN_FILE } from "./model-files.ts";

const SHARD_INDEX = "model.safetensors.index.json";

/** Gives the commit that the Hub names, or `undefined` if it has no such file. */
const fetchFile = (
  http: Http,
  start: URL,
  into: string,
  token: string | undefined,
): Effect.Effect<string | undefined, CallFailed> =>
  Effect.gen(function* () {
    const { status, hops } = yield* follow(http, { url: start, headers: {}, into }, bearer(token));
    if (status === 404) return undefined;
    if (status !== 200) return yield* new CallFailed({ kind: kindOfStatus(status), summary: `HTTP ${status}` });
    const [sha256] = hops
      .filter(({ url }) => url.origin === start.origin)
      .flatMap(
        ({ headers = {} }) => /"([0-9a-f]{64})"/.exec(String(headers["x-linked-etag"] ?? headers.etag))?.[1] ?? [],
      );
    if (sha256 !== undefined && digestOfFile(into) !== `sha256:${sha256}`)
      return yield* new CallFailed({ kind: "transient", summary: "its bytes don't match the Hub's digest" });
    return hops.flatMap(({ headers }) => headers?.["x-repo-commit"] ?? [])[0] ?? "";
  }).pipe(
    Effect.retry({ while: ({ kind }) => kind === "transient", times: 3, schedule: Schedule.exponential("300 millis") }),
  );

interface Filling {
  readonly unfinished: string;
  readonly get: (name: string, at: string) => Effect.Effect<string, InputError>;
  readonly tryFor: (name: string, at: string) => Effect.Effect<string | undefined, InputError>;
  readonly attempt: <A>(action: () => A) => Effect.Effect<A, InputError>;
  readonly failed: (why: string) => InputError;
}

/** `fill` fetches the files, and gives the commit that they are from. */
const fillFolder = (
  repository: string,
  folder: string,
  env: Environment,
  fix: string,
  fill: (filling: Filling) => Effect.Effect<string, InputError>,
): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    const failed = (why: string): InputError => inputError({}, `${repository} could not be downloaded (${why}).`, fix);
    const attempt = <A>(action: () => A): Effect.Effect<A, InputError> =>
      Effect.try({ try: action, catch: (cause) => failed(messageOf(cause)) });
    const http = yield* openHttp(env);
    const unfinished = yield* Effect.acquireRelease(
      attempt(() => {
        mkdirSync(dirname(folder), { recursive: true });
        return mkdtempSync(`${folder}.unfinished-`);
      }),
      (path) => Effect.sync(() => rmSync(path, { recursive: true, force: true })),
    );
    const hub = baseUrl(env.HF_ENDPOINT, HUB);
    const tryFor = (name: string, at: string): Effect.Effect<string | undefined, InputError> =>
      Effect.flatMap(
        attempt(() => new URL(`${hub}/${repository}/resolve/${encodeURIComponent(at)}/${name}`)),
        (url) =>
          Effect.mapError(fetchFile(http, url, join(unfinished, name), env.HF_TOKEN), ({ summary }) =>
            failed(`${name}: ${summary}`),
          ),
      );
    const get = (name: string, at: string): Effect.Effect<string, InputError> =>
      Effect.flatMap(tryFor(name, at), (commit) =>
        commit === undefined ? failed(`it has no ${name}`) : Effect.succeed(commit),
      );

    const commit = yield* fill({ unfinished, get, tryFor, attempt, failed });
    yield* attempt(() => {
      writeFileSync(join(unfinished, ORIGIN_FILE), `${repository}@${commit}`);
      if (!existsSync(folder)) renameSync(unfinished, folder);
    });
  }).pipe(Effect.scoped);

export const download = (
  repository: string,
  revision: string,
  folder: string,
  env: Environment,
): Effect.Effect<void, InputError> => {
  const fix = `Check its name and the network, and set HF_TOKEN if it is gated. Or give its folder as the model's "path".`;
  return fillFolder(repository, folder, env, fix, ({ unfinished, get, tryFor, attempt }) =>
    Effect.gen(function* () {
      const commit = (yield* get("config.json", revision)) || revision;
      // Before gigabytes are fetched for a model that can't run.
      yield* attempt(() => architectureOf(unfinished));
      yield* get("tokenizer.json", commit);
      for (const name of OPTIONAL_FILES) yield* tryFor(name, commit);
      if ((yield* tryFor("model.safetensors", commit)) === undefined) {
        yield* get(SHARD_INDEX, commit);
        const named = yield* attempt(() => readFileSync(join(unfinished, SHARD_INDEX), "utf8").split('"'));
        for (const shard of new Set(named.filter(isWeightsFile))) yield* get(shard, commit);
      }
      return commit;
    }),
  );
};

/** Only the files that `digests` names, and only with those bytes. */
export const downloadPinned = (
  repository: string,
  revision: string,
  folder: string,
  env: Environment,
  digests: Readonly<Record<string, string>>,
): Effect.Effect<void, InputError> => {
  const fix = `Check the network, or put ${Object.keys(digests).join(" and ")} in ${folder}.`;
  return fillFolder(repository, folder, env, fix, ({ unfinished, get, attempt, failed }) =>
    Effect.gen(function* () {
      for (const [name, pinned] of Object.entries(digests)) {
        yield* get(name, revision);
        const found = yield* attempt(() => digestOfFile(join(unfinished, name)));
        if (found !== pinned) return yield* failed(`${name} is pinned to ${pinned}, and the Hub gave ${found}`);
      }
      return revision;
    }),
  );
};
