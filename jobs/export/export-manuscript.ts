// The part of `titer export` that writes a manuscript's files.
import { existsSync, readdirSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt } from "../../base/attempt.ts";
import type { InputError } from "../../base/errors.ts";
import { type UserFile, unwritable, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { listed } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { headToHeadsOf } from "../../manifests/audit/head-to-head.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { summaryInputsOf } from "../../manifests/audit/values.ts";
import { isCalled, periodOf } from "../../manifests/call-dates.ts";
import { participantsOf } from "../../manifests/cited.ts";
import type { Project } from "../../project/project.ts";
import { displayName } from "../../report/display.ts";
import { FIGURES } from "../../report/figures/figures.ts";
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import { TABLES_FOLDER, tableSignature } from "../../report/paper/latex-float.ts";
import { asPrinted } from "../../report/paper/latex-text.ts";
import { manuscriptFiles } from "../../report/paper/manuscript.ts";
import { PDF_SIGNATURE, pdfPath } from "../../report/paper/pdf-figures.ts";
import type { Study } from "../../report/paper/study.ts";
import type { ExportFile } from "./write-files.ts";

/** The tables and figures that an earlier export may have written. Which ones exist depends on the study. */
const earlierFiles = (folder: UserFile): Effect.Effect<ExportFile[], InputError> => {
  const tables = within(folder, TABLES_FOLDER);
  return attempt(
    () => [
      ...(existsSync(tables.path) ? readdirSync(tables.path) : [])
        .map((name) => `${TABLES_FOLDER}/${name}`)
        .map((path) => ({ path, signature: tableSignature(path) })),
      ...Object.keys(FIGURES).map((name) => ({ path: pdfPath(name), signature: PDF_SIGNATURE })),
    ],
    (cause) => unwritable(tables, cause),
  );
};

const warnOfUnprintableNames = (board: Leaderboard): Effect.Effect<void, never, Warnings> => {
  const names = [
    ...board.models.map(({ name }) => displayName(board, name)),
    ...board.columns.flatMap(({ title, category }) => [title, category]),
  ];
  const unprintable = [...new Set(names)].filter((name) => asPrinted(name) !== name.normalize("NFC"));
  return unprintable.length === 0
    ? Effect.void
    : warn(
        `pdfLaTeX lacks some letters of ${listed(unprintable)}, and the PDF figures have only Latin, Greek and Cyrillic ones. Give display names, or use LuaLaTeX and the SVG figures.`,
      );
};

const warnOfUndatedCalls = ({ results }: Study): Effect.Effect<void, never, Warnings> => {
  const undated = results.filter(({ manifest, calls = {} }) =>
    participantsOf(manifest).some(({ model, node }) => isCalled(model) && !periodOf(manifest, calls, node.node)),
  );
  return undated.length === 0
    ? Effect.void
    : warn(
        `The methods lack the dates of the calls of ${listed(
          undated.map(({ manifest }) => manifest.name),
          3,
        )}. Export from the store that made them, or import a bundle that has their dates.`,
      );
};

/** Adds the head-to-head comparisons between the results, which are in no leaderboard. */
export const studyOf = (
  project: Project,
  board: Leaderboard,
  results: Study["results"],
): Effect.Effect<Study, InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const headToHeads = yield* Effect.filter(yield* headToHeadsOf(project, results), ({ manifest }) =>
      Effect.tap(allSound(Object.values(summaryInputsOf(manifest))), (isSound) =>
        isSound ? Effect.void : warn(`This store lacks the verdicts of ${manifest.name}, so the methods leave it out.`),
      ),
    );
    return { board, results, headToHeads };
  });

/** An earlier export's table or figure that this study lacks is removed, or a manuscript would go on showing it. */
export const asManuscriptFiles = (
  study: Study,
  folder: UserFile,
): Effect.Effect<ExportFile[], InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const files = yield* manuscriptFiles(study);
    yield* warnOfUnprintableNames(study.board);
    yield* warnOfUndatedCalls(study);
    return [
      ...files.map((file) => ({ ...file, content: Stream.make(file.content) })),
      ...(yield* earlierFiles(folder)).filter(({ path }) => !files.some((file) => file.path === path)),
    ];
  });
