// Writes an export's files into a folder. Each file is streamed to a temporary name and then renamed, so it is never
// left half written. A file that did not come from an earlier export is never overwritten.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { readRange } from "../../base/file-reading.ts";
import { isFile, type UserFile, unwritable, within } from "../../base/user-file.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";

export interface ExportFile {
  readonly path: string;
  /**
   * The text that this file starts with in every export. It tells an earlier export's file from one of the user's own.
   */
  readonly signature: string;
  /**
   * If there is no content, an earlier export's file is removed, so that it is not mistaken for part of this export.
   */
  readonly content?: Stream.Stream<string | Buffer, AuditError, Blobs> | undefined;
  /** True if the file has text that is not marked public. Only its owner may then read it. */
  readonly isPrivate?: boolean;
}

const isUserFile = ({ path }: UserFile, signature: string): boolean =>
  existsSync(path) && !(isFile(path) && readRange(path, 0, signature.length).toString("latin1") === signature);

const write = (
  file: UserFile,
  content: NonNullable<ExportFile["content"]>,
  mode: number,
): Effect.Effect<void, InputError | AuditError, Blobs> => {
  const temporary = `${file.path}.${randomUUID()}.tmp`;
  const writeError = (cause: unknown): InputError => unwritable(file, cause);
  return Effect.acquireUseRelease(
    attempt(() => {
      mkdirSync(dirname(file.path), { recursive: true });
      writeFileSync(temporary, "", { mode });
    }, writeError),
    () =>
      Effect.andThen(
        Stream.runForEach(content, (piece) => attempt(() => appendFileSync(temporary, piece), writeError)),
        attempt(() => renameSync(temporary, file.path), writeError),
      ),
    () => Effect.sync(() => rmSync(temporary, { force: true })),
  );
};

/** Returns the paths of the files that were written. */
export const writeExportFiles = (
  folder: UserFile,
  outputs: readonly ExportFile[],
): Effect.Effect<string[], InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const userFiles = yield* attempt(
      () => outputs.filter(({ path, signature }) => isUserFile(within(folder, path), signature)),
      (cause) => unwritable(folder, cause),
    );
    const conflict = userFiles.find(({ content }) => content);
    if (conflict)
      return yield* inputError(
        { file: within(folder, conflict.path).shown },
        "it is not from an earlier export, so nothing was written.",
        "Move it, or name another folder.",
      );
    for (const { path, content, isPrivate } of outputs.filter((output) => !userFiles.includes(output))) {
      const file = within(folder, path);
      yield* content
        ? write(file, content, isPrivate ? 0o600 : 0o666)
        : attempt(
            () => rmSync(file.path, { force: true }),
            (cause) => unwritable(file, cause),
          );
    }
    return outputs.flatMap(({ path, content }) => (content ? [path] : []));
  });
