// Connects to a remote store, and checks that this release can read its format.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type * as Scope from "effect/Scope";
import { type InputError, inputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { decodeVersioned } from "../../base/versioned.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { folderStorage } from "./folder-storage.ts";
import { MARKER, REMOTE_FORMAT } from "./layout.ts";
import type { RemoteSettings } from "./settings.ts";
import type { ObjectStorage } from "./storage.ts";

export type Remote = RemoteSettings & ObjectStorage;

const Marker = Schema.Struct({ format: Schema.Literal(REMOTE_FORMAT) });

/**
 * When opened for writing, it writes the marker file at once, so that a missing permission shows before any call is
 * paid for.
 */
export const openRemote = (
  settings: RemoteSettings,
  env: Environment,
  purpose: "read" | "write",
): Effect.Effect<Remote, InputError, Scope.Scope | Warnings> =>
  Effect.gen(function* () {
    const { place, shown, readOnly } = settings;
    if (purpose === "write" && readOnly)
      return yield* inputError({ file: shown }, "the remote store is read-only.", 'To change it, remove "read_only".');
    const storage =
      "path" in place
        ? folderStorage(place)
        : yield* (yield* Effect.promise(() => import("./s3-storage.ts"))).s3Storage(place, shown, env);
    const [file, marker] = [`${shown}/${MARKER}`, yield* storage.get(MARKER)];
    const damaged = (): InputError =>
      inputError({ file }, "this does not mark a remote store.", 'Check "remote". If it is right, delete this file.');
    if (marker !== undefined) yield* decodeVersioned(marker, { file, format: REMOTE_FORMAT, schema: Marker, damaged });
    else if (purpose === "read") yield* warn(`Nothing has been pushed to ${shown} yet.`);
    else yield* warn(`${shown} had no remote store, so one is started there.`);
    if (purpose === "write") yield* storage.put(MARKER, `${JSON.stringify({ format: REMOTE_FORMAT })}\n`);
    return { ...settings, ...storage };
  });
