// Unfinished downloads. Each is a folder named for its owner, and changes hands by a rename, so two never write to one.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { attempt } from "../base/attempt.ts";
import { digestOf, hexOf } from "./digest.ts";
import { type StoreError, storeWriteError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import { Writer } from "./writer.ts";

/** The methods throw. */
export interface PartialFile {
  readonly path: string;
  /** How much is there, and of which version. Undefined if it can't be continued. */
  readonly held: () => { readonly bytes: number; readonly version: string } | undefined;
  readonly restart: (version?: string) => void;
}

const ifPossible = <A>(action: () => A): A | undefined => {
  try {
    return action();
  } catch {
    return undefined;
  }
};

/** Takes over what an ended command left under this key. It outlives the scope only if it can be continued. */
export const partialFor = (key: string): Effect.Effect<PartialFile, StoreError, StoreFolder | Writer | Scope.Scope> =>
  Effect.gen(function* () {
    const [{ partials }, writer] = yield* Effect.all([StoreFolder, Writer]);
    const prefix = `${hexOf(digestOf(key))}.`;
    const own = join(partials, prefix + writer.id);
    const [path, versionPath] = [join(own, "body"), join(own, "version")];
    const held: PartialFile["held"] = () => {
      const found = ifPossible(() => ({ bytes: statSync(path).size, version: readFileSync(versionPath, "utf8") }));
      return found?.bytes && found.version ? found : undefined;
    };
    const restart = (version?: string): void => {
      // In this order, so that a kill never leaves one version's bytes under another's name.
      rmSync(versionPath, { force: true });
      writeFileSync(path, "");
      if (version !== undefined) writeFileSync(versionPath, version);
    };
    yield* Effect.acquireRelease(
      attempt(() => {
        const left = readdirSync(partials).find(
          (name) => name.startsWith(prefix) && !writer.isAlive(name.slice(prefix.length)),
        );
        // Another command may get there first.
        if (left !== undefined) ifPossible(() => renameSync(join(partials, left), own));
        mkdirSync(own, { recursive: true });
      }, storeWriteError),
      () => Effect.sync(() => held() ?? ifPossible(() => rmSync(own, { recursive: true }))),
    );
    return { path, held, restart };
  });
