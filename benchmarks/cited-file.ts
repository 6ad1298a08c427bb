// Finds a file that a benchmark names: beside the benchmark file or, as in HELM, in the working folder.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, posix, resolve, sep } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../base/input-error.ts";
import { isFile, isOutside, pathFrom, type UserFile, unreadable, userFile, within } from "../base/user-file.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import { digestOfFile } from "../cache/blobs.ts";
import type { Cited } from "../stages/run-spec.ts";
import type { FoundData } from "./surroundings.ts";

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

export const findCited = (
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
      return yield* inputError(place, `there is no file ${candidates.map(({ shown }) => shown).join(" or ")}.`, fix);
    }
    if (
      other &&
      (yield* Effect.try({ try: () => differ(file.path, other.path), catch: (cause) => unreadable(file, cause) }))
    ) {
      return yield* inputError(
        place,
        `${quoted(written)} could be ${file.shown} or ${other.shown}, and they differ.`,
        "Run Titer from another folder, or rename one of them.",
      );
    }
    const way = pathFrom(folder, file.path);
    return { ...file, cited: isOutside(way) ? basename(way) : way };
  });

const GLOB = /[*?[\]{}]/;

const isFolder = (path: string): boolean => existsSync(path) && !isFile(path);

/** A file, or else a folder or a glob. HELM has neither of those, so they start from the benchmark file's folder alone. */
export const findData = (
  written: string,
  benchmark: UserFile,
  cwd: string,
  place: Place,
): Effect.Effect<FoundData, InputError> => {
  const home = dirname(benchmark.path);
  const steps = written.replaceAll(sep, "/").split("/");
  const isLiteral = [home, cwd].some((base) => isFile(resolve(base, written)));
  const fixed = isFolder(resolve(home, written)) ? steps.length : steps.findIndex((step) => GLOB.test(step));
  if (isLiteral || fixed === -1)
    return Effect.map(findCited(written, benchmark, cwd, place), ({ cited, ...file }) => ({
      origin: { kind: "file", file },
      shown: file.shown,
      cited,
    }));
  const folder = userFile(resolve(home, steps.slice(0, fixed).join("/")), cwd);
  const glob = steps.slice(fixed).join("/");
  const way = pathFrom(home, folder.path);
  return Effect.succeed({
    origin: { kind: "files", folder, glob: glob || "**" },
    shown: within(folder, glob).shown,
    cited: posix.join(isOutside(way) ? basename(folder.path) : way, glob),
  });
};
