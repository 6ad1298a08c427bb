// What sources in git repositories share: commits, hashes, and fetching many files as one pack.
import { createHash } from "node:crypto";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { blocksOf } from "../../base/file-reading.ts";
import { CallFailed } from "../../base/http/failure.ts";
import type { Blob } from "../../cache/blobs.ts";
import { findBlob } from "../../cache/by-digest.ts";
import { packOnce } from "../../cache/pack.ts";
import { startOf } from "./downloader.ts";
import type { Downloader, Fetching } from "./kind.ts";
import { copyIn } from "./mirror.ts";
import { type Get, refusal } from "./web.ts";

export const Commit = Schema.String.pipe(Schema.pattern(/^[0-9a-f]{40}$/));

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

export const gitFile = (download: Downloader, get: Get, hash: string): Fetching<Blob> =>
  Effect.map(download({ ...get, isSound: (blob, path) => gitHashOf(blob, path) === hash }), ({ blob }) => blob);

export const lfsFile = (download: Downloader, get: Get, sha256: string): Fetching<Blob> =>
  Effect.gen(function* () {
    const digest = `sha256:${sha256}`;
    return (yield* findBlob(digest)) ?? (yield* download({ ...get, isSound: (blob) => blob.digest === digest })).blob;
  });

/** The SHA-256 of the file that a Git LFS pointer stands for. */
export const pointedAt = (blob: Blob): Fetching<string | undefined> =>
  blob.bytes >= 1024
    ? Effect.succeed(undefined)
    : Effect.map(
        startOf(blob, 1024),
        (text) =>
          /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\n/.exec(text)?.[1],
      );

export const mirroredFile = (path: string): Fetching<Blob> =>
  Effect.tap(copyIn(path), (blob) =>
    Effect.flatMap(pointedAt(blob), (target) =>
      target === undefined
        ? Effect.void
        : refusal("the mirror has only its Git LFS pointer", "Put the file itself there"),
    ),
  );

export const packOf = (names: readonly string[], fetch: (name: string) => Fetching<Blob>): Fetching<Blob> =>
  Effect.forEach(
    names,
    (name) =>
      Effect.mapBoth(fetch(name), {
        onSuccess: (blob) => ({ name, blob }),
        onFailure: (error) =>
          error instanceof CallFailed ? refusal(`${name}: ${error.summary}`, error.advice) : error,
      }),
    { concurrency: 8 },
  ).pipe(Effect.flatMap(packOnce));
