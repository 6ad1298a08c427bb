// What the sources in git repositories share: commit ids, checks against git's hashes, and packing many files as one
// blob.
import { createHash } from "node:crypto";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { blocksOf } from "../../base/file-reading.ts";
import { CallFailed, fatalFailure } from "../../base/http/failure.ts";
import type { GetRequest } from "../../base/http/get.ts";
import type { Blob } from "../../cache/blobs.ts";
import { findBlob } from "../../cache/by-digest.ts";
import { packOnce } from "../../cache/pack.ts";
import { firstBytesOf } from "./downloader.ts";
import type { Downloader, Fetching } from "./fetcher.ts";
import { copyIn } from "./mirror.ts";

const Commit = Schema.String.pipe(Schema.pattern(/^[0-9a-f]{40}$/));

/** The revision, if it is a whole commit id. */
export const commitIn = (revision: string | undefined): string | undefined =>
  Schema.is(Commit)(revision) ? revision : undefined;

export const atCommit = (commit: string | undefined): { readonly commit?: string } =>
  commit === undefined ? {} : { commit };

const gitHashOf = ({ bytes }: Blob, path: string): string => {
  const hash = createHash("sha1").update(`blob ${bytes}\0`);
  for (const block of blocksOf(path)) hash.update(block);
  return hash.digest("hex");
};

export const gitFile = (download: Downloader, get: GetRequest, hash: string): Fetching<Blob> =>
  Effect.map(download({ ...get, matchesHash: (blob, path) => gitHashOf(blob, path) === hash }), ({ blob }) => blob);

export const lfsFile = (download: Downloader, get: GetRequest, sha256: string): Fetching<Blob> =>
  Effect.gen(function* () {
    const digest = `sha256:${sha256}`;
    return (
      (yield* findBlob(digest)) ?? (yield* download({ ...get, matchesHash: (blob) => blob.digest === digest })).blob
    );
  });

/** If the blob is a Git LFS pointer, this gives the SHA-256 of the file that it points to. */
export const lfsTargetOf = (blob: Blob): Fetching<string | undefined> =>
  blob.bytes >= 1024
    ? Effect.succeed(undefined)
    : Effect.map(
        firstBytesOf(blob, 1024),
        (text) =>
          /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\n/.exec(text)?.[1],
      );

export const mirroredFile = (path: string): Fetching<Blob> =>
  Effect.tap(copyIn(path), (blob) =>
    Effect.flatMap(lfsTargetOf(blob), (target) =>
      target === undefined
        ? Effect.void
        : fatalFailure("the mirror has only its Git LFS pointer", "Put the file itself there"),
    ),
  );

export const packOf = (names: readonly string[], fetch: (name: string) => Fetching<Blob>): Fetching<Blob> =>
  Effect.forEach(
    names,
    (name) =>
      Effect.mapBoth(fetch(name), {
        onSuccess: (blob) => ({ name, blob }),
        onFailure: (error) =>
          error instanceof CallFailed ? fatalFailure(`${name}: ${error.summary}`, error.advice) : error,
      }),
    { concurrency: 8 },
  ).pipe(Effect.flatMap(packOnce));
