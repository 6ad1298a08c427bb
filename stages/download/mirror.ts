// Reads sources from TITER_MIRROR, a folder of <host>/<path> files that is used in place of the network.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { isOutside, pathFrom, unreadable } from "../../base/user-file.ts";
import type { Blob } from "../../cache/blobs.ts";
import { Snapshots } from "../../cache/snapshots.ts";
import type { Fetching } from "./fetcher.ts";
import { namesUnder } from "./local-files.ts";

interface Mirrored {
  readonly candidate: string;
  readonly path: string;
  /** The files under it, if it is a folder. */
  readonly names: Effect.Effect<string[], InputError> | undefined;
}

/**
 * Finds the first of these paths that the mirror has. If it has none, the error names the last, which must therefore
 * hold no secret.
 */
export const findInMirror = (mirror: string, candidates: readonly string[]): Effect.Effect<Mirrored, CallFailed> =>
  Effect.suspend(() => {
    const candidate = candidates.find(
      (each) =>
        !each.split(/[\\/]/).includes("..") &&
        !isOutside(pathFrom(mirror, resolve(mirror, each))) &&
        existsSync(resolve(mirror, each)),
    );
    if (candidate === undefined)
      return new CallFailed({
        kind: "fatal",
        status: 404,
        summary: `the mirror has no ${candidates.at(-1)}`,
        advice: "Put it there, or unset TITER_MIRROR to use the network",
      });
    const path = resolve(mirror, candidate);
    const names = attempt(
      () => namesUnder(path, "**"),
      (cause) => unreadable({ path, shown: path }, cause),
    );
    return Effect.succeed({ candidate, path, names: statSync(path).isDirectory() ? names : undefined });
  });

export const copyIn = (path: string): Fetching<Blob> =>
  Effect.flatMap(Snapshots, ({ take }) => take({ path, shown: path }));

export const fileInMirror = (mirror: string, candidates: readonly string[]): Fetching<Blob> =>
  Effect.flatMap(findInMirror(mirror, candidates), ({ path, names }) =>
    names === undefined
      ? copyIn(path)
      : fatalFailure(`the mirror's ${candidates.at(-1)} is a folder`, "Name a file in it"),
  );
