// Searches the project's results folder for manifests and logs, and finds the manifest that a user asked for.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { CheckFailed } from "../base/errors.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { isFile, type UserFile, unreadable, userFile, within } from "../base/user-file.ts";
import { listed, quoted } from "../base/wording.ts";
import { shortId } from "../cache/digest.ts";
import { manifestName, manifestPathsIn } from "../cache/gc-roots.ts";
import { type ManifestFile, readManifest } from "./manifest-file.ts";
import { type LogLine, readLog, standing, suitesIn } from "./results.ts";
import { listedCandidates, MAX_CANDIDATES, matchRun, runsFitting } from "./run-names.ts";
import { findTag, ownSuiteOf, type ResultsHome, readTagged } from "./tags.ts";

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

/** The latest result of a run in one suite. */
interface Latest {
  readonly name: string;
  readonly suite: string;
  readonly manifest: string;
}

/**
 * The runs that a name may refer to, in the order in which they are searched: those that the suite holds, those that
 * have left it, and those of other suites. If a suite is given, the others are not searched.
 */
const searchOrder = (home: ResultsHome, suite: string | undefined): Effect.Effect<Latest[][], InputError> =>
  Effect.gen(function* () {
    const own = suite ?? ownSuiteOf(home);
    const latestIn = (suite: string): Effect.Effect<Latest[], InputError> =>
      Effect.map(readLog(within(home.results, suite)), (log) => [
        ...new Map(log.map(({ name, manifest }) => [name, { name, suite, manifest }])).values(),
      ]);
    const held = new Set(standing(yield* readLog(within(home.results, own))).map(({ name }) => name));
    const logged = yield* latestIn(own);
    const others = suite === undefined ? (yield* suitesIn(home.results)).filter((each) => each !== own) : [];
    return [
      logged.filter(({ name }) => held.has(name)),
      logged.filter(({ name }) => !held.has(name)),
      Arr.dedupeWith((yield* Effect.forEach(others, latestIn)).flat(), (a, b) => a.manifest === b.manifest),
    ];
  });

/** An exact name wins wherever it is. Otherwise the first group of runs that has a match decides. */
const runsMeant = (typed: string, groups: readonly Latest[][]): Latest[] => {
  const matches = groups.map((runs) => runsFitting(typed, runs));
  return matches.find(([run]) => run?.name === typed) ?? matches.find((runs) => runs.length > 0) ?? [];
};

/** The paths of the manifests whose id starts with the text. Each suite that holds a result has its own copy. */
const pathsWithId = (results: UserFile, typed: string): Effect.Effect<string[], InputError> => {
  const hex = /^(?:sha256:)?([0-9a-f]+)$/.exec(typed.toLowerCase())?.[1];
  return hex === undefined
    ? Effect.succeed([])
    : Effect.map(manifestsUnder(results), (paths) => paths.filter((path) => basename(path).startsWith(hex)));
};

/** Reads the text as NAME@TAG. A model's name may hold "@" too, so the tag is what follows the last one. */
const findInTag = (
  home: ResultsHome,
  typed: string,
  suite: string | undefined,
): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const at = typed.lastIndexOf("@");
    const tag = yield* findTag(home, typed.slice(at + 1), suite);
    return yield* readTagged(home, tag, yield* matchRun(typed.slice(0, at), tag.results, `tag ${quoted(tag.name)}`));
  });

/** The start of an id that is this long can't be a part of a name by chance, so the logs are not read for it. */
const UNMISTAKABLE_ID_LENGTH = 12;

/**
 * Finds a manifest by its id or the start of it, the path of its file, a run's name or a part of it, or NAME@TAG. A name
 * stands for the run's latest result. Text that could mean two results is an error, unless it is a run's whole name.
 */
export const findManifest = (
  home: ResultsHome & { readonly cwd: string },
  typed: string,
  suite?: string,
): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const { results, cwd } = home;
    if (typed.endsWith(".json")) return yield* readManifest(userFile(resolve(cwd, typed), cwd));
    const paths = yield* pathsWithId(results, typed);
    const groups = paths.length > 0 && typed.length >= UNMISTAKABLE_ID_LENGTH ? [] : yield* searchOrder(home, suite);
    const runs = runsMeant(typed, groups);
    const [run] = runs;

    if (typed.includes("@") && run?.name !== typed) {
      const tagged = findInTag(home, typed, suite);
      if (run === undefined) return yield* tagged;
      if (yield* Effect.isSuccess(tagged))
        return yield* inputError(
          {},
          `${quoted(typed)} could be a result in a tag, or a part of ${listedCandidates(runs.map(({ name }) => name))}.`,
          "Give the run's whole name, with the tag after it if you mean that.",
        );
    }

    const otherPaths = paths.filter((path) => !runs.some(({ manifest }) => manifestName(manifest) === basename(path)));
    const ids = [...new Set(otherPaths.map((path) => basename(path).slice(0, Math.max(12, typed.length + 1))))];
    const names = runs.map((each) => `"${each.name}" (${shortId(each.manifest)}, in suite ${each.suite})`);
    if (ids.length + names.length > 1)
      return yield* inputError(
        {},
        `${quoted(typed)} could be ${listed([...ids, ...names], MAX_CANDIDATES)}.`,
        run ? "Give more of the name, or an id." : "Give more of the id.",
      );
    if (run) return yield* readManifest(within(within(results, run.suite), manifestName(run.manifest)));

    // Every copy is read, so that an edit to any of them is noticed.
    const [found] = yield* Effect.forEach(paths, (path) => readManifest(userFile(path, cwd)));
    const known = groups.find((group) => group.length > 0)?.map(({ name }) => name);
    return (
      found ??
      (yield* inputError(
        {},
        `there is no result ${quoted(typed)} in ${results.shown}.`,
        `${known ? `Its runs are ${listedCandidates(known)}. ` : ""}"titer log" lists every result.`,
      ))
    );
  });
