// Writes a blinded sheet, with only the text that may leave the store.
import { writeFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { codeOf, type InputError, inputError } from "../../base/input-error.ts";
import { type Notes, noNotes, warn } from "../../base/notes.ts";
import { type UserFile, unwritable, within } from "../../base/user-file.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { readLog, suitesIn } from "../../manifests/results.ts";
import type { Project } from "../../project/project.ts";
import { selectResults } from "../../report/bundle/select.ts";
import type { Judged } from "../../report/leaderboard/jury/items.ts";
import { sheetOf, textsNeededBy } from "../../report/leaderboard/jury/sheet.ts";
import type { JuryReport } from "./jury.ts";

type Work<A> = Effect.Effect<A, InputError | AuditError, Blobs | Notes>;

/** An id may be of a result that no suite stands for, so whatever a bundle would withhold on its data counts too. */
const publicTest = (project: Project): Work<(result: Manifest) => boolean> =>
  Effect.gen(function* () {
    const suites = yield* Effect.filter(yield* suitesIn(project.results), (suite) =>
      Effect.map(readLog(within(project.results, suite)), (log) => log.length > 0),
    );
    const standing = yield* Effect.forEach(suites, (suite) => selectResults(project, suite, false));
    const withheld = standing.flat().filter(({ text }) => !text);
    return ({ benchmark, data }: Manifest): boolean =>
      benchmark.access === "public" &&
      !withheld.some(
        ({ manifest }) =>
          manifest.benchmark.name === benchmark.name ||
          manifest.data.some(({ digest }) => data.some((own) => own.digest === digest)),
      );
  }).pipe(Effect.provide(noNotes));

const obstacleTo = (result: Judged, mayShow: boolean): Work<string | undefined> =>
  Effect.map(allSound(textsNeededBy(result)), (isHere) => {
    if (result.jury.checklist) return "its jury goes by each row's checklist, which a sheet has no place for.";
    if (!isHere) return "this store lacks its text.";
    return mayShow ? undefined : "it is not marked public. --include-text adds it.";
  });

export const writeSheet = (
  project: Project,
  results: readonly Judged[],
  file: UserFile,
  { items: most, includeText }: { readonly items: number; readonly includeText: boolean },
): Work<JuryReport["sheet"]> =>
  Effect.gen(function* () {
    const place = { file: file.shown };
    if (!/\.csv$/i.test(file.path)) return yield* inputError(place, "a sheet is a CSV file.", "End its name in .csv.");
    const isPublic = yield* publicTest(project);
    const shown: Judged[] = [];
    for (const result of results) {
      const obstacle = yield* obstacleTo(result, includeText || isPublic(result));
      if (obstacle) yield* warn(`${result.name} is left out of the sheet: ${obstacle}`);
      else shown.push(result);
    }
    const { csv, items, available } = yield* sheetOf(shown, most);
    if (items === 0)
      return yield* inputError(
        place,
        "it is not written, as it would have no reply to rate.",
        "A sheet needs replies that a jury has scored, of a public benchmark or with --include-text.",
      );
    yield* Effect.try({
      try: () => writeFileSync(file.path, csv, { flag: "wx", mode: 0o600 }),
      catch: (cause) =>
        codeOf(cause) === "EEXIST"
          ? inputError(place, "it is there already, and may hold ratings.", "Give another name, or remove it.")
          : unwritable(file, cause),
    });
    for (const name of new Set(shown.filter((result) => !isPublic(result)).map(({ benchmark }) => benchmark.name)))
      yield* warn(
        `${name} is not marked public, and its text is in ${file.shown}. Share it only with those who may read it.`,
      );
    return { path: file.shown, items, available };
  });
