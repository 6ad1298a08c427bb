// TITER_MIRROR: a folder of <host>/<path> files that stands in for the network.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { CallFailed } from "../../base/http/failure.ts";
import type { InputError } from "../../base/input-error.ts";
import { isOutside, pathFrom, unreadable } from "../../base/user-file.ts";
import type { Blob } from "../../cache/blobs.ts";
import { Snapshots } from "../../cache/snapshots.ts";
import type { Fetching } from "./kind.ts";
import { namesUnder } from "./local-files.ts";
import { refusal } from "./web.ts";

interface Mirrored {
  readonly way: string;
  readonly path: string;
  /** The files under it, if it is a folder. */
  readonly names: Effect.Effect<string[], InputError> | undefined;
}

/** The first of the ways that the mirror has. The last is named if it has none, so it must hold no secret. */
export const findInMirror = (mirror: string, ways: readonly string[]): Effect.Effect<Mirrored, CallFailed> =>
  Effect.suspend(() => {
    const way = ways.find(
      (each) =>
        !each.split(/[\\/]/).includes("..") &&
        !isOutside(pathFrom(mirror, resolve(mirror, each))) &&
        existsSync(resolve(mirror, each)),
    );
    if (way === undefined)
      return new CallFailed({
        kind: "fatal",
        status: 404,
        summary: `the mirror has no ${ways.at(-1)}`,
        advice: "Put it there, or unset TITER_MIRROR to use the network",
      });
    const path = resolve(mirror, way);
    const names = Effect.try({
      try: () => namesUnder(path, "**"),
      catch: (cause) => unreadable({ path, shown: path }, cause),
    });
    return Effect.succeed({ way, path, names: statSync(path).isDirectory() ? names : undefined });
  });

export const copyIn = (path: string): Fetching<Blob> =>
  Effect.flatMap(Snapshots, ({ take }) => take({ path, shown: path }));

export const fileInMirror = (mirror: string, ways: readonly string[]): Fetching<Blob> =>
  Effect.flatMap(findInMirror(mirror, ways), ({ path, names }) =>
    names === undefined ? copyIn(path) : refusal(`the mirror's ${ways.at(-1)} is a folder`, "Name a file in it"),
  );
