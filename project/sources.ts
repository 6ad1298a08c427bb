// Connects the download stage to a project: its folder, its store, and the pins in its lock file. It also gives the
// project a way to fetch the files that hold cited prompts.
import * as Effect from "effect/Effect";
import type * as Either from "effect/Either";
import type * as Layer from "effect/Layer";
import { keyedLock } from "../base/concurrency.ts";
import { InputError, inputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { readBlob } from "../cache/blobs.ts";
import type { ReadError } from "../cache/records.ts";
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

/** A file that holds cited prompts is neither in the store nor to be had from the mirror or the network. */
export class MissingWording extends InputError {}

/** Cited prompts are needed while the plan is made, before the store is open, so `fetch` opens the store itself. */
export const withFetching = (found: Omit<Project, "fetch">, { offline }: SourceFlags): Project => {
  // A failure is remembered too, since many benchmarks cite one file, and each try can take seconds.
  const fetched = new Map<string, Either.Either<Buffer, InputError | ReadError>>();
  const oneAtATime = keyedLock();
  const fetch = (source: Source): Effect.Effect<Buffer, InputError, Warnings> =>
    Effect.gen(function* () {
      const key = `${source.digest} ${source.cited}`;
      const reading = Effect.flatMap(Sources, ({ obtain }) =>
        Effect.flatMap(obtain(source), ({ blob }) => readBlob(blob)),
      );
      // The source's digest is declared, so the lock file has nothing to pin.
      const sources = sourcesFor(project, { offline, locked: true });
      const outcome =
        fetched.get(key) ??
        (yield* Effect.either(withStore(found.store, Effect.provide(retryingAfterDamage(reading), sources))));
      fetched.set(key, outcome);
      return yield* outcome;
    }).pipe(
      (work) => oneAtATime(source.cited, work),
      Effect.mapError((error) =>
        error instanceof InputError
          ? new MissingWording({
              place: source.place,
              problem: error.problem,
              fix: `${error.fix} ${WITHOUT_A_NETWORK}`,
            })
          : inputError({}, error.message, ""),
      ),
    );
  const project = { ...found, fetch };
  return project;
};
