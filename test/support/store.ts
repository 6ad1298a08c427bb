// Runs an effect against a real store.
import * as Effect from "effect/Effect";
import { warningsTo } from "../../base/warnings.ts";
import { withStore } from "../../cache/store.ts";
import { execute } from "../../jobs/execute.ts";

/** Opens the store, runs the effect and closes it again, as one command does. */
export const inStore = (root: string, effect, warnings: string[] = []) =>
  execute(withStore(root, effect).pipe(Effect.provide(warningsTo((text) => warnings.push(text)))));
