// Fetches the files that hold the prompts which a benchmark cites. They are needed while the plan is made, before the
// store is open, so this opens the store itself.
import * as Effect from "effect/Effect";
import { InputError, inputError } from "../../base/input-error.ts";
import type { Notes } from "../../base/notes.ts";
import { readBlob } from "../../cache/blobs.ts";
import { withStore } from "../../cache/store.ts";
import { mendingDamage } from "../../pipeline/engine.ts";
import type { Project } from "../../project/project.ts";
import { type Source, Sources } from "../../stages/download/source.ts";
import type { SourceFlags } from "../../stages/download/sources-layer.ts";
import { sourcesFor } from "./sources.ts";

const WITHOUT_A_NETWORK =
  'With no network, "titer store add DIR" takes it from a copy, such as the helm folder of crfm-helm 0.5.16.';

/** Cited prompts are needed while the plan is made, before the store is open, so `fetch` opens the store itself. */
export const withFetching = (found: Omit<Project, "fetch">, { offline }: SourceFlags): Project => {
  const fetched = new Map<string | undefined, Buffer>();
  const fetch = (source: Source): Effect.Effect<Buffer, InputError, Notes> =>
    Effect.gen(function* () {
      const reading = Effect.flatMap(Sources, ({ obtain }) =>
        Effect.flatMap(obtain(source), ({ blob }) => readBlob(blob)),
      );
      // The source's digest is declared, so the lock file has nothing to pin.
      const sources = sourcesFor(project, { offline, locked: true });
      const bytes =
        fetched.get(source.digest) ?? (yield* withStore(found.store, Effect.provide(mendingDamage(reading), sources)));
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
