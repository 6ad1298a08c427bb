// Finds a blob when only its digest is known, and not its size. It doesn't matter how the blob came into the store.
import { statSync } from "node:fs";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import { Actions } from "./actions.ts";
import { type Blob, type Blobs, blobPath, pathOfBlob } from "./blobs.ts";
import { type ActionKey, type BlobDigest, digestOfJson } from "./digest.ts";
import { type StoreError, storeReadError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";

const keyFor = (digest: string): ActionKey => digestOfJson({ blob: digest }) as ActionKey;

/** Records a verified blob's size in the action cache, so that `findBlob` need not open it. */
export const rememberBlob = (output: Blob): Effect.Effect<void, StoreError, Actions> =>
  Effect.flatMap(Actions, ({ put }) => put(keyFor(output.digest), { output, facts: null }));

export const findBlob = (digest: string): Effect.Effect<Blob | undefined, StoreError, Actions | Blobs | StoreFolder> =>
  Effect.gen(function* () {
    if (!/^sha256:[0-9a-f]{64}$/.test(digest)) return undefined;
    const [actions, { blobs }] = yield* Effect.all([Actions, StoreFolder]);
    const known = yield* actions.find(keyFor(digest));
    if (known !== undefined) return known.output;
    const stats = yield* attempt(() => statSync(blobPath(blobs, digest), { throwIfNoEntry: false }), storeReadError);
    if (stats === undefined) return undefined;
    const blob = { digest: digest as BlobDigest, bytes: stats.size };
    yield* pathOfBlob(blob);
    yield* rememberBlob(blob);
    return blob;
  }).pipe(Effect.catchTag("DamagedBlob", () => Effect.succeed(undefined)));
