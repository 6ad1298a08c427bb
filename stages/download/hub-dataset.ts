// A split of a Hugging Face dataset, from its data files. A loading script is never run.
import { join, posix, resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { Environment } from "../../base/http/client.ts";
import type { InputError } from "../../base/input-error.ts";
import { warn } from "../../base/notes.ts";
import { quoted } from "../../base/wording.ts";
import type { Blob } from "../../cache/blobs.ts";
import { type Config, configsOf, convertedConfigs, declaredIn, isCutShort, splitCalled } from "./hub-layout.ts";
import { type HubTree, type Looking, treeInMirror, treeOnHub } from "./hub-tree.ts";
import type { Fetching, Kind, RemoteOf } from "./kind.ts";
import { atCommit, mirroredFile, packOf } from "./repository.ts";
import type { Obtained } from "./source.ts";
import { notFetched, openWeb, refusal } from "./web.ts";

const MAIN = "main";
const CONVERSION = "refs/convert/parquet";
const ELSEWHERE = 'Give its data files as "url" or "path"';

interface Dataset<Tree> {
  readonly tree: Tree;
  readonly configs: readonly Config[];
  readonly isScripted: boolean;
}

const datasetOf = <Tree extends HubTree>(
  repository: string,
  revision: string,
  treeAt: (revision: string) => Looking<Tree>,
): Looking<Dataset<Tree>> =>
  Effect.gen(function* () {
    const tree = yield* treeAt(revision);
    const declared = tree.paths.includes("README.md") ? yield* declaredIn(yield* tree.text("README.md")) : [];
    if (!tree.paths.includes(`${posix.basename(repository)}.py`) || declared.some(({ data_files }) => data_files))
      return { tree, configs: convertedConfigs(tree.paths) ?? configsOf(tree.paths, declared), isScripted: false };

    // Files beside a script are its raw input, not the dataset's rows.
    const scripted = "it is made by a loading script, which Titer never runs";
    if (revision !== MAIN)
      return yield* refusal(`${scripted}, and the Hub converts only its main branch`, 'Leave out "revision"');
    const none = refusal(`${scripted}, and has no ${CONVERSION} branch of data files`, ELSEWHERE);
    const converted = yield* Effect.mapError(treeAt(CONVERSION), (error) =>
      error._tag === "CallFailed" && error.status === 404 ? none : error,
    );
    const configs = convertedConfigs(converted.paths);
    return configs === undefined ? yield* none : { tree: converted, configs, isScripted: true };
  });

const filesOf = (
  configs: readonly Config[],
  { config, split }: RemoteOf<"huggingface">,
): Looking<readonly string[]> => {
  const chosen = configs.find(({ name, isDefault }) => (config === undefined ? isDefault : name === config));
  if (chosen === undefined) {
    const problem = config === undefined ? "it has no default config" : `it has no config ${quoted(config)}`;
    return refusal(problem, `Set "config" to one of: ${configs.map(({ name }) => name).join(", ")}`);
  }
  if (chosen.splits.size === 0) return refusal("it has no data files", ELSEWHERE);
  const files = splitCalled(chosen.splits, split);
  if (files === undefined)
    return refusal(`it has no split ${quoted(split)}`, `Use one of: ${[...chosen.splits.keys()].join(", ")}`);
  if (files.length === 0) return refusal("its README names data files that it lacks", ELSEWHERE);
  if (files.some(isCutShort)) return refusal("the Hub has converted only part of this split", ELSEWHERE);
  return Effect.succeed(files);
};

const splitFrom = <Tree extends HubTree>(
  remote: RemoteOf<"huggingface">,
  treeAt: (revision: string) => Looking<Tree>,
  fetch: (tree: Tree, path: string) => Fetching<Blob>,
): Fetching<Obtained> =>
  Effect.gen(function* () {
    const { repository, revision = MAIN } = remote;
    const { tree, configs, isScripted } = yield* datasetOf(repository, revision, treeAt);
    if (isScripted)
      yield* warn(`${repository} is made by a loading script, so the Hub's conversion of it (${CONVERSION}) is used.`);
    return {
      blob: yield* packOf(yield* filesOf(configs, remote), (path) => fetch(tree, path)),
      ...atCommit(tree.commit),
    };
  });

export const huggingface: Kind<"huggingface"> = {
  fromNetwork: (remote, { env, web, download }, { commit }) =>
    splitFrom(
      remote,
      (revision) => treeOnHub(web, env, remote.repository, commit ?? revision),
      (tree, path) => tree.fetch(download, path),
    ),
  fromMirror: (remote, mirror, { commit }) =>
    splitFrom(
      remote,
      (revision) => treeInMirror(mirror, remote.repository, commit === undefined ? [revision] : [commit, revision]),
      ({ folder }, path) => mirroredFile(join(folder, path)),
    ),
};

export const describeDataset = (
  repository: string,
  revision: string | undefined,
  env: Environment,
): Effect.Effect<{ config: string; splits: readonly string[]; isDefault: boolean }[], InputError> =>
  Effect.gen(function* () {
    const web = yield* openWeb(env);
    const { configs } = yield* datasetOf<HubTree>(repository, revision ?? MAIN, (at) =>
      env.TITER_MIRROR
        ? treeInMirror(resolve(env.TITER_MIRROR), repository, [at])
        : treeOnHub(web, env, repository, at),
    );
    if (configs.every(({ splits }) => splits.size === 0)) return yield* refusal("it has no data files", ELSEWHERE);
    return configs.map(({ name, splits, isDefault }) => ({ config: name, splits: [...splits.keys()], isDefault }));
  }).pipe(
    Effect.scoped,
    Effect.catchTag("CallFailed", (failure) => notFetched({}, `huggingface:${repository}`, [failure])),
  );
