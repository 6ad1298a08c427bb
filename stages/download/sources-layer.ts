// The layer behind the `Sources` service. It puts each source in the store once for each command. The code for folders
// and for remote sources is loaded only when a benchmark has one.
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Scope from "effect/Scope";
import { keyedLock } from "../../base/concurrency.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import type { Warnings } from "../../base/warnings.ts";
import { Blobs, blobOf } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { Snapshots } from "../../cache/snapshots.ts";
import type { Store } from "../../cache/store.ts";
import { type Obtained, type Source, Sources } from "./source.ts";

export type Obtaining<A> = Effect.Effect<A, InputError | ReadError, Store | Warnings>;

export interface SourceFlags {
  readonly offline: boolean;
  readonly locked?: boolean | undefined;
  readonly updateSources?: boolean | undefined;
  /** A shard writes no pins, because the other shards would be writing the same file. */
  readonly shard?: object | undefined;
}

/** The bytes that a remote source had when it was pinned. */
export interface Pin {
  readonly digest: string;
  readonly bytes: number;
  readonly commit?: string;
}

export interface SourceSettings {
  readonly cwd: string;
  readonly env: Environment;
  /** The store's folder, whose files are never taken for data. */
  readonly store: string;
  /** The part of the lock file that holds the sources' pins, by the sources' names. */
  readonly lock: {
    /** The file's name in messages. */
    readonly shown: string;
    readonly read: Obtaining<Readonly<Record<string, Pin>>>;
    /** Adds or replaces these pins, and keeps the others. */
    readonly write: (pins: Readonly<Record<string, Pin>>) => Obtaining<unknown>;
  };
  readonly flags: SourceFlags;
}

export const sourcesLayer = (settings: SourceSettings): Layer.Layer<Sources, never, Store | Warnings> =>
  Layer.scoped(
    Sources,
    Effect.gen(function* () {
      const context = yield* Effect.context<Store | Warnings>();
      const [blobs, { take }] = yield* Effect.all([Blobs, Snapshots]);
      const obtained = new Map<string, Obtained>();
      const failed = new Map<string, InputError>();
      const oneAtATime = keyedLock();

      const remotes = yield* Effect.promise(() => import("./pins.ts")).pipe(
        Effect.flatMap(({ openPinnedRemotes }) => openPinnedRemotes(settings)),
        Scope.extend(yield* Effect.scope),
        Effect.cached,
      );

      const obtainAnew = (source: Source): Obtaining<Obtained> =>
        Effect.gen(function* () {
          const { origin, place } = source;
          if (origin.kind === "file") return { blob: yield* take(origin.file) };
          if (origin.kind === "inline") {
            const bytes = Buffer.from(origin.text);
            return { blob: (yield* blobs.has(blobOf(bytes))) ? blobOf(bytes) : yield* blobs.putBytes(bytes) };
          }
          if (origin.kind !== "files") return yield* (yield* Effect.uninterruptible(remotes))(origin, source);
          const { packFolder } = yield* Effect.promise(() => import("./local-files.ts"));
          return { blob: yield* packFolder(origin.folder, origin.glob, settings.store, place) };
        });

      const obtainOnce = (source: Source, key: string): Obtaining<Obtained> =>
        Effect.gen(function* () {
          const [known, earlier] = [obtained.get(key), failed.get(key)];
          if (earlier !== undefined) return yield* inputError(source.place, earlier.problem, earlier.fix);
          const found =
            known !== undefined && (yield* blobs.has(known.blob))
              ? known
              : yield* Effect.tapErrorTag(obtainAnew(source), "InputError", (error) =>
                  Effect.sync(() => failed.set(key, error)),
                );
          obtained.set(key, found);
          if (source.digest === undefined || source.digest === found.blob.digest) return found;
          return yield* inputError(
            source.place,
            `${source.shown} is ${found.blob.digest}, not the declared ${source.digest}.`,
            'To accept the change, edit "sha256" in the benchmark file.',
          );
        });

      return {
        obtain: (source: Source): Effect.Effect<Obtained, InputError | ReadError> => {
          const key = JSON.stringify([source.origin, source.digest]);
          return Effect.provide(oneAtATime(key, obtainOnce(source, key)), context);
        },
      };
    }),
  );
