// Searches the project's results folder for manifests and logs, and finds a manifest by its id.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import { type CheckFailed, type InputError, inputError } from "../base/errors.ts";
import { isFile, type UserFile, unreadable, userFile, within } from "../base/user-file.ts";
import { listed, quoted } from "../base/wording.ts";
import { manifestPathsIn } from "../cache/gc-roots.ts";
import { type ManifestFile, readManifest } from "./manifest-file.ts";
import { type LogLine, readLog, suitesIn } from "./results.ts";

/** The paths of the manifests in every suite's folder. */
export const manifestsUnder = (results: UserFile): Effect.Effect<string[], InputError> =>
  attempt(
    () =>
      (existsSync(results.path) ? readdirSync(results.path) : [])
        .map((name) => join(results.path, name))
        .filter((path) => !isFile(path))
        .flatMap(manifestPathsIn),
    (cause) => unreadable(results, cause),
  );

/** The log of each suite. */
export const logsUnder = (results: UserFile): Effect.Effect<LogLine[][], InputError> =>
  Effect.flatMap(suitesIn(results), (suites) => Effect.forEach(suites, (suite) => readLog(within(results, suite))));

/** The paths of the manifests whose id starts with the text. Each suite that holds a result has its own copy. */
export const pathsWithId = (results: UserFile, typed: string): Effect.Effect<string[], InputError> => {
  const hex = /^(?:sha256:)?([0-9a-f]+)$/.exec(typed.toLowerCase())?.[1];
  return hex === undefined
    ? Effect.succeed([])
    : Effect.map(manifestsUnder(results), (paths) => paths.filter((path) => basename(path).startsWith(hex)));
};

/** The ids of those manifests, each cut to a length that is longer than what was typed. */
export const idsOf = (paths: readonly string[], typed: string): string[] => [
  ...new Set(paths.map((path) => basename(path).slice(0, Math.max(12, typed.length + 1)))),
];

/** Finds a manifest by its id or the start of it. For what a user types, see `findResult` in project/find-result.ts. */
export const findManifest = (
  { results, cwd }: { readonly results: UserFile; readonly cwd: string },
  id: string,
): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const paths = yield* pathsWithId(results, id);
    const ids = idsOf(paths, id);
    if (ids.length > 1) return yield* inputError({}, `${quoted(id)} could be ${listed(ids)}.`, "Give more of the id.");
    // Every copy is read, so that an edit to any of them is noticed.
    const [found] = yield* Effect.forEach(paths, (path) => readManifest(userFile(path, cwd)));
    return (
      found ??
      (yield* inputError({}, `there is no result ${quoted(id)} in ${results.shown}.`, '"titer log" lists their ids.'))
    );
  });
