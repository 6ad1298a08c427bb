// Connects the download stage to a project: its folder, its store, and the pins in its lock file. It also gives the
// project a way to fetch the files that hold cited prompts.
import * as Effect from "effect/Effect";
import type * as Layer from "effect/Layer";
import { InputError, inputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { readBlob } from "../cache/blobs.ts";
import type { Store } from "../cache/store.ts";
import { withStore } from "../cache/store.ts";
import { pinSources, readSourcePins } from "../manifests/lock.ts";
import { retryingAfterDamage } from "../pipeline/engine.ts";
import { type Source, Sources } from "../stages/download/source.ts";
import { type SourceFlags, sourcesLayer } from "../stages/download/sources-layer.ts";
import type { Project } from "./project.ts";

export const sourcesFor = (
  { cwd, env, store, lock }: Project,
  flags: SourceFlags,
): Layer.Layer<Sources, never, Store | Warnings> =>
  sourcesLayer({
    cwd,
    env,
    store,
    lock: {
      shown: lock.shown,
      read: Effect.suspend(() => readSourcePins(lock)),
      write: (pins) => pinSources(lock, pins),
    },
    flags,
  });

const WITHOUT_A_NETWORK =
  'With no network, "titer store add DIR" takes it from a copy, such as the helm folder of crfm-helm 0.5.16.';

/** Cited prompts are needed while the plan is made, before the store is open, so `fetch` opens the store itself. */
export const withFetching = (found: Omit<Project, "fetch">, { offline }: SourceFlags): Project => {
  const fetched = new Map<string | undefined, Buffer>();
  const fetch = (source: Source): Effect.Effect<Buffer, InputError, Warnings> =>
    Effect.gen(function* () {
      const reading = Effect.flatMap(Sources, ({ obtain }) =>
        Effect.flatMap(obtain(source), ({ blob }) => readBlob(blob)),
      );
      // The source's digest is declared, so the lock file has nothing to pin.
      const sources = sourcesFor(project, { offline, locked: true });
      const bytes =
        fetched.get(source.digest) ??
        (yield* withStore(found.store, Effect.provide(retryingAfterDamage(reading), sources)));
      fetched.set(source.digest, bytes);
      return bytes;
    }).pipe(
      Effect.mapError((error) =>
        error instanceof InputError
          ? inputError(error.place, error.problem, `${error.fix} ${WITHOUT_A_NETWORK}`)
          : inputError({}, error.message, ""),
      ),
    );
  const project = { ...found, fetch };
  return project;
};
