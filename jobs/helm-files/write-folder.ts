// Writes one result as a run folder of HELM's benchmark_output.
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { type InputError, inputError } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { type UserFile, within } from "../../base/user-file.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { valuesOf } from "../../manifests/audit/values.ts";
import { nodesOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { writing } from "../../project/writing.ts";
import { holds } from "./read-folder.ts";
import { FILES } from "./shapes.ts";
import { outputsWithText, requestStates } from "./states.ts";
import { adapterSpecOf, helmName, numberFiles } from "./stats.ts";

interface Target {
  readonly output: UserFile;
  readonly suite: string;
}

/** Windows takes no colon in a name. */
const folderName = (manifest: Manifest): string =>
  process.platform === "win32" ? helmName(manifest).replace(/[<>:"|?*]/g, "_") : helmName(manifest);

export const suiteFolder = ({ output, suite }: Target): UserFile => within(within(output, "runs"), suite);

/** Titer's own earlier folder can be made again. One that HELM wrote holds paid replies, so it is moved aside. */
export const clearFolder = (manifest: Manifest, target: Target): Effect.Effect<void, InputError, Notes> =>
  Effect.gen(function* () {
    const folder = within(suiteFolder(target), folderName(manifest));
    if (!existsSync(folder.path)) return;
    if (holds(folder, FILES.origin)) return yield* writing(folder, () => rmSync(folder.path, { recursive: true }));
    const aside = within(target.output, ".replaced");
    yield* writing(folder, () => {
      mkdirSync(aside.path, { recursive: true });
      renameSync(folder.path, join(mkdtempSync(join(aside.path, `${target.suite}-`)), folderName(manifest)));
    });
    yield* warn(`${folder.shown} was not written by Titer, so it is kept under ${aside.shown}.`);
  });

const writeStates = (manifest: Manifest, file: UserFile): Effect.Effect<void, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const append = (text: string): Effect.Effect<void, InputError> =>
      writing(file, () =>
        appendFileSync(file.path, text, { mode: manifest.benchmark.access === "public" ? 0o666 : 0o600 }),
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

/** The folder gets its name once it is whole. */
export const writeRunFolder = (
  file: ManifestFile,
  withText: boolean,
  target: Target,
): Effect.Effect<UserFile, InputError | AuditError, Blobs | Notes> =>
  Effect.gen(function* () {
    const { manifest } = file;
    const needed = [
      ...nodesOf(manifest, "values").map(({ output }) => output),
      ...(withText ? Object.values(outputsWithText(manifest)) : []),
    ];
    if (!(yield* allSound(needed)))
      return yield* inputError(
        {},
        `this store lacks the outputs of ${manifest.name}.`,
        'Point TITER_STORE at the store that made it, or "titer run" to make them again.',
      );
    const files = numberFiles(file, yield* valuesOf(manifest));
    const folder = within(suiteFolder(target), folderName(manifest));
    const draft = yield* Effect.acquireRelease(
      writing(folder, () => {
        mkdirSync(suiteFolder(target).path, { recursive: true });
        return mkdtempSync(join(target.output.path, ".draft-"));
      }),
      (path) => Effect.sync(() => rmSync(path, { recursive: true, force: true })),
    );
    const own = { path: join(draft, "run"), shown: folder.shown };
    yield* writing(folder, () => {
      mkdirSync(own.path);
      for (const [name, content] of Object.entries(files))
        writeFileSync(join(own.path, name), `${JSON.stringify(content, null, 2)}\n`);
    });
    if (withText) yield* writeStates(manifest, within(own, FILES.states));
    yield* clearFolder(manifest, target);
    yield* writing(folder, () => renameSync(own.path, folder.path));
    return folder;
  }).pipe(Effect.scoped);
