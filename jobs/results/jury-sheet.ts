// Writes the blinded CSV sheet on which people rate replies. It includes text that is not public only if the user asks.
import { writeFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import { codeOf, type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, unwritable } from "../../base/user-file.ts";
import { ignoreWarnings, type Warnings, warn } from "../../base/warnings.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { suitesIn } from "../../manifests/results.ts";
import type { Project } from "../../project/project.ts";
import { selectLatest } from "../../report/bundle/select.ts";
import type { JudgedManifest } from "../../report/leaderboard/jury/items.ts";
import { ratingSheetOf } from "../../report/leaderboard/jury/sheet.ts";
import { textsNeededBy } from "../../report/leaderboard/jury/sheet-texts.ts";
import type { JuryReport } from "./jury.ts";

type SheetEffect<A> = Effect.Effect<A, InputError | AuditError, Blobs | Warnings>;

/**
 * Returns a test of whether a result's text is public. An old result may say "public" although its benchmark has since
 * been restricted. So a result is also private if any suite withholds the text of the same benchmark or data.
 */
const loadIsPublic = (project: Project): SheetEffect<(result: Manifest) => boolean> =>
  Effect.gen(function* () {
    const latest = yield* Effect.forEach(yield* suitesIn(project.results), (suite) => selectLatest(project, suite));
    const withheld = latest.flat().filter(({ text }) => !text);
    return ({ benchmark, data }: Manifest): boolean =>
      benchmark.access === "public" &&
      !withheld.some(
        ({ manifest }) =>
          manifest.benchmark.name === benchmark.name ||
          manifest.data.some(({ digest }) => data.some((own) => own.digest === digest)),
      );
  }).pipe(Effect.provide(ignoreWarnings));

const reasonToLeaveOut = (result: JudgedManifest, mayShow: boolean): SheetEffect<string | undefined> =>
  Effect.map(allSound(textsNeededBy(result)), (isStored) => {
    if (result.jury.checklist) return "its jury goes by each row's checklist, which a sheet has no place for.";
    if (result.jury.compares) return "it is a head-to-head comparison, whose judges give no scores.";
    if (result.jury.yes_no) return "its jury answers yes or no, and a sheet asks for ratings.";
    if (!isStored) return "this store lacks its text.";
    return mayShow ? undefined : "it is not marked public. --include-text adds it.";
  });

interface SheetOptions {
  readonly items: number;
  readonly includeText: boolean;
  /** The codes of the replies that have a rating already. The sheet goes on from them. */
  readonly rated: ReadonlySet<string>;
}

export const writeSheet = (
  project: Project,
  results: readonly JudgedManifest[],
  file: UserFile,
  { items: maxItems, includeText, rated }: SheetOptions,
): SheetEffect<JuryReport["sheet"]> =>
  Effect.gen(function* () {
    const place = { file: file.shown };
    if (!/\.csv$/i.test(file.path)) return yield* inputError(place, "a sheet is a CSV file.", "End its name in .csv.");
    const isPublic = yield* loadIsPublic(project);
    const shown: JudgedManifest[] = [];
    for (const result of results) {
      const reason = yield* reasonToLeaveOut(result, includeText || isPublic(result));
      if (reason) yield* warn(`${result.name} is left out of the sheet: ${reason}`);
      else shown.push(result);
    }
    const { csv, items, available } = yield* ratingSheetOf(shown, maxItems, rated);
    if (items === 0)
      return yield* inputError(
        place,
        "it is not written, as it would have no reply to rate.",
        "A sheet needs unrated replies that a jury has scored, of a public benchmark or with --include-text.",
      );
    yield* attempt(
      () => writeFileSync(file.path, csv, { flag: "wx", mode: 0o600 }),
      (cause) =>
        codeOf(cause) === "EEXIST"
          ? inputError(place, "it is there already, and may hold ratings.", "Give another name, or remove it.")
          : unwritable(file, cause),
    );
    for (const name of new Set(shown.filter((result) => !isPublic(result)).map(({ benchmark }) => benchmark.name)))
      yield* warn(
        `${name} is not marked public, and its text is in ${file.shown}. Share it only with those who may read it.`,
      );
    return { path: file.shown, items, available };
  });
