// What a checkout with no store needs to compare a run with a tag. The tag has its own values, so results/<suite>/gates/
// holds the rest: the latest result's values, and which instances are pairs if the rows were edited. Both are numbers
// and positions, and hold no text.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../../base/attempt.ts";
import { checkFailed, type InputError } from "../../base/errors.ts";
import { type UserFile, unreadable, unwritable, within } from "../../base/user-file.ts";
import { decodeVersioned } from "../../base/versioned.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOfJson, hexOf } from "../../cache/digest.ts";
import { writeDurably } from "../../cache/durable-file.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { type SharedInstances, sharedInstances } from "../../manifests/audit/shared-instances.ts";
import { sampleNodeOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { saveValues, textFreeBlobs } from "../../manifests/saved-values.ts";
import type { Project } from "../../project/project.ts";
import { selectGates } from "./select.ts";

const PAIRS_FORMAT = 1;

const PairsFile = Schema.Struct({
  format: Schema.Literal(PAIRS_FORMAT),
  by: Schema.Literal("id_field", "content"),
  /** An instance's position in the latest result, like "id3", and its position in the tag's. */
  pairs: Schema.Array(Schema.Tuple(Schema.String, Schema.String)),
});

export const gatesFolder = ({ results }: Project, suite: string): UserFile => within(within(results, suite), "gates");

/** It is named for the two sets of rows, so it also serves a later result on the same rows. */
const pairsFile = (folder: UserFile, ...manifests: Manifest[]): UserFile => {
  const rows = manifests.map((manifest) => [sampleNodeOf(manifest)?.output.digest ?? null, manifest.id_fields ?? null]);
  return within(within(folder, "pairs"), `${hexOf(digestOfJson(rows))}.json`);
};

const readPairs = (file: UserFile): Effect.Effect<SharedInstances, InputError | AuditError> =>
  Effect.gen(function* () {
    const text = yield* attempt(
      () => readFileSync(file.path, "utf8"),
      (cause) => unreadable(file, cause),
    );
    const { by, pairs } = yield* decodeVersioned(text, {
      file: file.shown,
      format: PAIRS_FORMAT,
      schema: PairsFile,
      damaged: (problem) => checkFailed(`${file.shown} is damaged: ${problem} Restore it from version control.`),
    });
    return { by, pairs: new Map(pairs) };
  });

/** Pairs two results by their rows or, if the store lacks those, as they were paired in a store that had them. */
export const pairsFor = (
  folder: UserFile,
  current: Manifest,
  tagged: Manifest,
): Effect.Effect<SharedInstances, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const file = pairsFile(folder, current, tagged);
    const hasRows = yield* allSound([current, tagged].flatMap((manifest) => sampleNodeOf(manifest)?.output ?? []));
    return yield* !hasRows && existsSync(file.path) ? readPairs(file) : sharedInstances(current, tagged);
  });

const savePairs = (file: UserFile, { by, pairs }: SharedInstances): Effect.Effect<void, InputError> =>
  attempt(
    (): void => {
      if (pairs === undefined) return;
      const text = `${JSON.stringify({ format: PAIRS_FORMAT, by, pairs: [...pairs] })}\n`;
      if (existsSync(file.path) && readFileSync(file.path, "utf8") === text) return;
      mkdirSync(dirname(file.path), { recursive: true });
      writeDurably(file.path, text);
    },
    (cause) => unwritable(file, cause),
  );

/** Removes the files of earlier results. Only a file that is named by a digest is Titer's own. */
const removeOthers = (folder: UserFile, wanted: ReadonlySet<string>): Effect.Effect<void, InputError> =>
  attempt(
    (): void => {
      for (const path of existsSync(folder.path) ? readdirSync(folder.path, { recursive: true, encoding: "utf8" }) : [])
        if (/^[0-9a-f]{64}(\.json)?$/.test(basename(path)) && !wanted.has(basename(path)))
          rmSync(join(folder.path, path), { force: true });
    },
    (cause) => unwritable(folder, cause),
  );

/** Brings the folder up to date, as far as this store can. A failure is only a warning, since no result depends on it. */
export const saveForGates = (project: Project, suite: string): Effect.Effect<void, never, Blobs | Warnings> =>
  Effect.gen(function* () {
    // `titer gate` reports a fault in the gates, such as a tag that has not been made yet.
    const gates = yield* Effect.orElseSucceed(selectGates(project, suite), () => undefined);
    if (gates === undefined) return;
    const folder = gatesFolder(project, suite);
    const wanted = new Set<string>();
    for (const { current, tagged } of gates) {
      if (current === undefined || tagged === undefined || current.id === tagged.id) continue;
      const values = textFreeBlobs(current.manifest);
      const file = pairsFile(folder, current.manifest, tagged.manifest);
      for (const name of [basename(file.path), ...values.map(({ digest }) => hexOf(digest))]) wanted.add(name);
      if (yield* allSound(values)) yield* saveValues(folder, current.manifest);
      const shared = yield* Effect.option(sharedInstances(current.manifest, tagged.manifest));
      if (Option.isSome(shared)) yield* savePairs(file, shared.value);
    }
    yield* removeOthers(folder, wanted);
  }).pipe(Effect.catchAll(({ message }) => warn(`The gates may not work in a checkout with no store: ${message}`)));
