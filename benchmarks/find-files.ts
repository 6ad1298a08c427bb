// Finds the local files that a definition names. A path starts from the benchmark file's folder or, as in HELM, from
// the working folder.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, posix, resolve, sep } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import { InputError, inputError, type Place } from "../base/errors.ts";
import { isFile, isOutside, pathFrom, type UserFile, unreadable, userFile, within } from "../base/user-file.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import { digestOfFile } from "../cache/blobs.ts";
import type { Cited } from "../stages/run-spec.ts";
import { fillArguments } from "./arguments.ts";

import { type CatalogEntry, dataPathHelp } from "./catalog/entry.ts";
import type { Definition } from "./definition.ts";
import type { FoundData, Resolver } from "./resolver.ts";

/** Paths that a run entry gives. They differ between machines, so they are in no run name or manifest. */
export interface EntryPaths {
  readonly dataPath?: string | undefined;
  readonly juryConfig?: string | undefined;
  /** The absolute path of each file of attached scores, by the path that the project file gives. */
  readonly scoreFiles?: ReadonlyMap<string, string>;
}

/** A local file is not there. A plan goes on past this error, so that all such files can be listed at once. */
export class MissingFile extends InputError {}

/** Suggests a file of a similar name in the same folder. */
export const similarFile = (path: string): string | undefined => {
  try {
    return didYouMean(
      basename(path),
      readdirSync(dirname(path)).filter((name) => name !== basename(path)),
    );
  } catch {
    return undefined;
  }
};

const differ = (a: string, b: string): boolean =>
  realpathSync(a) !== realpathSync(b) && digestOfFile(a) !== digestOfFile(b);

const findFile = (
  written: string,
  benchmark: UserFile,
  cwd: string,
  place: Place,
): Effect.Effect<Cited<UserFile>, InputError> =>
  Effect.gen(function* () {
    const folder = dirname(benchmark.path);
    const candidates = [...new Set([folder, cwd].map((base) => resolve(base, written)))].map((path) =>
      userFile(path, cwd),
    );
    const [file, other] = candidates.filter(({ path }) => isFile(path));
    if (file === undefined) {
      const fix = similarFile(resolve(folder, written)) ?? "Give its path from the benchmark file's folder.";
      const problem = `there is no file ${candidates.map(({ shown }) => shown).join(" or ")}.`;
      return yield* new MissingFile({ place, problem, fix });
    }
    if (
      other &&
      (yield* attempt(
        () => differ(file.path, other.path),
        (cause) => unreadable(file, cause),
      ))
    ) {
      return yield* inputError(
        place,
        `${quoted(written)} could be ${file.shown} or ${other.shown}, and they differ.`,
        "Run Titer from another folder, or rename one of them.",
      );
    }
    const relative = pathFrom(folder, file.path);
    return { ...file, cited: isOutside(relative) ? basename(relative) : relative };
  });

const GLOB = /[*?[\]{}]/;

const isFolder = (path: string): boolean => existsSync(path) && !isFile(path);

/**
 * Finds a file, or else a folder or a glob. HELM takes neither of those two, so they start only from the benchmark
 * file's folder.
 */
export const findData = (
  written: string,
  benchmark: UserFile,
  cwd: string,
  place: Place,
): Effect.Effect<FoundData, InputError> => {
  const home = dirname(benchmark.path);
  const segments = written.replaceAll(sep, "/").split("/");
  const isLiteral = [home, cwd].some((base) => isFile(resolve(base, written)));
  const firstGlob = isFolder(resolve(home, written))
    ? segments.length
    : segments.findIndex((segment) => GLOB.test(segment));
  if (isLiteral || firstGlob === -1)
    return Effect.map(findFile(written, benchmark, cwd, place), ({ cited, ...file }) => ({
      origin: { kind: "file", file },
      shown: file.shown,
      cited,
    }));
  const folder = userFile(resolve(home, segments.slice(0, firstGlob).join("/")), cwd);
  const glob = segments.slice(firstGlob).join("/");
  const relative = pathFrom(home, folder.path);
  return Effect.succeed({
    origin: { kind: "files", folder, glob: glob || "**" },
    shown: within(folder, glob).shown,
    cited: posix.join(isOutside(relative) ? basename(folder.path) : relative, glob),
  });
};

/** A catalog benchmark has no folder. Its local data is what the user brings, and is cited by its last name alone. */
const findCatalogData = (
  entry: CatalogEntry,
  path: string,
  cwd: string,
  place: Place,
): Effect.Effect<FoundData, InputError> => {
  const data = userFile(path, cwd);
  return existsSync(path)
    ? findData(path, data, cwd, place)
    : new MissingFile({
        place,
        problem: `there is no file ${data.shown}.`,
        fix: dataPathHelp(entry) ?? "Check its path.",
      });
};

export const fileResolver = (
  { origin, file }: Definition,
  cwd: string,
  { dataPath, scoreFiles }: EntryPaths,
): Pick<Resolver, "findTemplate" | "findData"> => ({
  findTemplate: (_role, written, place) => findFile(written, file, cwd, place),
  findData: (written: string, place: Place): Effect.Effect<FoundData, InputError> => {
    if (origin.kind !== "catalog") return findData(written, file, cwd, place);
    const path = scoreFiles?.get(written) ?? fillArguments(written, dataPath ? { data_path: dataPath } : {});
    return findCatalogData(origin.entry, path, cwd, place);
  },
});
