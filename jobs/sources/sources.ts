// Obtains each source once for a command. What only a folder or a download needs is loaded when one comes up.
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Scope from "effect/Scope";
import { type InputError, inputError } from "../../base/input-error.ts";
import { keyedLock } from "../../base/keyed-lock.ts";
import type { Notes } from "../../base/notes.ts";
import { Blobs, blobOf } from "../../cache/blobs.ts";
import type { ReadError } from "../../cache/records.ts";
import { Snapshots } from "../../cache/snapshots.ts";
import type { Store } from "../../cache/store.ts";
import type { Project } from "../../project/project.ts";
import { type Obtained, type Source, Sources } from "../../stages/download/source.ts";
import type { SourceFlags } from "./remote.ts";

type Obtaining = Effect.Effect<Obtained, InputError | ReadError, Store | Notes>;

export const sourcesFor = (project: Project, flags: SourceFlags): Layer.Layer<Sources, never, Store | Notes> =>
  Layer.scoped(
    Sources,
    Effect.gen(function* () {
      const context = yield* Effect.context<Store | Notes>();
      const [blobs, { take }] = yield* Effect.all([Blobs, Snapshots]);
      const obtained = new Map<string, Obtained>();
      const refused = new Map<string, InputError>();
      const oneAtATime = keyedLock();

      const remotes = yield* Effect.promise(() => import("./remote.ts")).pipe(
        Effect.flatMap(({ openRemotes }) => openRemotes(project, flags)),
        Scope.extend(yield* Effect.scope),
        Effect.cached,
      );

      const fresh = (source: Source): Obtaining =>
        Effect.gen(function* () {
          const { origin, place } = source;
          if (origin.kind === "file") return { blob: yield* take(origin.file) };
          if (origin.kind === "inline") {
            const bytes = Buffer.from(origin.text);
            return { blob: (yield* blobs.has(blobOf(bytes))) ? blobOf(bytes) : yield* blobs.putBytes(bytes) };
          }
          if (origin.kind !== "files") return yield* (yield* Effect.uninterruptible(remotes))(origin, source);
          const { packFolder } = yield* Effect.promise(() => import("../../stages/download/local-files.ts"));
          return { blob: yield* packFolder(origin.folder, origin.glob, project.store, place) };
        });

      const once = (source: Source, key: string): Obtaining =>
        Effect.gen(function* () {
          const [known, earlier] = [obtained.get(key), refused.get(key)];
          if (earlier !== undefined) return yield* inputError(source.place, earlier.problem, earlier.fix);
          const found =
            known !== undefined && (yield* blobs.has(known.blob))
              ? known
              : yield* Effect.tapErrorTag(fresh(source), "InputError", (error) =>
                  Effect.sync(() => refused.set(key, error)),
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
          return Effect.provide(oneAtATime(key, once(source, key)), context);
        },
      };
    }),
  );
