// Connects the download stage to a project: its folder, its store, and the pins in its lock file. It also gives the
// project a way to fetch the files that hold cited prompts.
import * as Effect from "effect/Effect";
import type * as Layer from "effect/Layer";
import type { Notes } from "../../base/notes.ts";
import type { Store } from "../../cache/store.ts";
import { pinSources, readSourcePins } from "../../manifests/lock.ts";
import type { Project } from "../../project/project.ts";
import type { Sources } from "../../stages/download/source.ts";
import { type SourceFlags, sourcesLayer } from "../../stages/download/sources-layer.ts";

export const sourcesFor = (
  { cwd, env, store, lock }: Project,
  flags: SourceFlags,
): Layer.Layer<Sources, never, Store | Notes> =>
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
