// Exports a suite's results as run folders in the layout of HELM's benchmark_output.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { userFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { findTag } from "../../manifests/tags.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { selectLatest, selectLines, selectResults } from "../../report/bundle/select.ts";
import type { BundleReport } from "../../report/library-types.ts";
import { helmName } from "../helm-files/export/stats.ts";
import { clearFolder, suiteFolder, writeRunFolder } from "../helm-files/export/write-folder.ts";

export interface HelmExportReport {
  readonly suite: string;
  readonly path: string;
  readonly results: readonly (BundleReport["results"][number] & { readonly path: string })[];
}

interface HelmExportFlags {
  readonly output: string;
  readonly suite?: string | undefined;
  readonly tag?: string | undefined;
  readonly includeText?: boolean | undefined;
}

/** `names` are the runs to write. By default, every run in the suite is written. */
export const writeHelmOutput = (
  project: Project,
  { output, suite: requestedSuite, tag: tagName, includeText = false }: HelmExportFlags,
  names?: readonly string[],
): Effect.Effect<HelmExportReport, InputError | AuditError, Blobs | Warnings> =>
  Effect.gen(function* () {
    const tag = tagName === undefined ? undefined : yield* findTag(project, tagName, requestedSuite);
    const suite = tag?.suite ?? suiteOf(project, requestedSuite);
    const target = { output: userFile(resolve(project.cwd, output), project.cwd), suite };
    const held = tag ? selectLines(project, suite, tag.results, false) : selectResults(project, suite, false);
    // Runs that are asked for by name are written even if the suite doesn't hold them.
    const results = yield* names
      ? Effect.map(selectLatest(project, suite), (all) => all.filter(({ line }) => names.includes(line.name)))
      : held;
    const written: HelmExportReport["results"][number][] = [];
    for (const result of results) {
      const { id, manifest, text: isPublic } = result;
      const { name, benchmark, status } = manifest;
      const sameFolder = results.find((other) => other !== result && helmName(other.manifest) === helmName(manifest));
      if (sameFolder)
        return yield* inputError(
          {},
          `${name} and ${sameFolder.manifest.name} would have one folder in HELM's layout.`,
          "Run one in another suite.",
        );
      if (status !== "complete") {
        yield* clearFolder(manifest, target);
        yield* warn(`${name} is left out of ${target.output.shown}: it is incomplete, and HELM's files can't say so.`);
        continue;
      }
      const text = isPublic || includeText;
      const { shown: path } = yield* writeRunFolder({ ...result, text }, target);
      written.push({ name, manifest: id, path, text });
      if (isPublic) continue;
      yield* warn(
        text
          ? `${benchmark.name} is not marked public, and its text is in ${target.output.shown}. Share it only with those who may read it.`
          : `${benchmark.name} is not marked public, so ${target.output.shown} has its numbers and no text. "titer export --include-text" adds that.`,
      );
    }
    return { suite, path: suiteFolder(target).shown, results: written };
  });
