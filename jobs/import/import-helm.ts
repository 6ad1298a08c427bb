// Imports HELM's run folders into the project, and scores their recorded replies again with Titer's own stages. It
// downloads nothing and calls no model.
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { isPrivate } from "../../base/access.ts";
import { inputError } from "../../base/errors.ts";
import { type UserFile, within } from "../../base/user-file.ts";
import { ignoreWarnings, type Warnings, warn } from "../../base/warnings.ts";
import { Blobs } from "../../cache/blobs.ts";
import { type Digest, shortId } from "../../cache/digest.ts";
import { withStore } from "../../cache/store.ts";
import { describe } from "../../manifests/describe.ts";
import { type ManifestFile, manifestFileOf } from "../../manifests/manifest-file.ts";
import { logResult, readLog, saveManifest } from "../../manifests/results.ts";
import { type GatewayOptions, newGateway } from "../../models/gateway.ts";
import { Tally } from "../../models/money/tally.ts";
import { newWalk } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { ownBenchmarks } from "../../project/benchmarks.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { sourcesFor } from "../../project/sources.ts";
import { warnOfImportsLeftOut } from "../../project/suite.ts";
import type { RunResult } from "../../report/types.ts";
import { evaluate, type GraphError, prepare } from "../../stages/graph.ts";
import { type ConvertedRun, convert } from "../helm-files/import/convert.ts";
import { hasReplies, partsOf, type RunPart } from "../helm-files/import/parts.ts";
import { type HelmRun, readRunFolder } from "../helm-files/import/read-folder.ts";
import { recordReplies, storedSpec } from "../helm-files/import/record.ts";
import { FILES, hasFile } from "../helm-files/schemas.ts";
import type { Job } from "../in-project.ts";
import { withEncoder } from "../run/kept-values.ts";
import { resultOf } from "../run/result.ts";
import type { SessionServices } from "../run/session.ts";
import type { Imported } from "./add-to-project.ts";

export type HelmImportReport = Pick<Imported, "suite" | "runs" | "replies">;

const OFFLINE: GatewayOptions = {
  dryRun: false,
  offline: true,
  concurrency: 1,
  retryFailed: false,
  batch: false,
  env: {},
};

/** A score that differs from HELM's by more than this (relative to the score, above 1) gets a warning. */
const TOLERANCE = 1e-9;

interface Rescored {
  readonly folder: UserFile;
  readonly identity: Digest;
  readonly file: ManifestFile;
  readonly result: RunResult;
  /** The number of replies that were new to the ledger. */
  readonly added: number;
}

const rescore = (
  run: HelmRun,
  part: RunPart,
  converted: ConvertedRun,
): Effect.Effect<Rescored, GraphError, SessionServices> =>
  Effect.gen(function* () {
    const spec = yield* storedSpec(run, part, converted);
    const { template, jury } = spec.benchmark;
    const blobs = yield* Blobs;
    yield* Effect.forEach([template, ...(jury ? [jury.template] : [])], ({ bytes }) => blobs.putBytes(bytes));
    // Titer generated this benchmark's definition, so the user could do nothing about warnings on it.
    const added = yield* recordReplies(spec, yield* Effect.provide(prepare(spec), ignoreWarnings), part, converted);
    const tally = new Tally();
    const evaluated = yield* Effect.provide(withEncoder(evaluate(spec, tally)), ignoreWarnings);
    const file = manifestFileOf(describe(spec, evaluated, yield* Release));
    const result = resultOf(file, evaluated, tally, []);
    return { folder: run.folder, identity: converted.identity, file, result, added };
  }).pipe(Effect.provide(Layer.merge(newWalk(false), newGateway(OFFLINE))));

const warnOfDifferences = ({ name, scores }: RunResult, { helmMeans }: RunPart): Effect.Effect<void, never, Warnings> =>
  Effect.forEach(
    helmMeans,
    ([metric, helmMean]) => {
      const own = scores[metric]?.mean;
      return own === undefined ||
        (own !== null && Math.abs(own - helmMean) <= TOLERANCE * Math.max(1, Math.abs(helmMean)))
        ? Effect.void
        : warn(`${name}: ${metric} is ${own ?? "missing"} here, and ${helmMean} in HELM's ${FILES.stats}.`);
    },
    { discard: true },
  );

export const importHelm = (
  project: Project,
  source: UserFile,
  folders: readonly UserFile[],
  requestedSuite: string | undefined,
): Job<HelmImportReport> =>
  Effect.gen(function* () {
    const suite = suiteOf(project, requestedSuite);
    const results = within(project.results, suite);
    const log = yield* readLog(results);
    const own = yield* ownBenchmarks(project);
    const isOwnPrivate = (name: string): boolean =>
      own.some((each) => each.name === name && isPrivate(each.access ?? null));

    const importRuns = Effect.gen(function* () {
      const byName = new Map<string, Rescored>();
      for (const folder of folders) {
        const run = hasFile(folder, FILES.states) ? yield* readRunFolder(folder) : undefined;
        if (run === undefined || !hasReplies(run)) {
          const reason = run
            ? "no written reply, as in a dry run or one that scores likelihoods"
            : `no ${FILES.states}`;
          yield* warn(`${folder.shown} is left out: it has ${reason}.`);
          continue;
        }
        for (const part of partsOf(run)) {
          const rescored = yield* rescore(run, part, yield* convert(run, part, isOwnPrivate));
          const first = byName.get(rescored.result.name) ?? rescored;
          if (first.file.id !== rescored.file.id)
            return yield* inputError(
              { file: folder.shown },
              `it and ${first.folder.shown} are both ${first.result.name}, so one would replace the other.`,
              "Import each into a --suite of its own.",
            );
          byName.set(first.result.name, first);
          yield* warnOfDifferences(rescored.result, part);
        }
      }
      if (byName.size === 0)
        return yield* inputError(
          { file: source.shown },
          "no run in it has replies to score.",
          `Give a folder whose runs have their ${FILES.states}.`,
        );

      // Results are logged last, so that an error in any folder leaves the log unchanged.
      const date = new Date(yield* Clock.currentTimeMillis).toISOString();
      for (const [name, { file, identity }] of byName) {
        const earlier = log.findLast((line) => line.name === name)?.manifest ?? file.id;
        if (earlier !== file.id)
          yield* warn(`${name} now stands for this import in suite ${suite}, not for ${shortId(earlier)}.`);
        yield* saveManifest(results, file);
        yield* logResult(results, file, { date, file: "", imported: identity });
      }
      return [...byName.values()];
    });
    const importedRuns = yield* withStore(project.store, Effect.provide(importRuns, sourcesFor(project, OFFLINE)));
    yield* warnOfImportsLeftOut(
      project,
      suite,
      importedRuns.map(({ result }) => result.name),
    );
    return {
      suite,
      runs: importedRuns.map(({ result }) => result),
      replies: importedRuns.reduce((sum, { added }) => sum + added, 0),
    };
  });
