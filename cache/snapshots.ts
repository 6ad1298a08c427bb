// Copies a user's file into the store, and hashes it while copying. A file that is known to be unchanged is not read
// again.
import { createReadStream } from "node:fs";
import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Stream from "effect/Stream";
import { attempt } from "../base/attempt.ts";
import { keyedLock } from "../base/concurrency.ts";
import type { InputError } from "../base/errors.ts";
import { hasSettled, openOnFirstRead, signatureOf } from "../base/file-reading.ts";
import { type UserFile, unreadable } from "../base/user-file.ts";
import { findRow, putRow } from "./blob-rows.ts";
import { type Blob, Blobs } from "./blobs.ts";
import { freshStats } from "./durable-file.ts";
import type { StoreError } from "./errors.ts";
import { indexError } from "./errors.ts";
import { Index } from "./sqlite-index.ts";

type Take = (file: UserFile) => Effect.Effect<Blob, InputError | StoreError>;

/** One command sees one version of a file, even if it is edited meanwhile. */
export class Snapshots extends Context.Tag("Snapshots")<Snapshots, { readonly take: Take }>() {}

export const SnapshotsLive: Layer.Layer<Snapshots, never, Index | Blobs> = Layer.effect(
  Snapshots,
  Effect.gen(function* () {
    const index = yield* Index;
    const blobs = yield* Blobs;
    const taken = new Map<string, Blob>();
    const oneAtATime = keyedLock();

    const snapshot: Take = (file) =>
      Effect.gen(function* () {
        const failed = (cause: unknown): InputError => unreadable(file, cause);
        const now = yield* Clock.currentTimeMillis;
        const stats = yield* attempt(() => freshStats(file.path), failed);
        const signature = signatureOf(stats);
        const row = yield* attempt(() => findRow(index, "files", file.path), indexError);
        const known = taken.get(file.path) ?? (row?.note === signature ? row.blob : undefined);
        if (known !== undefined && (yield* blobs.has(known))) return known;

        const content = Stream.suspend(() =>
          Stream.fromAsyncIterable<Buffer, InputError>(
            openOnFirstRead(() => createReadStream(file.path, { highWaterMark: 1 << 20 })),
            failed,
          ),
        );
        const blob = yield* blobs.put(content);
        if (hasSettled(stats, now))
          yield* attempt(() => putRow(index, "files", file.path, { blob, note: signature }), indexError);
        return blob;
      }).pipe(Effect.tap((blob) => taken.set(file.path, blob)));

    return { take: (file: UserFile): ReturnType<Take> => oneAtATime(file.path, snapshot(file)) };
  }),
);
