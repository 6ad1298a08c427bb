// Fetches a split of a Hugging Face data set from its data files. A loading script is never run.
import { join, posix, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { fatalFailure } from "../../base/http/failure.ts";
import { openGetter } from "../../base/http/get.ts";
import { warn } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import type { Blob } from "../../cache/blobs.ts";
import { type Fetcher, type Fetching, notFetched, type RemoteOf } from "./fetcher.ts";
import {
  type Config,
  configsOf,
  convertedConfigs,
  declaredIn,
  isPartialConversion,
  splitCalled,
} from "./hub-layout.ts";
import { type HubTree, type Lookup, treeInMirror, treeOnHub } from "./hub-tree.ts";
import { atCommit, mirroredFile, packOf } from "./repository.ts";
import type { Obtained } from "./source.ts";

const MAIN = "main";
const PARQUET_BRANCH = "refs/convert/parquet";
const USE_URL_OR_PATH = 'Give its data files as "url" or "path"';

interface Dataset<Tree> {
  readonly tree: Tree;
  readonly configs: readonly Config[];
  readonly isScripted: boolean;
}

const datasetOf = <Tree extends HubTree>(
  repository: string,
  revision: string,
  treeAt: (revision: string) => Lookup<Tree>,
): Lookup<Dataset<Tree>> =>
  Effect.gen(function* () {
    const tree = yield* treeAt(revision);
    const declared = tree.paths.includes("README.md") ? yield* declaredIn(yield* tree.text("README.md")) : [];
    if (!tree.paths.includes(`${posix.basename(repository)}.py`) || declared.some(({ data_files }) => data_files)) {
      const configs = yield* attempt(
        () => convertedConfigs(tree.paths) ?? configsOf(tree.paths, declared),
        () => fatalFailure("its README has a pattern of files that can't be matched", USE_URL_OR_PATH),
      );
      return { tree, configs, isScripted: false };
    }

    // Files beside a script are its raw input, not the dataset's rows.
    const scripted = "it is made by a loading script, which Titer never runs";
    if (revision !== MAIN)
      return yield* fatalFailure(`${scripted}, and the Hub converts only its main branch`, 'Leave out "revision"');
    const none = fatalFailure(`${scripted}, and has no ${PARQUET_BRANCH} branch of data files`, USE_URL_OR_PATH);
    const converted = yield* Effect.mapError(treeAt(PARQUET_BRANCH), (error) =>
      error._tag === "CallFailed" && error.status === 404 ? none : error,
    );
    const configs = convertedConfigs(converted.paths);
    return configs === undefined ? yield* none : { tree: converted, configs, isScripted: true };
  });

const filesOf = (configs: readonly Config[], { config, split }: RemoteOf<"huggingface">): Lookup<readonly string[]> => {
  const chosen = configs.find(({ name, isDefault }) => (config === undefined ? isDefault : name === config));
  if (chosen === undefined) {
    const problem = config === undefined ? "it has no default config" : `it has no config ${quoted(config)}`;
    return fatalFailure(problem, `Set "config" to one of: ${configs.map(({ name }) => name).join(", ")}`);
  }
  if (chosen.splits.size === 0) return fatalFailure("it has no data files", USE_URL_OR_PATH);
  const files = splitCalled(chosen.splits, split);
  if (files === undefined)
    return fatalFailure(`it has no split ${quoted(split)}`, `Use one of: ${[...chosen.splits.keys()].join(", ")}`);
  if (files.length === 0) return fatalFailure("its README names data files that it lacks", USE_URL_OR_PATH);
  if (files.some(isPartialConversion))
    return fatalFailure("the Hub has converted only part of this split", USE_URL_OR_PATH);
  return Effect.succeed(files);
};

const splitFrom = <Tree extends HubTree>(
  remote: RemoteOf<"huggingface">,
  treeAt: (revision: string) => Lookup<Tree>,
  fetch: (tree: Tree, path: string) => Fetching<Blob>,
): Fetching<Obtained> =>
  Effect.gen(function* () {
    const { repository, revision = MAIN } = remote;
    const { tree, configs, isScripted } = yield* datasetOf(repository, revision, treeAt);
    if (isScripted)
      yield* warn(
        `${repository} is made by a loading script, so the Hub's conversion of it (${PARQUET_BRANCH}) is used.`,
      );
    return {
      blob: yield* packOf(yield* filesOf(configs, remote), (path) => fetch(tree, path)),
      ...atCommit(tree.commit),
    };
  });

export const huggingface: Fetcher<"huggingface"> = {
  fromNetwork: (remote, { env, getter, download }, { commit }) =>
    splitFrom(
      remote,
      (revision) => treeOnHub(getter, env, remote.repository, commit ?? revision),
      (tree, path) => tree.fetch(download, path),
    ),
  fromMirror: (remote, mirror, { commit }) =>
    splitFrom(
      remote,
      (revision) => treeInMirror(mirror, remote.repository, commit === undefined ? [revision] : [commit, revision]),
      ({ folder }, path) => mirroredFile(join(folder, path)),
    ),
};

/** Lists a data set's configs and splits, without downloading its data files. */
export const describeDataset = (
  repository: string,
  revision: string | undefined,
  env: Environment,
): Effect.Effect<{ config: string; splits: readonly string[]; isDefault: boolean }[], InputError> =>
  Effect.gen(function* () {
    const getter = yield* openGetter(env);
    const { configs } = yield* datasetOf<HubTree>(repository, revision ?? MAIN, (at) =>
      env.TITER_MIRROR
        ? treeInMirror(resolve(env.TITER_MIRROR), repository, [at])
        : treeOnHub(getter, env, repository, at),
    );
    if (configs.every(({ splits }) => splits.size === 0))
      return yield* fatalFailure("it has no data files", USE_URL_OR_PATH);
    return configs.map(({ name, splits, isDefault }) => ({ config: name, splits: [...splits.keys()], isDefault }));
  }).pipe(
    Effect.scoped,
    Effect.catchTag("CallFailed", (failure) => notFetched({}, `huggingface:${repository}`, [failure])),
  );
