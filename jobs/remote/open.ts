// Reaches a remote store, and checks that this release can use it.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type * as Scope from "effect/Scope";
import type { Environment } from "../../base/http/client.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { decodeVersioned } from "../../base/versioned.ts";
import { folderObjects } from "./folder-objects.ts";
import { MARKER, REMOTE_FORMAT } from "./layout.ts";
import type { Objects } from "./objects.ts";
import type { RemoteSettings } from "./settings.ts";

export type Remote = RemoteSettings & Objects;

const Marker = Schema.Struct({ format: Schema.Literal(REMOTE_FORMAT) });

/** To write, it writes the marker at once, so that a missing right shows before there are replies to push. */
export const openRemote = (
  settings: RemoteSettings,
  env: Environment,
  purpose: "read" | "write",
): Effect.Effect<Remote, InputError, Scope.Scope | Notes> =>
  Effect.gen(function* () {
    const { place, shown, readOnly } = settings;
    if (purpose === "write" && readOnly)
      return yield* inputError({ file: shown }, "the remote store is read-only.", 'To change it, remove "read_only".');
    const objects =
      "path" in place
        ? folderObjects(place)
        : yield* (yield* Effect.promise(() => import("./s3-objects.ts"))).s3Objects(place, shown, env);
    const [file, marker] = [`${shown}/${MARKER}`, yield* objects.get(MARKER)];
    const damaged = (): InputError =>
      inputError({ file }, "this does not mark a remote store.", 'Check "remote". If it is right, delete this file.');
    if (marker !== undefined) yield* decodeVersioned(marker, { file, format: REMOTE_FORMAT, schema: Marker, damaged });
    else if (purpose === "read") yield* warn(`Nothing has been pushed to ${shown} yet.`);
    else yield* warn(`${shown} had no remote store, so one is started there.`);
    if (purpose === "write") yield* objects.put(MARKER, `${JSON.stringify({ format: REMOTE_FORMAT })}\n`);
    return { ...settings, ...objects };
  });
