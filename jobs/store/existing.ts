// Opens the project's store for a command that must not create one.
import type * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { userFile } from "../../base/user-file.ts";
import type { Warnings } from "../../base/warnings.ts";
import type { StoreError } from "../../cache/errors.ts";
import { isStore } from "../../cache/folder.ts";
import { type Store, withStore } from "../../cache/store.ts";
import type { Project } from "../../project/project.ts";

/** Fails if there is no store, so that a mistyped TITER_STORE doesn't look like an empty store. */
export const inExistingStore = <A, E, R>(
  { store, cwd }: Project,
  job: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | InputError | StoreError, Exclude<R, Store> | Warnings> =>
  isStore(store)
    ? withStore(store, job)
    : inputError(
        { file: userFile(store, cwd).shown },
        "there is no store here.",
        '"titer run" makes one, or TITER_STORE names one elsewhere.',
      );
