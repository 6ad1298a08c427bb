// Writes one result as a run folder in HELM's benchmark_output.

import { appendFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { holdsPrivateText } from "../../../base/access.ts";
import { attempt } from "../../../base/attempt.ts";
import type { InputError } from "../../../base/errors.ts";
import { type UserFile, unwritable, within } from "../../../base/user-file.ts";
import { type Warnings, warn } from "../../../base/warnings.ts";
import { allSound, type Blobs } from "../../../cache/blobs.ts";
import type { AuditError } from "../../../manifests/audit/outputs.ts";
import { storeLacks } from "../../../manifests/audit/outputs.ts";
import { valuesOf } from "../../../manifests/audit/values.ts";
import { nodesOf } from "../../../manifests/cited.ts";
import type { Manifest } from "../../../manifests/manifest.ts";
import type { SelectedResult } from "../../../report/bundle/select.ts";
import { FILES, hasFile } from "../schemas.ts";
import { outputsWithText, requestStates } from "./request-states.ts";
import { adapterSpecOf, helmName, numberFiles } from "./stats.ts";

interface Target {
  readonly output: UserFile;
  readonly suite: string;
}

/** Windows does not allow a colon, among other characters, in a file name. */
const folderName = (manifest: Manifest): string =>
  process.platform === "win32" ? helmName(manifest).replace(/[<>:"|?*]/g, "_") : helmName(manifest);

export const suiteFolder = ({ output, suite }: Target): UserFile => within(within(output, "runs"), suite);

/**
 * Makes room for a run's folder. A folder that Titer wrote is deleted, since it can be written again. A folder that
 * HELM wrote holds replies that were paid for, so it is moved to .replaced/.
 */
export const clearFolder = (manifest: Manifest, target: Target): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    const folder = within(suiteFolder(target), folderName(manifest));
    if (!existsSync(folder.path)) return;
    const writeError = (cause: unknown): InputError => unwritable(folder, cause);
    if (hasFile(folder, FILES.metadata))
      return yield* attempt(() => rmSync(folder.path, { recursive: true }), writeError);
    const backups = within(target.output, ".replaced");
    yield* attempt(() => {
      mkdirSync(backups.path, { recursive: true });
      renameSync(folder.path, join(mkdtempSync(join(backups.path, `${target.suite}-`)), folderName(manifest)));
    }, writeError);
    yield* warn(`${folder.shown} was not written by Titer, so it is kept under ${backups.shown}.`);
  });

const writeStates = (
  manifest: Manifest,
  file: UserFile,
  isPrivate: boolean,
): Effect.Effect<void, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const append = (text: string): Effect.Effect<void, InputError> =>
      attempt(
        () => appendFileSync(file.path, text, { mode: isPrivate ? 0o600 : 0o666 }),
        (cause) => unwritable(file, cause),
      );
    yield* append(`{"adapter_spec": ${JSON.stringify(adapterSpecOf(manifest))}, "request_states": [`);
    let count = 0;
    yield* Stream.runForEach(requestStates(manifest), (batch) =>
      append(
        batch
          .flat()
          .map((state) => `${count++ > 0 ? "," : ""}\n${JSON.stringify(state)}`)
          .join(""),
      ),
    );
    yield* append("\n]}\n");
  });

/** The folder is written under a temporary name and then renamed, so that it is never seen half written. */
export const writeRunFolder = (
  file: SelectedResult,
  target: Target,
): Effect.Effect<UserFile, InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const { manifest, text: withText } = file;
    const needed = [
      ...nodesOf(manifest, "values").map(({ output }) => output),
      ...(withText ? Object.values(outputsWithText(manifest)) : []),
    ];
    if (!(yield* allSound(needed))) return yield* storeLacks(`the outputs of ${manifest.name}`);
    const files = numberFiles(file, yield* valuesOf(manifest));
    const folder = within(suiteFolder(target), folderName(manifest));
    const writeError = (cause: unknown): InputError => unwritable(folder, cause);
    const scratch = yield* Effect.acquireRelease(
      attempt(() => {
        mkdirSync(suiteFolder(target).path, { recursive: true });
        return mkdtempSync(join(target.output.path, ".draft-"));
      }, writeError),
      (path) => Effect.sync(() => rmSync(path, { recursive: true, force: true })),
    );
    const unfinished = { path: join(scratch, "run"), shown: folder.shown };
    yield* attempt(() => {
      mkdirSync(unfinished.path);
      for (const [name, content] of Object.entries(files))
        writeFileSync(join(unfinished.path, name), `${JSON.stringify(content, null, 2)}\n`);
    }, writeError);
    if (withText) yield* writeStates(manifest, within(unfinished, FILES.states), holdsPrivateText(file));
    yield* clearFolder(manifest, target);
    yield* attempt(() => renameSync(unfinished.path, folder.path), writeError);
    return folder;
  }).pipe(Effect.scoped);
