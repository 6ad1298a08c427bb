// `titer export`: writes a suite as tables and figures for a paper, or as records for another program.

import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { holdsPrivateText } from "../../base/access.ts";
import { type InputError, inputError } from "../../base/errors.ts";
import { type UserFile, userFile, within } from "../../base/user-file.ts";
import { prettyJson } from "../../base/versioned.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import type { Blobs } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { readLog } from "../../manifests/results.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import type { Release } from "../../pipeline/release.ts";
import { authorName } from "../../project/authors.ts";
import type { Project } from "../../project/project.ts";
import { type SelectedResult, textNote } from "../../report/bundle/select.ts";
import { leavingOut, showsText } from "../../report/bundle/sources.ts";
import type { Leaderboard } from "../../report/leaderboard/leaderboard.ts";
import type { BundleReport } from "../../report/library-types.ts";
import { absentTables, FIGURE_PATHS, figureFiles, tableFiles } from "../../report/paper/files.ts";
import type { Study } from "../../report/paper/study.ts";
import { evaluationRecord, hasSamples, recordPaths, samplesOf } from "../../report/records/every-eval-ever.ts";
import { BYTE_ORDER_MARK, type FlatTable, instanceTable, tableAsCsv } from "../../report/records/instance-table.ts";
import { instanceRecords, jsonLines, storedDetailOf } from "../../report/records/instances.ts";
import { PARQUET_SIGNATURE, tableAsParquet } from "../../report/records/parquet.ts";
import type { Job } from "../in-project.ts";
import { withCallDates } from "../results/call-dates.ts";
import { type BoardFlags, withBoard } from "../results/leaderboard.ts";
import { type HelmExportReport, writeHelmOutput } from "./export-helm.ts";

import { asManuscriptFiles, studyOf } from "./export-manuscript.ts";
import { addProjectFiles } from "./project-files.ts";

import { type ExportFile, writeExportFiles } from "./write-files.ts";

/** What an export wrote, in any format other than HELM's. */
export interface ExportReport extends Pick<BundleReport, "suite" | "path" | "results"> {
  /** The id of the leaderboard's manifest. */
  readonly leaderboard: string;
  /** The files' paths, relative to `path`. */
  readonly files: readonly string[];
}

/** Each of these formats is one file, which holds the instances of every result. */
type InstancesFormat = "jsonl" | "instances-csv" | "parquet";

interface ExportFlags extends BoardFlags {
  readonly output: string;
  readonly leaveOut?: readonly string[] | undefined;
  /** The default is what a paper needs: the tables in each format, the figures and the manuscript's files. */
  readonly format?: "csv" | "markdown" | "latex" | "svg" | InstancesFormat | "eee" | "helm" | undefined;
}

const INSTANCES_FORMAT = 1;
/** The first characters of a table hold no model name or score, so they are the same in every export. */
const SIGNATURE_LENGTH = 20;

const asPaperFiles = (
  study: Study,
  format: ExportFlags["format"],
  folder: UserFile,
): Effect.Effect<ExportFile[], InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const { board } = study;
    const figures = new Map(figureFiles(board).map(({ path, text }) => [path, Stream.make(text)]));
    return [
      ...tableFiles(board, format).map(({ path, text }) => ({
        path,
        signature: text.slice(0, SIGNATURE_LENGTH),
        content: Stream.make(text),
      })),
      ...absentTables(board, format).map(({ path, heading }) => ({
        path,
        signature: heading.slice(0, SIGNATURE_LENGTH),
      })),
      ...((format ?? "svg") === "svg" ? FIGURE_PATHS : []).map((path) => ({
        path,
        signature: "<svg xmlns=",
        content: figures.get(path),
      })),
      ...(format === undefined ? yield* asManuscriptFiles(study, folder) : []),
    ];
  });

/**
 * Fails if the store lacks a result's values. If the store lacks only its text, the result is exported without text.
 */
const withAvailableText = (
  result: SelectedResult,
  where: string,
): Effect.Effect<SelectedResult, InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const stored = yield* storedDetailOf(result.manifest);
    const fix = 'Point TITER_STORE at the store that made it, or "titer run" to make them again.';
    if (stored === "nothing") return yield* inputError({}, `this store lacks the values of ${result.line.name}.`, fix);
    const note =
      result.text && stored !== "text"
        ? `This store lacks the prompts or replies of ${result.line.name}, so its text is left out.`
        : textNote(result, where);
    if (note) yield* warn(note);
    return { ...result, text: result.text && stored === "text" };
  });

const marksOn = (
  { cells }: Leaderboard,
  { id }: SelectedResult,
): Pick<Leaderboard["cells"][number], "marks" | "caveats"> =>
  cells.find(({ manifest }) => manifest === id) ?? { marks: [], caveats: [] };

const asJsonLines = (board: Leaderboard, results: readonly SelectedResult[]): ExportFile => ({
  path: "instances.jsonl",
  signature: '{"format":',
  isPrivate: results.some(holdsPrivateText),
  content: Stream.flatMap(Stream.fromIterable(results), (result) => {
    const { name: run, benchmark, model, manifest } = result.line;
    const head = { format: INSTANCES_FORMAT, run, benchmark, model, manifest, marks: marksOn(board, result).marks };
    return jsonLines(Records.map(instanceRecords(result.manifest, result.text), (record) => ({ ...head, ...record })));
  }),
});

const flatTableOf = (board: Leaderboard, results: readonly SelectedResult[]): FlatTable =>
  instanceTable(results, {
    run: ({ line }) => line.name,
    benchmark: ({ line }) => line.benchmark,
    model: ({ line }) => line.model,
    manifest: ({ id }) => id,
    marks: (result) => marksOn(board, result).marks.join(" "),
  });

const INSTANCES_FILES: Readonly<Record<InstancesFormat, typeof asJsonLines>> = {
  jsonl: asJsonLines,
  "instances-csv": (board, results) => ({
    path: "instances.csv",
    signature: Buffer.from(`${BYTE_ORDER_MARK}run,benchmark,model,manifest,`).toString("latin1"),
    isPrivate: results.some(holdsPrivateText),
    content: tableAsCsv(flatTableOf(board, results), "in the Parquet export"),
  }),
  parquet: (board, results) => ({
    path: "instances.parquet",
    signature: PARQUET_SIGNATURE,
    isPrivate: results.some(holdsPrivateText),
    content: tableAsParquet(flatTableOf(board, results)),
  }),
};

const isInstancesFormat = (format: string | undefined): format is InstancesFormat =>
  format !== undefined && Object.hasOwn(INSTANCES_FILES, format);

/** Every result in the log is listed, so that the files of results that a later run has replaced are removed. */
const asEveryEvalEver = (
  project: Project,
  board: Leaderboard,
  results: readonly SelectedResult[],
): Effect.Effect<ExportFile[], InputError> =>
  Effect.map(readLog(within(project.results, board.suite)), (log) =>
    [...new Map(log.map((line) => [line.manifest, line])).values()].flatMap((line) => {
      const paths = recordPaths(line);
      const result = results.find(({ id }) => id === line.manifest);
      const authors = project.file?.value.citation?.authors?.map(authorName) ?? [];
      const samples = result?.text ? paths.samples : undefined;
      const record =
        result && evaluationRecord(result, { cell: marksOn(board, result), date: line.date, authors, samples });
      const rows =
        result?.text &&
        Stream.map(instanceRecords(result.manifest, true), (batch) => batch.flatMap((each) => samplesOf(result, each)));
      return [
        { path: paths.record, signature: "{", content: record && Stream.make(prettyJson(record)) },
        {
          path: paths.samples,
          signature: "{",
          content: rows ? jsonLines(rows) : undefined,
          isPrivate: result !== undefined && holdsPrivateText(result),
        },
      ];
    }),
  );

const onlyComplete = (results: readonly SelectedResult[]): Effect.Effect<SelectedResult[], never, Warnings> =>
  Effect.filter(results, ({ manifest: { name, status } }) =>
    status === "complete"
      ? Effect.succeed(true)
      : Effect.as(warn(`${name} is left out: it is incomplete, and Every Eval Ever's records can't say so.`), false),
  );

/** The results as a bundle with the same flags would describe them. */
const forManuscript = (
  project: Project,
  results: readonly SelectedResult[],
  { leaveOut = [] }: ExportFlags,
): Effect.Effect<Study["results"], InputError | AuditError, Blobs | Release | Warnings> =>
  Effect.gen(function* () {
    const shown = (yield* leavingOut(results, leaveOut)).map((result) => ({ ...result, text: showsText(result) }));
    yield* addProjectFiles(project, shown);
    return yield* withCallDates(project, shown);
  });

const exportFiles = (project: Project, flags: ExportFlags): Job<ExportReport> =>
  withBoard(project, flags, (board, all) =>
    Effect.gen(function* () {
      const { format } = flags;
      const folder = userFile(resolve(project.cwd, flags.output), project.cwd);
      const results = yield* Effect.forEach(format === "eee" ? yield* onlyComplete(all) : all, (result) =>
        isInstancesFormat(format) || (format === "eee" && hasSamples(result.manifest))
          ? withAvailableText(result, folder.shown)
          : Effect.succeed({ ...result, text: false }),
      );
      const outputs = isInstancesFormat(format)
        ? [INSTANCES_FILES[format](board, results)]
        : yield* format === "eee"
            ? asEveryEvalEver(project, board, results)
            : asPaperFiles(
                format === undefined
                  ? yield* studyOf(project, board, yield* forManuscript(project, all, flags))
                  : { board, results: all },
                format,
                folder,
              );
      return {
        suite: board.suite,
        path: folder.shown,
        leaderboard: board.manifest,
        files: yield* writeExportFiles(folder, outputs),
        results: results.map(({ id, line, text }) => ({ name: line.name, manifest: id, text })),
      };
    }),
  );

export const exportSuite = (project: Project, flags: ExportFlags): Job<HelmExportReport | ExportReport> => {
  if (flags.format !== undefined && flags.leaveOut?.length)
    return inputError({ file: "--leave-out" }, "it changes only a manuscript's files.", "Leave out --format.");
  return flags.format === "helm"
    ? withResultBlobs(project, writeHelmOutput(project, flags))
    : exportFiles(project, flags);
};
