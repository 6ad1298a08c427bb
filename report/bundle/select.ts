// Selects a suite's latest results for a bundle, report or export, and decides whose text may be included.

import * as Effect from "effect/Effect";
import { type Access, isPrivate } from "../../base/access.ts";
import type { CheckFailed } from "../../base/errors.ts";
import { InputError, inputError } from "../../base/errors.ts";
import { isFile, type UserFile, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed, quoted, suggestion } from "../../base/wording.ts";
import { type BenchmarkLocation, peekDefinition } from "../../benchmarks/definition.ts";
import { locateLogged } from "../../benchmarks/locate.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { type ManifestFile, readManifest } from "../../manifests/manifest-file.ts";
import { type LogLine, readLog, standing, suitesIn } from "../../manifests/results.ts";
import { listedCandidates } from "../../manifests/run-names.ts";
import { authorName } from "../../project/authors.ts";
import { type OwnBenchmark, ownBenchmarks } from "../../project/benchmarks.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";
import { readSuite, type Suite } from "../../project/suite.ts";
import { BUNDLE_FORMAT, type BundleContents, type BundledResult } from "./index-file.ts";

interface LatestResult {
  readonly line: LogLine;
  readonly file: ManifestFile;
  /** The benchmark's file in this project, if it has one. */
  readonly location: BenchmarkLocation | undefined;
}

const manifestFileIn = (project: Project, suite: string, { manifest }: LogLine): UserFile =>
  within(within(project.results, suite), manifestName(manifest));

const readResult = (
  project: Project,
  suite: string,
  line: LogLine,
): Effect.Effect<LatestResult, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const file = manifestFileIn(project, suite, line);
    if (!isFile(file.path)) {
      const inSuite = suite === suiteOf(project, undefined) ? "" : ` --suite ${suite}`;
      return yield* inputError(
        { file: file.shown },
        `the manifest of ${line.name} is gone.`,
        `Restore it, or run it again. To take the run out of the suite: titer withdraw ${JSON.stringify(line.name)}${inSuite}`,
      );
    }
    return { line, file: yield* readManifest(file), location: yield* locateLogged(project, line.file) };
  });

/**
 * The latest line of every run in a suite's log, whether or not the suite holds it. A line is left out if its manifest
 * was deleted, or if it was withdrawn and its manifest can't be read.
 */
const latestLines = (project: Project, suite: string): Effect.Effect<LogLine[], InputError> =>
  Effect.flatMap(readLog(within(project.results, suite)), (log) =>
    Effect.filter(standing(log), (line) => {
      const file = manifestFileIn(project, suite, line);
      return line.withdrawn ? Effect.isSuccess(readManifest(file)) : Effect.succeed(isFile(file.path));
    }),
  );

/** A private result keeps the text of its data private, even after it has left its suite. */
const latestManifests = (project: Project): Effect.Effect<Manifest[], InputError | CheckFailed> =>
  Effect.gen(function* () {
    const manifests: Manifest[] = [];
    for (const suite of yield* suitesIn(project.results))
      for (const line of yield* latestLines(project, suite))
        manifests.push((yield* readManifest(manifestFileIn(project, suite, line))).manifest);
    return manifests;
  });

const shareText = (a: Manifest, b: Manifest): boolean =>
  a.benchmark.name === b.benchmark.name || a.data.some(({ digest }) => b.data.some((other) => other.digest === digest));

/**
 * The strictest of three access levels: the one recorded in the result, the one in its benchmark file today, and that
 * of any private result on the same data.
 */
const accessOf = (
  { file: { manifest }, location }: Omit<LatestResult, "line">,
  today: ReadonlyMap<string, Access | null>,
  others: readonly Manifest[],
  own: readonly OwnBenchmark[],
): Access | null => {
  const levels = [
    manifest.benchmark.access,
    // A file that cannot be decoded is not taken as public, since the mistake may be a mistyped "private".
    ...(location ? [today.get(location.path) ?? null] : []),
    ...own.filter(({ name }) => name === manifest.benchmark.name).map(({ access }) => access ?? null),
    ...others
      .filter((other) => shareText(manifest, other))
      .map(({ benchmark }) => benchmark.access)
      .filter(isPrivate),
  ];
  return levels.find(isPrivate) ?? (levels.includes(null) ? null : "public");
};

export interface SelectedResult extends BundledResult {
  readonly access: Access | null;
  readonly line: LogLine;
}

/** The results of these lines of a suite's log, each with whether its text may be shown. */
export const selectLines = (
  project: Project,
  suite: string,
  lines: readonly LogLine[],
  includeText: boolean,
): Effect.Effect<SelectedResult[], InputError | CheckFailed, Warnings> =>
  Effect.gen(function* () {
    const chosen = yield* Effect.forEach(lines, (line) => readResult(project, suite, line));
    const own = yield* ownBenchmarks(project);
    const everywhere = [...chosen.map(({ file }) => file.manifest), ...(yield* latestManifests(project))];

    const today = new Map<string, Access | null>();
    for (const { location } of chosen)
      if (location && !today.has(location.path))
        today.set(location.path, (yield* peekDefinition(location))?.access ?? null);
    return chosen.map((result) => {
      const access = accessOf(result, today, everywhere, own);
      return { ...result.file, text: includeText || access === "public", access, line: result.line };
    });
  });

/** Who may see a result's text today, by the same rule, whether or not a suite holds the result. */
export const accessToday = (
  project: Project,
  file: ManifestFile,
): Effect.Effect<Access | null, InputError | CheckFailed, Warnings> =>
  Effect.gen(function* () {
    const line = (yield* logsUnder(project.results)).flat().findLast(({ manifest }) => manifest === file.id);
    const location = line && (yield* locateLogged(project, line.file));
    const today = new Map(location && [[location.path, (yield* peekDefinition(location))?.access ?? null]]);
    return accessOf({ file, location }, today, yield* latestManifests(project), yield* ownBenchmarks(project));
  });

/** The latest result of every run in the suite's log, including those that the suite doesn't hold. */
export const selectLatest = (
  project: Project,
  suite: string,
): Effect.Effect<SelectedResult[], InputError | CheckFailed, Warnings> =>
  Effect.flatMap(latestLines(project, suite), (lines) => selectLines(project, suite, lines, false));

const adviceOnEmpty = ({ name, outside }: Suite, suites: readonly string[]): string => {
  if (outside.length > 0)
    return `The runs in its log were withdrawn, or ${PROJECT_FILE} doesn't list them: ${listedCandidates(outside.map((line) => line.name))}. "titer run" runs those that it lists.`;
  const others = suites.filter((other) => other !== name);
  return others.length > 0 ? suggestion(name, others) : '"titer run" makes them.';
};

/** `serve` waits for the first result, so it tells this error from others. */
export class EmptySuite extends InputError {}

/** The results that the suite holds. */
export const selectResults = (
  project: Project,
  name: string,
  includeText: boolean,
): Effect.Effect<SelectedResult[], InputError | CheckFailed, Warnings> =>
  Effect.gen(function* () {
    const suite = yield* readSuite(project, name);
    yield* Effect.forEach(suite.notes, warn);
    if (suite.lines.length > 0) return yield* selectLines(project, name, suite.lines, includeText);
    const advice = adviceOnEmpty(suite, yield* suitesIn(project.results));
    return yield* new EmptySuite({ place: {}, problem: `suite ${quoted(name)} has no results.`, fix: advice });
  });

/** The warning to give about a result's text, if any. `where` names the output, such as "the bundle". */
export const textNote = ({ manifest, access, text }: SelectedResult, where: string): string | undefined => {
  const { name } = manifest.benchmark;
  if (text)
    return isPrivate(access)
      ? `${name} is ${access}, and its rows, replies and verdicts are in ${where}. Share it only with those who may read them.`
      : undefined;
  return access === null
    ? `${name} is not marked public, so its text is left out. To include it, pass --include-text, or set "access: public" in its file and run again.`
    : `${name} is ${access}, here or in another result on its data, so its text is left out.`;
};

/** Counts the results that any suite's log holds for the same benchmarks, and that are not among these. */
const otherResults = (
  project: Project,
  results: readonly SelectedResult[],
): Effect.Effect<BundleContents["other_results"], InputError> =>
  Effect.map(logsUnder(project.results), (logs) => {
    const others = logs.flat().filter(({ manifest }) => !results.some(({ id }) => id === manifest));
    return [...new Set(results.map(({ line }) => line.benchmark))]
      .map((benchmark) => ({
        benchmark,
        count: new Set(others.filter((line) => line.benchmark === benchmark).map(({ manifest }) => manifest)).size,
      }))
      .filter(({ count }) => count > 0);
  });

export const contentsFor = (
  project: Project,
  suite: string,
  results: readonly SelectedResult[],
): Effect.Effect<BundleContents, InputError, Warnings> =>
  Effect.gen(function* () {
    for (const result of results) {
      const { name, status } = result.manifest;
      const notes = [
        textNote(result, "the bundle"),
        status === "incomplete" && `${name} is incomplete, and the bundle says so.`,
      ];
      for (const note of notes) if (note) yield* warn(note);
    }

    const { title = null, authors = [], license = null, date } = project.file?.value.citation ?? {};
    const unstated = [...(authors.length === 0 ? ["authors"] : []), ...(license === null ? ["licence"] : [])];
    if (unstated.length > 0)
      yield* warn(
        `The bundle marks its ${listed(unstated)} as not stated. Add them under "citation" in ${PROJECT_FILE}.`,
      );
    if (authors.length > 0 && authors.every((author) => typeof author === "string"))
      yield* warn(
        `The bundle cites ${listed(authors.map(authorName))} as an organization. In ${PROJECT_FILE}, write a person as { given_names: …, family_names: … }.`,
      );
    const lastLogged = new Date(Math.max(...results.map(({ line }) => Date.parse(line.date))));
    return {
      format: BUNDLE_FORMAT,
      other_results: yield* otherResults(project, results),
      suite,
      date: date ?? lastLogged.toISOString().slice(0, 10),
      citation: { title, authors, license },
      results,
    };
  });
