// The files of a Hugging Face data set at one commit, from the Hub or from a mirror.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import type { CallFailed } from "../../base/http/failure.ts";
import type { Getter } from "../../base/http/get.ts";
import { unreadable } from "../../base/user-file.ts";
import type { Blob } from "../../cache/blobs.ts";
import { type HubFile, hubRepository, pathInMirror } from "../../models/hugging-face.ts";
import type { Downloader, Fetching } from "./fetcher.ts";
import { findInMirror } from "./mirror.ts";
import { commitIn, gitFile, lfsFile } from "./repository.ts";

/** Reads what a data set holds. Unlike `Fetching`, it stores nothing, and so needs no store. */
export type Lookup<A> = Effect.Effect<A, CallFailed | InputError>;

export interface HubTree {
  readonly commit: string | undefined;
  readonly paths: readonly string[];
  readonly text: (path: string) => Lookup<string>;
}

export const treeOnHub = (
  getter: Getter,
  env: Environment,
  repository: string,
  revision: string,
): Lookup<HubTree & { readonly fetch: (download: Downloader, path: string) => Fetching<Blob> }> =>
  Effect.gen(function* () {
    const hub = hubRepository(getter, env, "dataset", repository);
    const commit = commitIn(revision) ?? (yield* hub.commitAt(revision));
    const files = yield* hub.filesAt(commit);
    return {
      commit,
      paths: [...files.keys()],
      text: (path: string): Lookup<string> =>
        Effect.map(getter.text(hub.fileRequest(commit, path)), ({ body }) => body),
      fetch: (download: Downloader, path: string): Fetching<Blob> => {
        const { oid, lfs } = files.get(path) as HubFile;
        const request = hub.fileRequest(commit, path);
        return lfs ? lfsFile(download, request, lfs.oid) : gitFile(download, request, oid);
      },
    };
  });

/** Uses the first of the revisions that the mirror has. */
export const treeInMirror = (
  mirror: string,
  repository: string,
  revisions: readonly string[],
): Lookup<HubTree & { readonly folder: string }> =>
  Effect.gen(function* () {
    const candidates = revisions.map((revision) => pathInMirror("dataset", repository, revision));
    const { candidate, path: folder, names } = yield* findInMirror(mirror, candidates);
    const text = (name: string): Lookup<string> => {
      const path = join(folder, name);
      return attempt(
        () => readFileSync(path, "utf8"),
        (cause) => unreadable({ path, shown: path }, cause),
      );
    };
    return {
      commit: commitIn(revisions[candidates.indexOf(candidate)]),
      paths: names ? yield* names : [],
      text,
      folder,
    };
  });
