// `titer jury`: reports how reliable each result's jury is and how well it agrees with people's ratings, and writes a
// sheet on which to collect such ratings.
import { resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, userFile, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted, listed, quoted, suggestion } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import { withScratch } from "../../cache/scratch.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { readManifest } from "../../manifests/manifest-file.ts";
import { findResult } from "../../project/find-result.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { readSuite } from "../../project/suite.ts";
import { type Agreements, agreementsOf } from "../../report/leaderboard/jury/agreement.ts";
import { juryHealthOf } from "../../report/leaderboard/jury/health.ts";
import { isJudged, itemsOf, type JudgedManifest } from "../../report/leaderboard/jury/items.ts";
import { ratingsIn } from "../../report/leaderboard/jury/ratings.ts";
import { type RatingsFile, readRatingsFile } from "../../report/leaderboard/jury/ratings-file.ts";
import type { JuryHealth } from "../../report/leaderboard/leaderboard.ts";
import type { Job } from "../in-project.ts";
import { writeSheet } from "./jury-sheet.ts";

export interface JuryReport {
  readonly results: readonly (JuryHealth & { readonly manifest: string; readonly name: string })[];
  readonly ratings: Agreements | null;
  readonly sheet: { readonly path: string; readonly items: number; readonly available: number } | null;
}

export interface JuryFlags {
  readonly suite?: string;
  readonly benchmark?: readonly string[];
  readonly ratings?: readonly string[];
  readonly sheet?: string;
  readonly items?: number;
  readonly includeText?: boolean;
}

const DEFAULT_SHEET_ITEMS = 100;

type JudgedResult = { readonly id: string; readonly manifest: JudgedManifest };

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

const agreementsIn = (
  files: readonly RatingsFile[],
  results: readonly JudgedResult[],
  isWanted: (benchmark: string) => boolean,
): Effect.Effect<Agreements, InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const items = yield* Effect.forEach(results, ({ manifest }) => itemsOf(manifest));
    const rows = yield* ratingsIn(files, items.flat(), isWanted);
    // A row that cannot be used is returned as the reason why.
    const skipReasons = rows.filter((row) => typeof row === "string");
    for (const reason of new Set(skipReasons))
      yield* warn(`Left out, with ${reason}: ${counted(skipReasons.filter((each) => each === reason).length, "row")}.`);
    const ratings = rows.filter((row) => typeof row !== "string").filter(({ benchmark }) => isWanted(benchmark));
    if (ratings.length === 0)
      return yield* inputError(
        { file: listed(files.map(({ shown }) => shown)) },
        "no row has both a rating and a score from the jury.",
        "Fill in every criterion of a row, and save the file.",
      );
    return yield* agreementsOf(ratings);
  });

export const jury = (project: Project, ids: readonly string[], flags: JuryFlags): Job<JuryReport> =>
  Effect.gen(function* () {
    const { benchmark: wanted, sheet, items = DEFAULT_SHEET_ITEMS, includeText = false } = flags;
    if (sheet === undefined && (flags.items !== undefined || includeText))
      return yield* inputError({}, "--items and --include-text are for a sheet.", "Add --sheet FILE.csv.");
    const fileAt = (path: string): UserFile => userFile(resolve(project.cwd, path), project.cwd);
    const paths = Arr.dedupeWith((flags.ratings ?? []).map(fileAt), (a, b) => a.path === b.path);
    const files = yield* Effect.forEach(paths, readRatingsFile);
    // Ratings files that hold the jury's scores as well can be examined without any result.
    const needsNoResult =
      files.length > 0 && files.every(({ scored }) => scored.length > 0) && ids.length === 0 && sheet === undefined;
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

    const examine = Effect.gen(function* () {
      const results = yield* Effect.forEach(chosen, ({ id, manifest }) =>
        Effect.map(juryHealthOf(manifest), (health) =>
          health ? [{ manifest: id, name: manifest.name, ...health }] : [],
        ),
      );
      const manifests = chosen.map(({ manifest }) => manifest);
      return {
        results: results.flat(),
        ratings: files.length > 0 ? yield* agreementsIn(files, all, isWanted) : null,
        sheet:
          sheet === undefined ? null : yield* writeSheet(project, manifests, fileAt(sheet), { items, includeText }),
      };
    });
    return yield* withScratch(project.store, examine);
  });
