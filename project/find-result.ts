// Finds the result that a user means by a run's name, a part of one, NAME@TAG, an id or a path.
import { basename, resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type CheckFailed, type InputError, inputError } from "../base/errors.ts";
import { userFile, within } from "../base/user-file.ts";
import { listed, quoted } from "../base/wording.ts";
import { shortId } from "../cache/digest.ts";
import { manifestName } from "../cache/gc-roots.ts";
import { findManifest, idsOf, pathsWithId } from "../manifests/lookup.ts";
import { type ManifestFile, readManifest } from "../manifests/manifest-file.ts";
import { type LogLine, readLog, standing, suitesIn } from "../manifests/results.ts";
import { listedCandidates, MAX_CANDIDATES, matchRun, runsFitting } from "../manifests/run-names.ts";
import { findTag, readTagged } from "../manifests/tags.ts";
import { type Project, suiteOf } from "./project.ts";
import { readSuite } from "./suite.ts";

type Found = Effect.Effect<ManifestFile, InputError | CheckFailed>;

/** The latest result of a run in one suite. */
interface Latest extends Pick<LogLine, "name" | "manifest"> {
  readonly suite: string;
}

/**
 * The runs that a name may refer to, in the order in which they are searched: those that the suite holds, the others in
 * its log, and those of other suites. If a suite is given, no other is searched.
 */
const searchOrder = (project: Project, given: string | undefined): Effect.Effect<Latest[][], InputError> =>
  Effect.gen(function* () {
    const inSuite = (suite: string, lines: readonly LogLine[]): Latest[] =>
      lines.map(({ name, manifest }) => ({ name, manifest, suite }));
    const own = yield* readSuite(project, suiteOf(project, given));
    const others = given === undefined ? (yield* suitesIn(project.results)).filter((suite) => suite !== own.name) : [];
    const elsewhere = yield* Effect.forEach(others, (suite) =>
      Effect.map(readLog(within(project.results, suite)), (log) => inSuite(suite, standing(log))),
    );
    return [
      inSuite(own.name, own.lines),
      inSuite(own.name, own.outside),
      Arr.dedupeWith(elsewhere.flat(), (a, b) => a.manifest === b.manifest),
    ];
  });

/** An exact name wins wherever it is. Otherwise the first group of runs that has a match decides. */
const runsMeant = (typed: string, groups: readonly Latest[][]): Latest[] => {
  const matches = groups.map((runs) => runsFitting(typed, runs));
  return matches.find(([run]) => run?.name === typed) ?? matches.find((runs) => runs.length > 0) ?? [];
};

/** Reads the text as NAME@TAG. A model's name may hold "@" too, so the tag is what follows the last one. */
const findInTag = (project: Project, typed: string, suite: string | undefined): Found =>
  Effect.gen(function* () {
    const at = typed.lastIndexOf("@");
    const tag = yield* findTag(project, typed.slice(at + 1), suite);
    return yield* readTagged(project, tag, yield* matchRun(typed.slice(0, at), tag.results, `tag ${quoted(tag.name)}`));
  });

/** The start of an id that is this long can't be a part of a name by chance, so the logs are not read for it. */
const UNMISTAKABLE_ID_LENGTH = 12;

/** A name stands for its run's latest result. Text that could mean two results is an error, unless it is a whole name. */
export const findResult = (project: Project, typed: string, suite?: string): Found =>
  Effect.gen(function* () {
    const { results, cwd } = project;
    if (typed.endsWith(".json")) return yield* readManifest(userFile(resolve(cwd, typed), cwd));
    const paths = yield* pathsWithId(results, typed);
    if (paths.length > 0 && typed.length >= UNMISTAKABLE_ID_LENGTH) return yield* findManifest(project, typed);

    const groups = yield* searchOrder(project, suite);
    const runs = runsMeant(typed, groups);
    const [run] = runs;
    if (run === undefined) {
      if (paths.length > 0) return yield* findManifest(project, typed);
      if (typed.includes("@")) return yield* findInTag(project, typed, suite);
      const known = groups.find((group) => group.length > 0)?.map(({ name }) => name);
      return yield* inputError(
        {},
        `there is no result ${quoted(typed)} in ${results.shown}.`,
        `${known ? `Its runs are ${listedCandidates(known)}. ` : ""}"titer log" lists every result.`,
      );
    }

    const isInTag =
      run.name !== typed && typed.includes("@") && (yield* Effect.isSuccess(findInTag(project, typed, suite)));
    const otherPaths = paths.filter((path) => !runs.some(({ manifest }) => manifestName(manifest) === basename(path)));
    const meanings = [
      ...(isInTag ? ["a result in a tag"] : []),
      ...idsOf(otherPaths, typed),
      ...runs.map((each) => `"${each.name}" (${shortId(each.manifest)}, in suite ${each.suite})`),
    ];
    if (meanings.length > 1)
      return yield* inputError(
        {},
        `${quoted(typed)} could be ${listed(meanings, MAX_CANDIDATES)}.`,
        `Give ${isInTag ? "the run's whole name, with the tag after it if you mean that" : "more of the name, or an id"}.`,
      );
    return yield* readManifest(within(within(results, run.suite), manifestName(run.manifest)));
  });
