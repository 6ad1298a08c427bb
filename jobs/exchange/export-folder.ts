// Writes an export's files into a folder: each whole or not at all, and never over a file of the user's own.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { readRange } from "../../base/file-reading.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { isFile, type UserFile, within } from "../../base/user-file.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { writing } from "../../project/writing.ts";

export interface Output {
  readonly path: string;
  /** How every export's file of this name starts. */
  readonly opening: string;
  /** Without it, an earlier export's file is removed, so that it can't pass for this one's. */
  readonly content?: Stream.Stream<string, AuditError, Blobs> | undefined;
  /** It has text that is not marked public, so only its owner may read it. */
  readonly isPrivate?: boolean;
}

const isForeign = ({ path }: UserFile, opening: string): boolean =>
  existsSync(path) && !(isFile(path) && readRange(path, 0, opening.length).toString() === opening);

const write = (
  file: UserFile,
  content: NonNullable<Output["content"]>,
  mode: number,
): Effect.Effect<void, InputError | AuditError, Blobs> => {
  const unfinished = `${file.path}.${randomUUID()}.tmp`;
  return Effect.acquireUseRelease(
    writing(file, () => {
      mkdirSync(dirname(file.path), { recursive: true });
      writeFileSync(unfinished, "", { mode });
    }),
    () =>
      Effect.andThen(
        Stream.runForEach(content, (piece) => writing(file, () => appendFileSync(unfinished, piece))),
        writing(file, () => renameSync(unfinished, file.path)),
      ),
    () => Effect.sync(() => rmSync(unfinished, { force: true })),
  );
};

/** Gives the paths that were written. */
export const writeOutputs = (
  folder: UserFile,
  outputs: readonly Output[],
): Effect.Effect<string[], InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const foreign = yield* writing(folder, () =>
      outputs.filter(({ path, opening }) => isForeign(within(folder, path), opening)),
    );
    const taken = foreign.find(({ content }) => content);
    if (taken)
      return yield* inputError(
        { file: within(folder, taken.path).shown },
        "it is not from an earlier export, so nothing was written.",
        "Move it, or name another folder.",
      );
    for (const { path, content, isPrivate } of outputs.filter((output) => !foreign.includes(output))) {
      const file = within(folder, path);
      yield* content
        ? write(file, content, isPrivate ? 0o600 : 0o666)
        : writing(file, () => rmSync(file.path, { force: true }));
    }
    return outputs.flatMap(({ path, content }) => (content ? [path] : []));
  });
