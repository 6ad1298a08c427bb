// Finds HELM's run folders in a directory tree, and reads and validates the files of one.
import { readdirSync, readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import { attempt } from "../../../base/attempt.ts";
import { type InputError, inputError } from "../../../base/errors.ts";
import { parseJson } from "../../../base/json.ts";
import { type UserFile, unreadable, within } from "../../../base/user-file.ts";
import { type Digest, digestOf } from "../../../cache/digest.ts";
import {
  FILES,
  HelmSpec,
  hasFile,
  InstanceStats,
  type RequestState,
  ScenarioState,
  Stats,
  TiterMetadata,
} from "../schemas.ts";

export interface HelmRun {
  readonly folder: UserFile;
  readonly spec: HelmSpec;
  readonly states: readonly RequestState[];
  readonly instanceStats: typeof InstanceStats.Type;
  readonly stats: Stats;
  /** Present only in a folder that Titer exported. */
  readonly metadata: TiterMetadata | undefined;
  /** The digest of each file that was read, by its name. */
  readonly digests: Readonly<Record<string, Digest>>;
}

/** Symbolic links are skipped. HELM's runs/latest links to a suite that is also there under its own name. */
const foldersUnder = (folder: UserFile): UserFile[] =>
  hasFile(folder, FILES.spec)
    ? [folder]
    : readdirSync(folder.path, { withFileTypes: true })
        .flatMap((entry) => (entry.isDirectory() && !entry.name.startsWith(".") ? [entry.name] : []))
        .sort()
        .flatMap((name) => foldersUnder(within(folder, name)));

export const runFoldersIn = (folder: UserFile): Effect.Effect<UserFile[], InputError> =>
  attempt(
    () => foldersUnder(folder),
    (cause) => unreadable(folder, cause),
  );

/** Python writes NaN and Infinity, which are not valid JSON. They are read as null. */
const parsePythonJson = (text: string): unknown =>
  parseJson(text) ?? parseJson(text.replace(/(?<=^\s*"\w+": )(NaN|-?Infinity)(?=,?$)/gm, "null"));

export const readRunFolder = (folder: UserFile): Effect.Effect<HelmRun, InputError> =>
  Effect.gen(function* () {
    const digests: Record<string, Digest> = {};
    const read = <A, I>(name: string, schema: Schema.Schema<A, I>): Effect.Effect<A, InputError> =>
      Effect.gen(function* () {
        const file = within(folder, name);
        const text = yield* attempt(
          () => readFileSync(file.path, "utf8"),
          (cause) => unreadable(file, cause),
        );
        digests[name] = digestOf(text);
        const invalid = (problem: string): InputError =>
          inputError({ file: file.shown }, problem, "Copy it again, as HELM wrote it.");
        const content = parsePythonJson(text);
        if (content === undefined) return yield* invalid("it is not JSON, or is cut short.");
        // The error gives only the field's path, because the schema's own message could quote private text.
        return yield* Effect.mapError(Schema.decodeUnknown(schema)(content), (error) => {
          const path = ParseResult.ArrayFormatter.formatErrorSync(error)[0]?.path.join(".");
          return invalid(`${path || "its content"} is missing, or is not what HELM writes there.`);
        });
      });
    const readIfPresent = <A, I>(
      name: string,
      schema: Schema.Schema<A, I>,
    ): Effect.Effect<A | undefined, InputError> =>
      hasFile(folder, name) ? read(name, schema) : Effect.succeed(undefined);
    return {
      folder,
      spec: yield* read(FILES.spec, HelmSpec),
      states: (yield* read(FILES.states, ScenarioState)).request_states,
      instanceStats: (yield* readIfPresent(FILES.instanceStats, InstanceStats)) ?? [],
      stats: (yield* readIfPresent(FILES.stats, Stats)) ?? [],
      metadata: yield* readIfPresent(FILES.metadata, TiterMetadata),
      digests,
    };
  });
