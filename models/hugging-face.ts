// The one client of the Hugging Face Hub, for models' weights and for data sets. It knows the Hub's address, token,
// routes and errors. It uses Titer's HTTP client and not @huggingface/hub, so that proxies, retries and resumed downloads
// work as they do for every other source.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import type { Environment, HttpResponse } from "../base/http/client.ts";
import { CallFailed, fatalFailure } from "../base/http/failure.ts";
import {
  baseUrl,
  bearer,
  encodedPath,
  type FinalResponse,
  type GetRequest,
  type Getter,
  jsonIn,
} from "../base/http/get.ts";

const HOST = "huggingface.co";

type RepositoryKind = "model" | "dataset";

const Revision = Schema.Struct({ sha: Schema.String.pipe(Schema.pattern(/^[0-9a-f]{40}$/)) });

const HubFile = Schema.Struct({
  type: Schema.String,
  path: Schema.String,
  /** Git's hash of the file, or of its pointer if it is in Git LFS. */
  oid: Schema.String,
  /** Its `oid` is the SHA-256 of the file itself. */
  lfs: Schema.optional(Schema.NullOr(Schema.Struct({ oid: Schema.String }))),
});
export type HubFile = typeof HubFile.Type;

export interface HubRepository {
  /** The commit that a branch or a tag points to. */
  readonly commitAt: (revision: string) => Effect.Effect<string, CallFailed>;
  /** Every file at a commit, by its path. */
  readonly filesAt: (commit: string) => Effect.Effect<ReadonlyMap<string, HubFile>, CallFailed>;
  /** The request for a file's content. */
  readonly fileRequest: (revision: string, path: string) => GetRequest;
}

/** A model's files are at the root of the site, and a data set's are under a prefix. */
const prefixOf = (kind: RepositoryKind): string => (kind === "model" ? "" : "datasets/");

/** The folder under TITER_MIRROR that holds a repository's files. It is laid out as the Hub's URLs are. */
export const pathInMirror = (kind: RepositoryKind, repository: string, revision: string): string =>
  `${HOST}/${prefixOf(kind)}${repository}/resolve/${revision}`;

/** The token in the environment, or else the one that `hf auth login` saved. It looks where huggingface_hub does. */
const tokenIn = (env: Environment): string | undefined => {
  const given = env.HF_TOKEN?.trim() || env.HUGGING_FACE_HUB_TOKEN?.trim();
  if (given || /^(1|on|yes|true)$/i.test(env.HF_HUB_DISABLE_IMPLICIT_TOKEN ?? "")) return given;
  const folder = env.HF_HOME || join(env.XDG_CACHE_HOME || "~/.cache", "huggingface");
  const path = (env.HF_TOKEN_PATH || join(folder, "token")).replace(/^~/, () => env.HOME ?? env.USERPROFILE ?? "~");
  return Either.getOrUndefined(Either.try(() => readFileSync(path, "utf8")));
};

const explain = ({ status, headers = {} }: HttpResponse): CallFailed | undefined => {
  const code = headers["x-error-code"];
  if (code === "GatedRepo")
    return fatalFailure(
      "it is gated",
      'Accept its terms on its Hugging Face page, and set HF_TOKEN to that account\'s token or run "hf auth login"',
    );
  if (code === "RevisionNotFound")
    return new CallFailed({ kind: "fatal", summary: "it has no such revision", advice: 'Check "revision"', status });
  if (status === 401 && /invalid credentials|token.*expired/i.test(String(headers["x-error-message"])))
    return fatalFailure("Hugging Face did not accept the token", 'Set HF_TOKEN to a valid one, or run "hf auth login"');
  // The Hub gives the same response in both cases, so that it doesn't reveal the names of private repositories.
  if (code === "RepoNotFound" || status === 401 || status === 403)
    return fatalFailure(
      "it is private or does not exist",
      "Check its name, and set HF_TOKEN to a token that may read it",
    );
  return undefined;
};

/** Only the query of the link to the next page is used, so that the token never goes to a host that the link names. */
const nextQuery = ({ headers }: HttpResponse): string | undefined =>
  /<[^>?]*(\?[^>]*)>\s*;\s*rel="?next/.exec(String(headers?.link))?.[1];

/**
 * What the Hub's headers say about a file that it served: its commit, and its SHA-256 if it is in Git LFS. The storage
 * host that the Hub redirects to has tags of its own, which are not the file's digest.
 */
export const fileMetadataIn = ({
  hops,
}: FinalResponse): { commit: string | undefined; sha256: string | undefined } => ({
  commit: hops.flatMap(({ headers }) => headers?.["x-repo-commit"] ?? [])[0],
  sha256: hops
    .filter(({ url }) => url.origin === hops[0]?.url.origin)
    .flatMap(
      ({ headers = {} }) => /"([0-9a-f]{64})"/.exec(String(headers["x-linked-etag"] ?? headers.etag))?.[1] ?? [],
    )[0],
});

export const hubRepository = (
  getter: Getter,
  env: Environment,
  kind: RepositoryKind,
  repository: string,
): HubRepository => {
  const [hub, name] = [baseUrl(env.HF_ENDPOINT, `https://${HOST}`), encodedPath(repository)];
  const authorization = bearer(tokenIn(env));
  const requestFor = (path: string): GetRequest => ({
    url: `${hub}/${path}`,
    authorization,
    explain,
  });
  const askApi = (route: string): Effect.Effect<HttpResponse, CallFailed> =>
    getter.text(requestFor(`api/${kind}s/${name}/${route}`));

  return {
    commitAt: (revision) =>
      askApi(`revision/${encodeURIComponent(revision)}`).pipe(
        Effect.flatMap((response) => jsonIn(response, Revision)),
        Effect.map(({ sha }) => sha),
      ),
    filesAt: (commit) =>
      Effect.gen(function* () {
        const files = new Map<string, HubFile>();
        const asked = new Set<string>();
        for (let query: string | undefined = "?recursive=true"; query !== undefined; ) {
          if (asked.has(query)) return yield* fatalFailure("its list of files never ends");
          asked.add(query);
          const page: HttpResponse = yield* askApi(`tree/${commit}${query}`);
          for (const file of yield* jsonIn(page, Schema.Array(HubFile)))
            if (file.type === "file") files.set(file.path, file);
          query = nextQuery(page);
        }
        return files;
      }),
    fileRequest: (revision, path) =>
      requestFor(`${prefixOf(kind)}${name}/resolve/${encodeURIComponent(revision)}/${encodedPath(path)}`),
  };
};
