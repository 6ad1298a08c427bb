// Fetches a file or a folder of a GitHub repository, all at one commit.
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import picomatch from "picomatch";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import { type Environment, type HttpResponse, retryAfterOf, serverTimeOf } from "../../base/http/client.ts";
import { CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { baseUrl, bearer, encodedPath, type GetRequest, jsonIn } from "../../base/http/get.ts";
import { matchingGlob } from "../../base/time-limit.ts";
import { warn } from "../../base/warnings.ts";
import { listed, quoted } from "../../base/wording.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { Fetcher, Fetching, Network, RemoteOf } from "./fetcher.ts";
import { isClutter } from "./local-files.ts";
import { findInMirror } from "./mirror.ts";
import { atCommit, commitIn, gitFile, lfsFile, lfsTargetOf, mirroredFile, packOf } from "./repository.ts";

const API = "https://api.github.com";

const TreeEntry = Schema.Struct({ path: Schema.String, mode: Schema.String, type: Schema.String, sha: Schema.String });
type TreeEntry = typeof TreeEntry.Type;
const Tree = Schema.Struct({ tree: Schema.Array(TreeEntry), truncated: Schema.Boolean });

/**
 * The token for another server, such as GitHub Enterprise, must not go to github.com. So its files are requested from
 * that server too.
 */
const filesBaseUrl = (env: Environment, part: "raw" | "media"): string => {
  const api = baseUrl(env.GITHUB_API_URL, API);
  const usual = part === "raw" ? "https://raw.githubusercontent.com" : "https://media.githubusercontent.com/media";
  const setting = part === "raw" ? env.GITHUB_RAW_URL : env.GITHUB_MEDIA_URL;
  return baseUrl(setting, api === API ? usual : `${api.replace(/\/api\/v3$/, "")}/${part}`);
};

const explain = (response: HttpResponse): CallFailed | undefined => {
  const { status, headers = {} } = response;
  if (status === 401) return fatalFailure("GitHub did not accept GITHUB_TOKEN", "Set a valid token, or unset it");
  if (status === 404 || status === 422)
    return fatalFailure(
      "GitHub has no such repository or revision",
      "Check both, and set GITHUB_TOKEN if it is private",
    );
  if (status !== 403 && status !== 429) return undefined;
  const [summary, retryAfterMillis] = ["GitHub's rate limit is reached", retryAfterOf(response)];
  if (retryAfterMillis !== undefined) return new CallFailed({ kind: "transient", summary, retryAfterMillis });
  if (headers["x-ratelimit-remaining"] !== "0") return undefined;
  const minutes =
    Math.max(1, Math.ceil((Number(headers["x-ratelimit-reset"]) - serverTimeOf(response) / 1000) / 60)) || 60;
  return fatalFailure(summary, `Set GITHUB_TOKEN for a higher limit, or run again in ${minutes} min`);
};

const requestFor = (env: Environment, url: string): GetRequest => ({
  url,
  authorization: bearer(env.GITHUB_TOKEN),
  explain,
});

const isWithin = (folder: string, path: string): boolean => folder === "" || `${path}/`.startsWith(`${folder}/`);

/** Everything at or under `path`. A tree that is too large for one answer is listed a level at a time. */
const entriesAt = ({ env, getter }: Network, api: string, commit: string, path: string): Fetching<TreeEntry[]> => {
  const treeOf = (id: string): Fetching<typeof Tree.Type> =>
    Effect.flatMap(getter.text(requestFor(env, `${api}/git/trees/${id}`)), (answer) => jsonIn(answer, Tree));
  const under = (sha: string, prefix: string): Fetching<TreeEntry[]> =>
    Effect.gen(function* () {
      const deep = yield* treeOf(`${sha}?recursive=1`);
      const { tree, truncated } = deep.truncated ? yield* treeOf(sha) : deep;
      if (truncated)
        return yield* fatalFailure("a folder has more files than GitHub lists", 'Clone it, and give its "path"');
      const entries = tree.map((entry) => ({ ...entry, path: prefix + entry.path }));
      const folders = entries.filter(
        (entry) =>
          deep.truncated && entry.type === "tree" && (isWithin(path, entry.path) || isWithin(entry.path, path)),
      );
      const inner = yield* Effect.forEach(folders, (folder) => under(folder.sha, `${folder.path}/`));
      return [...entries.filter((entry) => entry.type !== "tree" && isWithin(path, entry.path)), ...inner.flat()];
    });
  return under(commit, "");
};

const matchingFiles = (names: readonly string[], { files }: RemoteOf<"github">): Fetching<string[]> => {
  const glob = files || "**";
  const select = (): string[] => {
    const matches = picomatch(glob);
    return names.filter((name) => !isClutter(name) && matches(name));
  };
  return attempt(
    () => matchingGlob(glob, select),
    inputErrorOr(() => fatalFailure('"files" is not a glob', "Correct it")),
  );
};

const noFilesFailure = ({ path, files }: RemoteOf<"github">): CallFailed =>
  fatalFailure(
    `it has no file at ${quoted(path || "/")}${files === undefined ? "" : ` that matches ${quoted(files)}`}`,
    'Check "path", "files" and "revision"',
  );

const normalized = (path: string): string =>
  path
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join("/");

export const github: Fetcher<"github"> = {
  fromNetwork: (remote, network, expected) =>
    Effect.gen(function* () {
      const { env, getter, download } = network;
      const [repository, path] = [encodedPath(remote.repository), normalized(remote.path)];
      const api = `${baseUrl(env.GITHUB_API_URL, API)}/repos/${repository}`;
      const head = requestFor(env, `${api}/commits/${encodedPath(remote.revision ?? "HEAD")}`);
      const commit =
        expected.commit ??
        commitIn(remote.revision) ??
        commitIn((yield* getter.text({ ...head, headers: { accept: "application/vnd.github.sha" } })).body.trim());
      if (commit === undefined)
        return yield* fatalFailure("GitHub named no commit", "Check GITHUB_API_URL, and any proxy");

      const fetch = (entry: TreeEntry): Fetching<Blob> =>
        Effect.gen(function* () {
          const from = (part: "raw" | "media"): GetRequest =>
            requestFor(env, `${filesBaseUrl(env, part)}/${repository}/${commit}/${encodedPath(entry.path)}`);
          const blob = yield* gitFile(download, from("raw"), entry.sha);
          const large = yield* lfsTargetOf(blob);
          return large === undefined ? blob : yield* lfsFile(download, from("media"), large);
        });

      const entries = yield* entriesAt(network, api, commit, path);
      const byName = new Map(entries.map((entry) => [entry.path.slice(path === "" ? 0 : path.length + 1), entry]));
      const isRegular = (name: string): boolean => byName.get(name)?.mode.startsWith("100") === true;
      const fetchNamed = (name: string): Fetching<Blob> => fetch(byName.get(name) as TreeEntry);
      if (isRegular("")) return { blob: yield* fetchNamed(""), commit };
      const names = yield* matchingFiles([...byName.keys()].filter(Boolean), remote);
      const [files, others] = [names.filter(isRegular), names.filter((name) => !isRegular(name))];
      if (others.length > 0)
        yield* warn(`Links and submodules of ${remote.repository} are left out: ${listed(others)}.`);
      return files.length === 0 ? yield* noFilesFailure(remote) : { blob: yield* packOf(files, fetchNamed), commit };
    }),

  fromMirror: (remote, mirror, expected) =>
    Effect.gen(function* () {
      const { repository, revision } = remote;
      const named = revision === undefined ? ["HEAD", "main", "master"] : [revision];
      const revisions = [
        ...(expected.commit === undefined ? [] : [expected.commit]),
        ...named.flatMap((name) => [name, `refs/heads/${name}`, `refs/tags/${name}`]),
      ];
      const rawAt = (at: string): string => normalized(`raw.githubusercontent.com/${repository}/${at}/${remote.path}`);
      const candidates = revisions.flatMap((at) => [
        rawAt(at),
        normalized(`github.com/${repository}/raw/${at}/${remote.path}`),
      ]);
      const found = yield* findInMirror(mirror, [...candidates, rawAt(revision ?? "HEAD")]);
      const commit = atCommit(commitIn(revision));
      if (found.names === undefined) return { blob: yield* mirroredFile(found.path), ...commit };
      const names = yield* matchingFiles(yield* found.names, remote);
      if (names.length === 0) return yield* noFilesFailure(remote);
      return { blob: yield* packOf(names, (name) => mirroredFile(join(found.path, name))), ...commit };
    }),
};
