// The sources that `titer fetch` puts in a mirror. Each is kept as the store holds it, with a record of its name, digest
// and commit. A machine with no network then gets the same bytes and the same manifest, whatever the kind of source.
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { fatalFailure } from "../../base/http/failure.ts";
import { type UserFile, unreadable, unwritable } from "../../base/user-file.ts";
import { decodeVersioned, prettyJson } from "../../base/versioned.ts";
import { type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { digestOf, hexOf } from "../../cache/digest.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Fetching } from "./fetcher.ts";
import { fileInMirror } from "./mirror.ts";
import { atCommit } from "./repository.ts";
import { nameOf, type Obtained, type Remote } from "./source.ts";

const FORMAT = 1;

const FetchedRecord = Schema.Struct({
  format: Schema.Literal(FORMAT),
  source: Schema.String,
  /** The path of its bytes, from the mirror's folder. */
  file: Schema.String,
  digest: Schema.String,
  commit: Schema.optional(Schema.String.pipe(Schema.pattern(/^[0-9a-f]{40}$/))),
});

const FETCH_AGAIN = 'Run "titer fetch" again, and copy the whole folder';

const stemOf = (remote: Remote): string => `titer-sources/${hexOf(digestOf(nameOf(remote))).slice(0, 32)}`;

/** A plain URL goes where a mirror that is made by hand has it, provided that any file system takes that path. */
const fileOf = (remote: Remote): string =>
  (remote.kind === "url"
    ? /^https?:\/\/(\w[\w.-]*(?:\/\w[\w.-]*)*\/\w[\w.-]*\.\w+)$/.exec(nameOf(remote))?.[1]
    : undefined) ?? `${stemOf(remote)}.data`;

/** The file appears whole or not at all, so an interrupted command can be run again. */
const replaceFile = (path: string, write: (temporary: string) => void): void => {
  const temporary = `${path}.${process.pid}.unfinished`;
  mkdirSync(dirname(path), { recursive: true });
  write(temporary);
  renameSync(temporary, path);
};

/** Gives the path of the source's bytes, from the mirror's folder. Only its owner may read a private file. */
export const saveFetched = (
  mirror: UserFile,
  remote: Remote,
  { blob, commit }: Obtained,
  isPrivate: boolean,
): Effect.Effect<string, InputError | ReadError, Blobs> =>
  Effect.flatMap(pathOfBlob(blob), (stored) =>
    attempt(
      (): string => {
        const file = fileOf(remote);
        const record = { format: FORMAT, source: nameOf(remote), file, digest: blob.digest, ...atCommit(commit) };
        replaceFile(join(mirror.path, file), (temporary) => {
          copyFileSync(stored, temporary);
          chmodSync(temporary, isPrivate ? 0o600 : 0o644);
        });
        replaceFile(join(mirror.path, `${stemOf(remote)}.json`), (temporary) =>
          writeFileSync(temporary, prettyJson(record)),
        );
        return file;
      },
      (cause) => unwritable(mirror, cause),
    ),
  );

/** Gives `undefined` if `titer fetch` did not put this source in the mirror. */
export const readFetched = (mirror: string, remote: Remote): Fetching<Obtained | undefined> =>
  Effect.gen(function* () {
    const path = join(mirror, `${stemOf(remote)}.json`);
    if (!existsSync(path)) return undefined;
    const text = yield* attempt(
      () => readFileSync(path, "utf8"),
      (cause) => unreadable({ path, shown: path }, cause),
    );
    const { file, digest, commit } = yield* decodeVersioned(text, {
      file: path,
      format: FORMAT,
      schema: FetchedRecord,
      damaged: () => fatalFailure(`the mirror's ${stemOf(remote)}.json is damaged`, FETCH_AGAIN),
    });
    const blob = yield* fileInMirror(mirror, [file]);
    if (blob.digest === digest) return { blob, ...atCommit(commit) };
    return yield* fatalFailure(`the mirror's ${file} is not the file that was fetched`, FETCH_AGAIN);
  });
