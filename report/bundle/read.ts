// Copies a bundle's files into blobs. They are stored by digest, so no name in a bundle ever becomes a path.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { type CheckFailed, checkFailed } from "../../base/check-failed.ts";
import { readRange } from "../../base/file-reading.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { isFile, isLitter, type UserFile, unreadable } from "../../base/user-file.ts";
import { quoted } from "../../base/wording.ts";
import { Blobs } from "../../cache/blobs.ts";
import type { StoreError } from "../../cache/errors.ts";
import { DECLARATION, type Files, PAYLOAD } from "./bag.ts";
import { folderEntries, unopenable, zipEntries } from "./entries.ts";
import { INDEX_PATH } from "./index-file.ts";

/** A folder with either file is taken as a bundle, so that a missing one is reported as damage. */
const MARKS = [DECLARATION, PAYLOAD + INDEX_PATH];

const notABundle = ({ shown, path }: UserFile): InputError =>
  inputError(
    { file: shown },
    existsSync(path) ? "this is not a bundle." : "there is no such file or folder.",
    `Give a bundle's zip file, or the folder that holds its ${DECLARATION}.`,
  );

export const readBundle = (source: UserFile): Effect.Effect<Files, InputError | CheckFailed | StoreError, Blobs> =>
  Effect.gen(function* () {
    const blobs = yield* Blobs;
    const zipped = isFile(source.path);
    const plausible = yield* Effect.try({
      try: () =>
        zipped
          ? readRange(source.path, 0, 2).toString() === "PK"
          : MARKS.some((mark) => existsSync(join(source.path, mark))),
      catch: (cause) => unreadable(source, cause),
    });
    if (!plausible) return yield* notABundle(source);

    const entries = (yield* zipped ? zipEntries(source) : folderEntries(source)).filter(({ path }) => !isLitter(path));
    const paths = new Set(entries.map(({ path }) => path));
    const top = ["", ...new Set([...paths].map((path) => `${path.split("/")[0]}/`))].find((folder) =>
      MARKS.some((mark) => paths.has(folder + mark)),
    );
    if (top === undefined) return yield* notABundle(source);
    const stray = [...paths].find((path) => !path.startsWith(top));
    if (stray !== undefined) return yield* checkFailed(`${quoted(stray)} is in the zip, but outside the bundle.`);

    const files = yield* Effect.forEach(entries, ({ path, content }) =>
      blobs
        .put(Stream.fromAsyncIterable(content(), unopenable))
        .pipe(Effect.map((blob) => [path.slice(top.length), blob] as const)),
    );
    return new Map(files);
  }).pipe(Effect.scoped);
