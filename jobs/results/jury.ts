// `titer jury`: reports how reliable each result's jury is and how well it agrees with people's ratings, corrects its
// scores with those ratings, and writes a sheet on which to collect them.
import { resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { userFile, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, listed, quoted, suggestion } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { withScratch } from "../../cache/scratch.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { requireValues } from "../../manifests/audit/values.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import { findResult } from "../../project/find-result.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { editsSince } from "../../project/staleness.ts";
import { readSuite } from "../../project/suite.ts";
import { type Agreements, agreementsOf } from "../../report/leaderboard/jury/agreement.ts";
import { correctionsOf } from "../../report/leaderboard/jury/correction.ts";
import { juryHealthOf } from "../../report/leaderboard/jury/health.ts";
import { isJudged, verdictsOf } from "../../report/leaderboard/jury/items.ts";
import type { Rating } from "../../report/leaderboard/jury/ratings.ts";
import type { RatingsFile } from "../../report/leaderboard/jury/ratings-file.ts";
import type { Corrections, JuryHealth } from "../../report/leaderboard/leaderboard.ts";
import type { Job } from "../in-project.ts";
import {
  declaredRatingsFiles,
  type JudgedResult,
  loadRatings,
  ratingsByResult,
  readRatingsFiles,
} from "./jury-ratings.ts";
import { writeSheet } from "./jury-sheet.ts";

export interface JuryReport {
  readonly results: readonly (JuryHealth & { readonly manifest: string; readonly name: string })[];
  readonly ratings: Agreements | null;
  /** `earlier` has the ids of the rated results that the suite has since replaced or dropped. */
  readonly corrections: (Corrections & { readonly earlier: readonly string[] }) | null;
  readonly sheet: { readonly path: string; readonly items: number; readonly available: number } | null;
}

export interface JuryFlags {
  readonly suite?: string;
  readonly benchmark?: readonly string[];
  readonly ratings?: readonly string[];
  readonly width?: number;
  readonly sheet?: string;
  readonly items?: number;
  readonly includeText?: boolean;
}

const DEFAULT_SHEET_ITEMS = 100;

/** The results with the given ids or, if there are none, the suite's latest results that have a jury. */
const judgedResults = (
  project: Project,
  ids: readonly string[],
  requestedSuite: string | undefined,
): Job<JudgedResult[]> =>
  Effect.gen(function* () {
    const suite = suiteOf(project, requestedSuite);
    const folder = within(project.results, suite);
    const files =
      ids.length > 0
        ? yield* Effect.forEach(ids, (id) => findResult(project, id, requestedSuite))
        : yield* Effect.forEach((yield* readSuite(project, suite)).lines, (line) =>
            readManifest(within(folder, manifestName(line.manifest))),
          );
    const unjudged = files.find(({ manifest }) => !isJudged(manifest));
    if (unjudged && ids.length > 0)
      return yield* inputError({}, `${unjudged.manifest.name} has no jury.`, "Give a result that has one.");
    const chosen = files.flatMap(({ id, manifest }) => (isJudged(manifest) ? [{ id, manifest }] : []));
    if (chosen.length === 0)
      return yield* inputError(
        {},
        `suite ${quoted(suite)} has no result with a jury.`,
        '"titer log" lists the results.',
      );
    return Arr.dedupeWith(chosen, (a, b) => a.id === b.id);
  });

/** Leaves out the stale results, since people's time is better spent on the others. If all are stale, all are kept. */
const withoutStale = (
  project: Project,
  suite: string,
  results: readonly JudgedResult[],
): Job<readonly JudgedResult[]> =>
  Effect.gen(function* () {
    const { lines } = yield* readSuite(project, suite);
    const logged = results.flatMap((result) =>
      lines.filter(({ manifest }) => manifest === result.id).map((line) => ({ ...result, line })),
    );
    const edits = yield* editsSince(project, logged);
    const stale = logged.flatMap(({ id, line }, index) =>
      edits[index]?.length ? [{ id, line, edits: edits[index] }] : [],
    );
    const current = results.filter((result) => !stale.some(({ id }) => id === result.id));
    for (const { line, edits } of stale)
      yield* warn(
        `${line.name} is from before the last change to its ${listed(edits)}${current.length > 0 ? ", so it is left out of the sheet" : ""}. "titer run" brings it up to date.`,
      );
    return current.length > 0 ? current : results;
  });

type Examining<A> = Effect.Effect<A, InputError | AuditError, Blobs | Warnings>;

/** Adds each judge's verdict on the rated reply. */
const withVerdicts = (ratings: readonly Rating[]): Examining<Rating[]> =>
  Effect.gen(function* () {
    const results = [...new Set(ratings.flatMap(({ items }) => items[0]?.result ?? []))];
    const verdicts = new Map(Arr.zip(results, yield* Effect.forEach(results, verdictsOf)));
    return ratings.map((rating) => {
      const [item] = rating.items;
      return { ...rating, verdicts: (item && verdicts.get(item.result)?.get(item.instance)) ?? rating.verdicts };
    });
  });

/** `results` are those to report on. Ratings of any other result are left out. */
const examineRatings = (
  files: readonly RatingsFile[],
  all: readonly Rating[],
  results: readonly JudgedResult[],
  width: number | undefined,
): Examining<{ agreements: Agreements; corrections: Corrections } | undefined> =>
  Effect.gen(function* () {
    const ratings = all.filter(
      ({ items }) =>
        items.length === 0 || items.some(({ result }) => results.some(({ manifest }) => manifest === result)),
    );
    if (ratings.length < all.length)
      yield* warn(`Left out, with a reply of another result: ${counted(all.length - ratings.length, "row")}.`);
    // A declared sheet may still be waiting for its rater.
    if (ratings.length === 0 && files.every(({ isDeclared }) => isDeclared)) return undefined;
    if (ratings.length === 0)
      return yield* inputError(
        { file: listed(files.map(({ shown }) => shown)) },
        "no row has both a rating and a score from the jury.",
        "Fill in the criteria of a row, and save the file.",
      );
    const ratedTogether = ratings.find(({ items }) => new Set(items.map(({ result }) => result.name)).size > 1);
    if (ratedTogether)
      yield* warn(
        `${listed(ratedTogether.items.map(({ result }) => result.name))} have the same replies. Agreement is given for the jury of the first. To choose another, give its id.`,
      );
    return {
      agreements: yield* agreementsOf(yield* withVerdicts(ratings)),
      corrections: yield* correctionsOf(yield* ratingsByResult(ratings, results), results, width),
    };
  });

export const jury = (project: Project, ids: readonly string[], flags: JuryFlags): Job<JuryReport> =>
  Effect.gen(function* () {
    const { benchmark: wanted, sheet, items = DEFAULT_SHEET_ITEMS, includeText = false } = flags;
    if (sheet === undefined && (flags.items !== undefined || includeText))
      return yield* inputError({}, "--items and --include-text are for a sheet.", "Add --sheet FILE.csv.");
    const suite = suiteOf(project, flags.suite);
    const files = yield* flags.ratings?.length
      ? readRatingsFiles(project, project.cwd, flags.ratings, false)
      : declaredRatingsFiles(project, suite);
    if (files.length === 0 && flags.width !== undefined)
      return yield* inputError({}, "--width is for a score that ratings correct.", "Add --ratings FILE.");
    // Ratings files that hold the jury's scores as well can be examined without any result.
    const needsNoResult =
      files.length > 0 &&
      files.every(({ scored, isDeclared }) => scored.length > 0 && !isDeclared) &&
      ids.length === 0 &&
      sheet === undefined;
    const all = needsNoResult ? [] : yield* judgedResults(project, ids, flags.suite);

    const named = files.flatMap(({ rows }) => rows.map(({ keys }) => keys.benchmark));
    const known = [...new Set([...all.map(({ manifest }) => manifest.benchmark.name), ...named])].filter(Boolean);
    const unknownName = wanted?.find((name) => !known.includes(name));
    if (unknownName !== undefined)
      return yield* inputError(
        { file: "--benchmark" },
        `nothing judged or rated is of ${quoted(unknownName)}.`,
        known.length > 0 ? suggestion(unknownName, known) : 'Add the column "benchmark" to the ratings.',
      );
    const isWanted = (name: string): boolean => wanted?.includes(name) ?? true;
    const chosen = all.filter(({ manifest }) => isWanted(manifest.benchmark.name));
    const toRate = sheet !== undefined && ids.length === 0 ? yield* withoutStale(project, suite, chosen) : chosen;

    const examine = Effect.gen(function* () {
      const results = yield* Effect.forEach(chosen, ({ id, manifest }) =>
        Effect.map(juryHealthOf(manifest), (health) =>
          health ? [{ manifest: id, name: manifest.name, ...health }] : [],
        ),
      );
      if (files.length > 0 || sheet !== undefined) for (const { manifest } of all) yield* requireValues(manifest);
      const { ratings, earlier } = yield* loadRatings(project, suite, files, files.length > 0 ? all : [], isWanted);
      const examined = yield* examineRatings(files, ratings, ids.length > 0 ? all : [...all, ...earlier], flags.width);
      const rated = new Set(ratings.flatMap((rating) => rating.items.map(({ code }) => code)));
      const manifests = toRate.map(({ manifest }) => manifest);
      const file = sheet === undefined ? undefined : userFile(resolve(project.cwd, sheet), project.cwd);
      return {
        results: results.flat(),
        ratings: examined?.agreements ?? null,
        corrections: examined
          ? { ...examined.corrections, earlier: ids.length > 0 ? [] : earlier.map(({ id }) => id) }
          : null,
        sheet: file ? yield* writeSheet(project, manifests, file, { items, includeText, rated }) : null,
      };
    });
    return yield* withScratch(project.store, examine);
  });
