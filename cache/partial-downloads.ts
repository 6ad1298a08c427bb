// Unfinished downloads. Each is a folder whose name ends in the id of the command that owns it. Another command takes
// it over by renaming it, so two commands never write to the same one.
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
  /**
   * How many bytes have been downloaded, and of which version of the file. Undefined if the download can't be resumed.
   */
  readonly downloaded: () => { readonly bytes: number; readonly version: string } | undefined;
  /** Empties the file. Without a version, the new download can't be resumed later. */
  readonly restart: (version?: string) => void;
}

const ifPossible = <A>(action: () => A): A | undefined => {
  try {
    return action();
  } catch {
    return undefined;
  }
};

/**
 * Opens the download for this key, taking over one that an ended command left. When the scope closes, the download is
 * deleted unless it can be resumed.
 */
export const partialFor = (key: string): Effect.Effect<PartialFile, StoreError, StoreFolder | Writer | Scope.Scope> =>
  Effect.gen(function* () {
    const [{ partials }, writer] = yield* Effect.all([StoreFolder, Writer]);
    const prefix = `${hexOf(digestOf(key))}.`;
    const own = join(partials, prefix + writer.id);
    const [path, versionPath] = [join(own, "body"), join(own, "version")];
    const downloaded: PartialFile["downloaded"] = () => {
      const found = ifPossible(() => ({ bytes: statSync(path).size, version: readFileSync(versionPath, "utf8") }));
      return found?.bytes && found.version ? found : undefined;
    };
    const restart = (version?: string): void => {
      // The version is removed first and written last, so that a kill never leaves one version's bytes labelled as
      // another's.
      rmSync(versionPath, { force: true });
      writeFileSync(path, "");
      if (version !== undefined) writeFileSync(versionPath, version);
    };
    yield* Effect.acquireRelease(
      attempt(() => {
        const left = readdirSync(partials).find(
          (name) => name.startsWith(prefix) && !writer.isAlive(name.slice(prefix.length)),
        );
        // The rename fails if another command takes the download over first.
        if (left !== undefined) ifPossible(() => renameSync(join(partials, left), own));
        mkdirSync(own, { recursive: true });
      }, storeWriteError),
      () => Effect.sync(() => downloaded() ?? ifPossible(() => rmSync(own, { recursive: true }))),
    );
    return { path, downloaded, restart };
  });
