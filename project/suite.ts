// Decides which results a suite holds. A suite is built from what the project file declares, and its log is only its
// history. Only titer.yaml, the benchmarks' definitions and results/ are read, so a fresh clone has the same suite.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import type { InputError } from "../base/errors.ts";
import { type UserFile, within } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { manifestName } from "../cache/gc-roots.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { readManifest } from "../manifests/manifest-file.ts";
import { type LogLine, readLog, standing } from "../manifests/results.ts";
import { listedCandidates } from "../manifests/run-names.ts";
import {
  type DeclaredRun,
  declaredRuns,
  hasModel,
  isAnySampleOf,
  isRunOf,
  sampledName,
  wholeName,
} from "./declared-runs.ts";
import { type Project, suiteOf } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";

export interface Suite {
  readonly name: string;
  /** The latest result of each run that the suite holds, sorted by name. */
  readonly lines: readonly LogLine[];
  /** The latest result of each other run in the log. */
  readonly outside: readonly LogLine[];
  /** The names of the runs that it holds although the project file's `runs` don't list them. */
  readonly unlisted: readonly string[];
  /** The names of the runs that the project file lists, and that have no result in it. */
  readonly missing: readonly string[];
  /** The warnings for a command that shows or publishes the suite. */
  readonly notes: readonly string[];
}

/** The project file describes one suite. Any other, which --suite names, is not changed by an edit to that file. */
export const isOwnSuite = (project: Project, suite: string): boolean =>
  project.file !== undefined && suite === suiteOf(project, undefined);

export const isDeclaredOnly = (project: Project, suite: string): boolean =>
  isOwnSuite(project, suite) && project.file?.value.declared_only === true;

/** A manifest that can't be read is reported by the command that needs it. Here, the log alone then decides. */
const manifestOf = (folder: UserFile, { manifest }: LogLine): Effect.Effect<Manifest | undefined> =>
  Effect.match(readManifest(within(folder, manifestName(manifest))), {
    onSuccess: (file) => file.manifest,
    onFailure: () => undefined,
  });

/**
 * The latest result of a declared run. A run with a sample size has one of two names, depending on whether the
 * benchmark has more rows than that. If the data grew or shrank past it, the log has both, and the later one counts.
 */
const resultOf = (folder: UserFile, log: readonly LogLine[], run: DeclaredRun): Effect.Effect<LogLine | undefined> =>
  Effect.gen(function* () {
    const [sampled, whole] = [sampledName(run), wholeName(run)];
    const latest = log.findLast(({ name }) => name === sampled || name === whole);
    if (latest === undefined || latest.name === sampled) return latest;
    const rows = (yield* manifestOf(folder, latest))?.sample.rows ?? latest.score.n;
    return isRunOf(run, whole, rows) ? latest : log.findLast(({ name }) => name === sampled);
  });

/** Whether an entry with a mistake could mean this run. A name that the log doesn't have may be a typo for any other. */
const mayMean = (log: readonly LogLine[], run: DeclaredRun, line: LogLine): boolean =>
  (["benchmark", "model"] as const).every(
    (key) => line[key] === run[key] || !log.some((other) => other[key] === run[key]),
  );

/**
 * Older logs don't say which runs the project file listed. One case can still be recognised: the result's model is gone
 * from the project, and the same run is listed with the same model under another name.
 */
const isOfRenamedModel = (
  project: Project,
  folder: UserFile,
  declared: readonly DeclaredRun[],
  line: LogLine,
): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    if (line.imported !== undefined || hasModel(project, line.model)) return false;
    const manifest = yield* manifestOf(folder, line);
    if (manifest === undefined) return false;
    const { endpoint, parameters } = manifest.model;
    return declared.some((run) => {
      const model = project.models.get(run.model);
      return (
        isAnySampleOf({ ...run, model: line.model }, line.name) &&
        isDeepStrictEqual(model?.endpoint, endpoint) &&
        model?.wireName === parameters.model
      );
    });
  });

interface Listing {
  /** The latest results of the declared runs. Some may have been withdrawn. */
  readonly listed: ReadonlyMap<LogLine, DeclaredRun>;
  /** The results of runs that the project file once listed, and that it is known to list no more. */
  readonly dropped: ReadonlySet<LogLine>;
  /** The results that are kept because an entry that may mean them can't be read. */
  readonly doubtful: ReadonlySet<LogLine>;
  readonly missing: readonly string[];
  readonly notes: readonly string[];
}

/** Sorts the latest results in a log by what the project file says of them today. */
export const listingOf = (
  project: Project,
  folder: UserFile,
  log: readonly LogLine[],
  declared: readonly DeclaredRun[],
): Effect.Effect<Listing> =>
  Effect.gen(function* () {
    const results = yield* Effect.forEach(declared, (run) => resultOf(folder, log, run));
    const listed = new Map(declared.flatMap((run, index) => (results[index] ? [[results[index], run]] : [])));
    const formerlyListed = yield* Effect.filter(
      standing(log).filter((line) => !listed.has(line) && !line.withdrawn),
      (line) => {
        if (line.listed === undefined) return isOfRenamedModel(project, folder, declared, line);
        // A pilot that `titer run -m` made of a listed run leaves together with that run.
        return Effect.succeed(line.listed === true || !declared.some((run) => isAnySampleOf(run, line.name)));
      },
    );

    const doubtful = new Set<LogLine>();
    const missing = new Set<string>();
    const notes = new Set<string>();
    for (const [index, run] of declared.entries()) {
      const result = results[index];
      // An entry that can't be parsed has no model, and so no name.
      if ((result === undefined || result.withdrawn) && run.model !== "") missing.add(sampledName(run));
      if (run.error === undefined) continue;
      // If the entry has a result just as it is typed, it has no typo: a file or a model is only absent from here.
      const meant = formerlyListed.filter((line) => mayMean(log, run, line));
      if (result === undefined) for (const line of meant) doubtful.add(line);
      if (result === undefined || meant.length > 0)
        notes.add(`An entry in ${PROJECT_FILE} can't be read here. ${run.error.message}`);
    }
    if (doubtful.size > 0) notes.add("Until that is fixed, no run that the entry could mean leaves the suite.");
    const dropped = new Set(formerlyListed.filter((line) => !doubtful.has(line)));
    return { listed, dropped, doubtful, missing: [...missing], notes: [...notes] };
  });

/**
 * --trials and --sample don't change a run's name. Under `declared_only`, a result with other values than the declared
 * ones is marked as declared, so that it is checked against the project file and shown as stale.
 */
const heldToDeclaration = (folder: UserFile, line: LogLine, run: DeclaredRun | undefined): Effect.Effect<LogLine> =>
  Effect.gen(function* () {
    if (run === undefined || line.declared) return line;
    const sample = (yield* manifestOf(folder, line))?.sample;
    const { trials = 1, sample: method = "helm" } = run.group;
    const differs = sample && (sample.trials !== trials || !["all", method].includes(sample.method));
    return differs ? { ...line, declared: true } : line;
  });

export const readSuite = (project: Project, name: string): Effect.Effect<Suite, InputError> =>
  Effect.gen(function* () {
    const folder = within(project.results, name);
    const log = yield* readLog(folder);
    const latest = standing(log);
    const split = (holds: (line: LogLine) => boolean): Pick<Suite, "name" | "lines" | "outside"> => ({
      name,
      lines: latest.filter((line) => !line.withdrawn && holds(line)),
      outside: latest.filter((line) => line.withdrawn || !holds(line)),
    });
    if (!isOwnSuite(project, name)) return { ...split(() => true), unlisted: [], missing: [], notes: [] };

    const declared = yield* declaredRuns(project, log);
    const { listed, dropped, doubtful, missing, notes } = yield* listingOf(project, folder, log, declared);
    const isStrict = isDeclaredOnly(project, name);
    const isListed = (line: LogLine): boolean =>
      listed.has(line) || (doubtful.has(line) && line.listed !== "resampled");
    const suite = split((line) => isListed(line) || (!isStrict && !dropped.has(line)));
    const unlisted = suite.lines.filter((line) => !isListed(line)).map((line) => line.name);

    // In a project that lists no runs, every result is from the command line, and naming them all would say nothing.
    const ofUnlisted =
      unlisted.length > 0 &&
      declared.length > 0 &&
      `Suite ${name} includes ${listedCandidates(unlisted)}, which ${PROJECT_FILE} doesn't list. To take a run out, use "titer withdraw". To leave out all such runs, set "declared_only: true".`;
    const ofMissing =
      missing.length > 0 &&
      (isStrict || dropped.size > 0) &&
      `${PROJECT_FILE} lists ${listedCandidates(missing)}, with no result in suite ${name}. "titer run" makes what is missing.`;
    const lines = isStrict
      ? yield* Effect.forEach(suite.lines, (line) => heldToDeclaration(folder, line, listed.get(line)))
      : suite.lines;
    return {
      ...suite,
      lines,
      unlisted,
      missing,
      notes: [...notes, ofUnlisted, ofMissing].filter((note) => note !== false),
    };
  });

/** Says which of the runs that were just imported are left out of the suite by `declared_only`. */
export const warnOfImportsLeftOut = (
  project: Project,
  suite: string,
  imported: readonly string[],
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    if (!isDeclaredOnly(project, suite)) return;
    const { outside } = yield* readSuite(project, suite);
    const names = imported.filter((name) => outside.some((line) => line.name === name));
    if (names.length > 0)
      yield* warn(
        `Suite ${suite} holds only what ${PROJECT_FILE} lists ("declared_only"), so it does not include ${listedCandidates(names)}. List those runs under "runs", or import them into another suite with --suite.`,
      );
  });
