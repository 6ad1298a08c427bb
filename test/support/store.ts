// Runs an effect against a real store.
import * as Effect from "effect/Effect";
import { notesTo } from "../../base/notes.ts";
import { withStore } from "../../cache/store.ts";
import { execute } from "../../jobs/execute.ts";

/** Opens the store, runs the effect and closes it again, as one command does. */
export const inStore = (root: string, effect, warnings: string[] = []) =>
  execute(withStore(root, effect).pipe(Effect.provide(notesTo((text) => warnings.push(text)))));
