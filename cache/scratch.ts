// A temporary blob store for one job, such as an audit. The job can read the real store's blobs, if there is a store,
// and whatever it writes is deleted when it ends.
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { type BlobStore, Blobs, blobsIn, layered, TEMPORARY } from "./blobs.ts";
import { type StoreError, storeError } from "./errors.ts";
import { isStore } from "./folder.ts";
import { withStore } from "./store.ts";
import { Writer } from "./writer.ts";

const inFolder = <A, E, R>(
  folder: string,
  below: BlobStore | undefined,
  job: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | StoreError, Exclude<R, Blobs> | Warnings> =>
  Effect.acquireUseRelease(
    attempt(() => mkdirSync(folder, { mode: 0o700 }), storeError("make a scratch folder")),
    () =>
      Effect.flatMap(
        blobsIn(folder, () => join(folder, randomUUID()), TEMPORARY),
        (own) => Effect.provideService(job, Blobs, layered(own, below)),
      ),
    () => Effect.sync(() => rmSync(folder, { recursive: true, force: true })),
  );

/** For a job that already has the store open. The folder is inside the store, so private text is copied nowhere else. */
export const withScratchBlobs = <A, E, R>(
  job: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | StoreError, Exclude<R, Blobs> | Writer | Blobs | Warnings> =>
  Effect.flatMap(Effect.all([Writer, Blobs]), ([writer, blobs]) => inFolder(writer.scratchFile(), blobs, job));

/** It never creates a store. If there is one, the job can also reach its ledger with `Effect.serviceOption`. */
export const withScratch = <A, E, R>(
  store: string,
  job: Effect.Effect<A, E, R | Blobs>,
): Effect.Effect<A, E | InputError | StoreError, Exclude<R, Blobs> | Warnings> =>
  Effect.suspend(() =>
    isStore(store)
      ? withStore(store, withScratchBlobs(job))
      : inFolder(join(tmpdir(), `titer-${randomUUID()}`), undefined, job),
  ) as Effect.Effect<A, E | InputError | StoreError, Exclude<R, Blobs> | Warnings>;
