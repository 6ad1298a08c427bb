// Selects a suite's latest results for a bundle, report or export, and decides whose text may be included.
import * as Effect from "effect/Effect";
import { type Access, isPrivate } from "../../base/access.ts";
import type { CheckFailed } from "../../base/errors.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed, quoted, suggestion } from "../../base/wording.ts";
import { type BenchmarkLocation, peekDefinition } from "../../benchmarks/definition.ts";
import { locateLogged } from "../../benchmarks/locate.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { type ManifestFile, readManifest } from "../../manifests/manifest-file.ts";
import { type LogLine, readLog, standing, suitesIn } from "../../manifests/results.ts";
import { type OwnBenchmark, ownBenchmarks } from "../../project/benchmarks.ts";
import type { Project } from "../../project/project.ts";
import { PROJECT_FILE } from "../../project/project-file.ts";
import { BUNDLE_FORMAT, type BundleContents, type BundledResult } from "./index-file.ts";

interface LatestResult {
  readonly line: LogLine;
  readonly file: ManifestFile;
  /** The benchmark's file in this project, if it has one. */
  readonly location: BenchmarkLocation | undefined;
}

const readResult = (
  project: Project,
  suite: string,
  line: LogLine,
): Effect.Effect<LatestResult, InputError | CheckFailed> =>
  Effect.all({
    line: Effect.succeed(line),
    file: readManifest(within(within(project.results, suite), manifestName(line.manifest))),
    location: locateLogged(project, line.file),
  });

const latestResultsIn = (project: Project, suite: string): Effect.Effect<LatestResult[], InputError | CheckFailed> =>
  Effect.flatMap(readLog(within(project.results, suite)), (log) =>
    Effect.forEach(standing(log), (line) => readResult(project, suite, line)),
  );

const shareText = (a: Manifest, b: Manifest): boolean =>
  a.benchmark.name === b.benchmark.name || a.data.some(({ digest }) => b.data.some((other) => other.digest === digest));

/**
 * The strictest of three access levels: the one recorded in the result, the one in its benchmark file today, and that
 * of any private result on the same data.
 */
const accessOf = (
  { file: { manifest }, location }: LatestResult,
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
    const latest = yield* Effect.forEach(yield* suitesIn(project.results), (each) => latestResultsIn(project, each));
    const everywhere = [chosen, ...latest].flat().map(({ file }) => file.manifest);

    const today = new Map<string, Access | null>();
    for (const { location } of chosen)
      if (location && !today.has(location.path))
        today.set(location.path, (yield* peekDefinition(location))?.access ?? null);
    return chosen.map((result) => {
      const access = accessOf(result, today, everywhere, own);
      return { ...result.file, text: includeText || access === "public", access, line: result.line };
    });
  });

/** The results that the suite holds. */
export const selectResults = (
  project: Project,
  suite: string,
  includeText: boolean,
): Effect.Effect<SelectedResult[], InputError | CheckFailed, Warnings> =>
  Effect.gen(function* () {
    const lines = standing(yield* readLog(within(project.results, suite)));
    const others = (yield* suitesIn(project.results)).filter((other) => other !== suite);
    if (lines.length === 0)
      return yield* inputError(
        {},
        `suite ${quoted(suite)} has no results.`,
        others.length > 0 ? suggestion(suite, others) : '"titer run" makes them.',
      );
    return yield* selectLines(project, suite, lines, includeText);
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

export const contentsFor = (
  project: Project,
  suite: string,
  results: readonly SelectedResult[],
): Effect.Effect<BundleContents, never, Warnings> =>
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
    const lastLogged = new Date(Math.max(...results.map(({ line }) => Date.parse(line.date))));
    return {
      format: BUNDLE_FORMAT,
      suite,
      date: date ?? lastLogged.toISOString().slice(0, 10),
      citation: { title, authors, license },
      results,
    };
  });
