// Finds HELM's run folders, and reads one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "../../base/input-error.ts";
import { parseJson } from "../../base/json.ts";
import { isFile, type UserFile, unreadable, within } from "../../base/user-file.ts";
import { type Digest, digestOf } from "../../cache/digest.ts";
import { FILES, HelmSpec, InstanceStats, Origin, type RequestState, ScenarioState, Stats } from "./shapes.ts";

export interface HelmRun {
  readonly folder: UserFile;
  readonly spec: HelmSpec;
  readonly states: readonly RequestState[];
  readonly instanceStats: typeof InstanceStats.Type;
  readonly stats: Stats;
  readonly origin: Origin | undefined;
  /** Of each file that was read, by its name. */
  readonly digests: Readonly<Record<string, Digest>>;
}

export const holds = (folder: UserFile, name: string): boolean => isFile(join(folder.path, name));

/** Links are not followed: HELM's runs/latest is one, to a suite that is also there under its own name. */
const foldersUnder = (folder: UserFile): UserFile[] =>
  holds(folder, FILES.spec)
    ? [folder]
    : readdirSync(folder.path, { withFileTypes: true })
        .flatMap((entry) => (entry.isDirectory() && !entry.name.startsWith(".") ? [entry.name] : []))
        .sort()
        .flatMap((name) => foldersUnder(within(folder, name)));

export const runFoldersIn = (folder: UserFile): Effect.Effect<UserFile[], InputError> =>
  Effect.try({ try: () => foldersUnder(folder), catch: (cause) => unreadable(folder, cause) });

/** Python writes NaN and Infinity, which JSON lacks. */
const parsePythonJson = (text: string): unknown =>
  parseJson(text) ?? parseJson(text.replace(/(?<=^\s*"\w+": )(NaN|-?Infinity)(?=,?$)/gm, "null"));

export const readRunFolder = (folder: UserFile): Effect.Effect<HelmRun, InputError> =>
  Effect.gen(function* () {
    const digests: Record<string, Digest> = {};
    const read = <A, I>(name: string, schema: Schema.Schema<A, I>): Effect.Effect<A, InputError> =>
      Effect.gen(function* () {
        const file = within(folder, name);
        const text = yield* Effect.try({
          try: () => readFileSync(file.path, "utf8"),
          catch: (cause) => unreadable(file, cause),
        });
        digests[name] = digestOf(text);
        const fault = (problem: string): InputError =>
          inputError({ file: file.shown }, problem, "Copy it again, as HELM wrote it.");
        const content = parsePythonJson(text);
        if (content === undefined) return yield* fault("it is not JSON, or is cut short.");
        // Only the path is told: the schema's own message would quote the text.
        return yield* Effect.mapError(Schema.decodeUnknown(schema)(content), (error) => {
          const path = ParseResult.ArrayFormatter.formatErrorSync(error)[0]?.path.join(".");
          return fault(`${path || "its content"} is missing, or is not what HELM writes there.`);
        });
      });
    const ifThere = <A, I>(name: string, schema: Schema.Schema<A, I>): Effect.Effect<A | undefined, InputError> =>
      holds(folder, name) ? read(name, schema) : Effect.succeed(undefined);
    return {
      folder,
      spec: yield* read(FILES.spec, HelmSpec),
      states: (yield* read(FILES.states, ScenarioState)).request_states,
      instanceStats: (yield* ifThere(FILES.instanceStats, InstanceStats)) ?? [],
      stats: (yield* ifThere(FILES.stats, Stats)) ?? [],
      origin: yield* ifThere(FILES.origin, Origin),
      digests,
    };
  });
