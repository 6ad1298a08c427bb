// Searches the project's results folder for manifests and logs, and finds the manifest that a user asked for.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { CheckFailed } from "../base/errors.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { isFile, type UserFile, unreadable, userFile, within } from "../base/user-file.ts";
import { listed, quoted } from "../base/wording.ts";
import { shortId } from "../cache/digest.ts";
import { manifestPathsIn } from "../cache/gc-roots.ts";
import { type ManifestFile, readManifest } from "./manifest-file.ts";
import { type LogLine, readLog, standing, suitesIn } from "./results.ts";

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

/**
 * A run's name is not accepted in place of an id, because it refers to another result after each change. If the user
 * gave a name, the error lists the ids that it currently refers to.
 */
const failUnknownId = (results: UserFile, idOrPath: string): Effect.Effect<never, InputError> =>
  Effect.flatMap(logsUnder(results), (logs) => {
    const named = logs.flatMap(standing).filter(({ name, benchmark }) => idOrPath === name || idOrPath === benchmark);
    const ids = named.map(({ manifest, name }) => `${shortId(manifest)} (${name})`);
    return ids.length > 0
      ? inputError(
          {},
          `${quoted(idOrPath)} is a name, which can stand for many results.`,
          `Give a result's id: ${listed(ids)}.`,
        )
      : inputError({}, `there is no result ${quoted(idOrPath)} in ${results.shown}.`, '"titer log" lists their ids.');
  });

/** Finds a manifest by its id, a prefix of its id, or the path of its file. */
export const findManifest = (
  { results, cwd }: { readonly results: UserFile; readonly cwd: string },
  idOrPath: string,
): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    if (idOrPath.endsWith(".json")) return yield* readManifest(userFile(resolve(cwd, idOrPath), cwd));
    const hex = /^(?:sha256:)?([0-9a-f]+)$/.exec(idOrPath.toLowerCase())?.[1];
    const paths = (yield* manifestsUnder(results)).filter(
      (path) => hex !== undefined && basename(path).startsWith(hex),
    );
    const ids = [...new Set(paths.map((path) => basename(path).slice(0, Math.max(12, idOrPath.length + 1))))];
    if (ids.length > 1)
      return yield* inputError({}, `${quoted(idOrPath)} could be ${listed(ids)}.`, "Give more of the id.");
    // Each suite that contains the result has its own copy. All are read, so that an edit to any of them is noticed.
    const [found] = yield* Effect.forEach(paths, (path) => readManifest(userFile(path, cwd)));
    return found ?? (yield* failUnknownId(results, idOrPath));
  });
