// The files of a Hugging Face dataset at one commit, from the Hub or from a mirror.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Environment, HttpResponse } from "../../base/http/client.ts";
import { CallFailed } from "../../base/http/failure.ts";
import { baseUrl, bearer, HUB } from "../../base/http/get.ts";
import type { InputError } from "../../base/input-error.ts";
import { unreadable } from "../../base/user-file.ts";
import type { Blob } from "../../cache/blobs.ts";
import type { Downloader, Fetching } from "./kind.ts";
import { findInMirror } from "./mirror.ts";
import { Commit, commitIn, gitFile, lfsFile } from "./repository.ts";
import { encodedPath, type Get, jsonIn, refusal, type Web } from "./web.ts";

export type Looking<A> = Effect.Effect<A, CallFailed | InputError>;

export interface HubTree {
  readonly commit: string | undefined;
  readonly paths: readonly string[];
  readonly text: (path: string) => Looking<string>;
}

const Page = Schema.Array(
  Schema.Struct({
    type: Schema.String,
    path: Schema.String,
    oid: Schema.String,
    lfs: Schema.optional(Schema.NullOr(Schema.Struct({ oid: Schema.String }))),
  }),
);
type Entry = (typeof Page.Type)[number];

const explain = ({ status, headers = {} }: HttpResponse): CallFailed | undefined => {
  const code = headers["x-error-code"];
  if (code === "GatedRepo")
    return refusal(
      "it is gated",
      "Accept its terms on its Hugging Face page, and set HF_TOKEN to that account's token",
    );
  if (code === "RevisionNotFound")
    return new CallFailed({ kind: "fatal", summary: "it has no such revision", advice: 'Check "revision"', status });
  // The Hub answers alike for both, so as not to give private names away.
  if (code === "RepoNotFound" || status === 401 || status === 403)
    return refusal("it is private or does not exist", "Check its name, and set HF_TOKEN to a token that may read it");
  return undefined;
};

/** Only the query is taken, so that the token stays with the endpoint whatever host the link names. */
const nextQuery = ({ headers }: HttpResponse): string | undefined =>
  /<[^>?]*(\?[^>]*)>\s*;\s*rel="?next/.exec(String(headers?.link))?.[1];

export const treeOnHub = (
  web: Web,
  env: Environment,
  repository: string,
  revision: string,
): Looking<HubTree & { readonly fetch: (download: Downloader, path: string) => Fetching<Blob> }> =>
  Effect.gen(function* () {
    const [hub, name] = [baseUrl(env.HF_ENDPOINT, HUB), encodedPath(repository)];
    const getting = (way: string): Get => ({ url: `${hub}/${way}`, authorization: bearer(env.HF_TOKEN), explain });
    const about = getting(`api/datasets/${name}/revision/${encodeURIComponent(revision)}`);
    const commit = commitIn(revision) ?? (yield* jsonIn(yield* web.text(about), Schema.Struct({ sha: Commit }))).sha;

    const files = new Map<string, Entry>();
    const asked = new Set<string>();
    for (let query: string | undefined = "?recursive=true"; query !== undefined; ) {
      if (asked.has(query)) return yield* refusal("its list of files never ends");
      asked.add(query);
      const page: HttpResponse = yield* web.text(getting(`api/datasets/${name}/tree/${commit}${query}`));
      for (const entry of yield* jsonIn(page, Page)) if (entry.type === "file") files.set(entry.path, entry);
      query = nextQuery(page);
    }

    const fileAt = (path: string): Get => getting(`datasets/${name}/resolve/${commit}/${encodedPath(path)}`);
    return {
      commit,
      paths: [...files.keys()],
      text: (path: string): Looking<string> => Effect.map(web.text(fileAt(path)), ({ body }) => body),
      fetch: (download: Downloader, path: string): Fetching<Blob> => {
        const { oid, lfs } = files.get(path) as Entry;
        return lfs ? lfsFile(download, fileAt(path), lfs.oid) : gitFile(download, fileAt(path), oid);
      },
    };
  });

export const treeInMirror = (
  mirror: string,
  repository: string,
  revisions: readonly string[],
): Looking<HubTree & { readonly folder: string }> =>
  Effect.gen(function* () {
    const ways = revisions.map((revision) => `huggingface.co/datasets/${repository}/resolve/${revision}`);
    const { way, path: folder, names } = yield* findInMirror(mirror, ways);
    const text = (name: string): Looking<string> => {
      const path = join(folder, name);
      return Effect.try({
        try: () => readFileSync(path, "utf8"),
        catch: (cause) => unreadable({ path, shown: path }, cause),
      });
    };
    return { commit: commitIn(revisions[ways.indexOf(way)]), paths: names ? yield* names : [], text, folder };
  });
