// Reads and checks manifest files. A manifest's id is the digest of its file's bytes, so the bytes are kept with it.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { InputError } from "../base/errors.ts";
import { type CheckFailed, checkFailed } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { type UserFile, unreadable } from "../base/user-file.ts";
import { decodeVersioned, prettyJson } from "../base/versioned.ts";
import { digestOf, hexOf } from "../cache/digest.ts";
import { bytesOf, MANIFEST_FORMAT, Manifest } from "./manifest.ts";

export interface ManifestFile {
  readonly id: string;
  readonly bytes: Buffer;
  readonly manifest: Manifest;
}

export const manifestFileOf = (manifest: Manifest): ManifestFile => {
  const bytes = bytesOf(manifest);
  return { id: digestOf(bytes), bytes, manifest };
};

export const decodeManifest = (bytes: Buffer, file: string): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const text = bytes.toString();
    const id = digestOf(bytes);
    const damaged = (problem: string): CheckFailed => checkFailed(`${file} is not a valid manifest: ${problem}`);
    const manifest = yield* decodeVersioned(text, { file, format: MANIFEST_FORMAT, schema: Manifest, damaged });
    if (text.includes("\r\n"))
      return yield* damaged(
        'its line endings were changed. Add "results/** -text" to .gitattributes, and check it out again.',
      );
    const named = /^([0-9a-f]{64})\.json$/.exec(basename(file))?.[1];
    if (named !== undefined && named !== hexOf(id))
      return yield* damaged("it was edited, as its bytes don't match the id in its name.");
    // If a key appeared twice, a person could read one score in the file while Titer parsed another.
    if (text !== prettyJson(parseJson(text))) return yield* damaged("it is not laid out as Titer writes one.");
    return { id, bytes, manifest };
  });

export const readManifest = (file: UserFile): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.flatMap(
    attempt(
      () => readFileSync(file.path),
      (cause) => unreadable(file, cause),
    ),
    (bytes) => decodeManifest(bytes, file.shown),
  );
