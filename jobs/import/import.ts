// `titer import`: verifies a bundle, and then adds its replies to the ledger and its results to the suite's log. A
// folder of HELM's runs is handed to import-helm.ts.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { InputError } from "../../base/errors.ts";
import { checkFailed } from "../../base/errors.ts";
import { blocksOf } from "../../base/file-reading.ts";
import { sumOf } from "../../base/statistics/moments.ts";
import { isFile, type UserFile, userFile, within } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { counted } from "../../base/wording.ts";
import { type BlobStore, Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { Ledger } from "../../cache/ledger.ts";
import type { ReadError } from "../../cache/records.ts";
import { withScratch } from "../../cache/scratch.ts";
import { withStore } from "../../cache/store.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { forEachReply } from "../../manifests/audit/pinned-replies.ts";
import { loggedDates } from "../../manifests/call-dates.ts";
import { participantsOf, repliersOf } from "../../manifests/cited.ts";
import { logResult, readLog, saveManifest } from "../../manifests/results.ts";
import { importedEntry, isFromAnotherServer, replyIn } from "../../models/recorded-reply.ts";
import { isSameReply } from "../../models/reply.ts";
import { bundlesByModel, rememberModels } from "../../project/imported-models.ts";
import type { Project } from "../../project/project.ts";
import { warnOfImportsLeftOut } from "../../project/suite.ts";
import type { BundledResult } from "../../report/bundle/index-file.ts";
import { openBundle } from "../../report/bundle/open.ts";
import { includedFor } from "../../report/bundle/sources.ts";
import type { RunResult } from "../../report/types.ts";
import { stageOf } from "../../stages/graph.ts";
import { runFoldersIn } from "../helm-files/import/read-folder.ts";
import { hasFile } from "../helm-files/schemas.ts";
import type { Job } from "../in-project.ts";
import { byStage, resultWith } from "../run/result.ts";
import { addToProject, type Imported } from "./add-to-project.ts";
import { type HelmImportReport, importHelm } from "./import-helm.ts";

const copyBlobs = (result: BundledResult, from: BlobStore): Effect.Effect<void, ReadError, Blobs> =>
  Effect.gen(function* () {
    const blobs = yield* Blobs;
    // What the bundle left out is in the scratch store too, if it could be fetched.
    for (const blob of includedFor({ ...result, leftOut: [] })) {
      if ((yield* blobs.inspect(blob)) === "sound" || !(yield* from.has(blob))) continue;
      yield* blobs.put(Stream.fromIterable(blocksOf(yield* from.verifiedPath(blob))));
    }
  });

/** Adds a result's replies to the ledger, and returns how many of them were new. */
const recordReplies = (
  project: Project,
  { manifest }: BundledResult,
  bundle: string,
): Effect.Effect<number, AuditError | InputError, Blobs | Ledger | Warnings> =>
  Effect.gen(function* () {
    const ledger = yield* Ledger;
    const owner = { benchmark: manifest.benchmark.name, access: manifest.benchmark.access };
    let [recorded, conflicting] = [0, 0];
    yield* rememberModels(project, manifest, bundle);
    const bundlesOf = yield* bundlesByModel(project);
    for (const participant of repliersOf(manifest)) {
      const { model } = participant;
      const identity = { endpoint: model.endpoint, bundles: bundlesOf(model.name) };
      yield* forEachReply(manifest, participant, (key, reply) =>
        Effect.gen(function* () {
          const entries = (yield* ledger.findAll(key)).filter((entry) => !isFromAnotherServer(entry, identity));
          const known = Arr.getRights(entries.map((entry) => replyIn(entry, model.api)));
          const rank = known.findIndex((other) => isSameReply(other, reply));
          if (known.length > 0 && rank !== 0) conflicting++;
          if (rank !== -1) return;
          yield* ledger.record(owner, importedEntry(key, reply, bundle, yield* Clock.currentTimeMillis));
          recorded++;
        }),
      );
    }
    if (conflicting > 0)
      yield* warn(
        `${manifest.name}: this store already had other replies to ${counted(conflicting, "request")}. Both are kept, and runs here use the earlier.`,
      );
    return recorded;
  });

const resultOf = (result: BundledResult): RunResult => {
  const { nodes } = result.manifest;
  const replies = participantsOf(result.manifest).flatMap(({ model }) => Object.values(model.outcomes));
  return resultWith(result, {
    stages: byStage((name) => (nodes.some(({ stage }) => stageOf(stage) === name) ? "cached" : "skipped")),
    calls: { made: 0, reused: sumOf(replies), failed: 0 },
    usage: [],
    groups: [],
  });
};

const importBundle = (project: Project, source: UserFile, requestedSuite: string | undefined): Job<Imported> =>
  withScratch(
    project.store,
    Effect.gen(function* () {
      const { verification, contents, leaderboard } = yield* openBundle(source, {
        fetching: { ...project, download: true },
      });
      const { bundle } = verification;
      const failures = [verification, ...verification.results].flatMap(({ failed }) => failed);
      if (failures.length > 0 || contents === undefined || bundle === null)
        return yield* checkFailed(`${source.shown} fails verification, so nothing was imported. ${failures.join(" ")}`);

      const suite = requestedSuite ?? contents.suite;
      const folder = within(project.results, suite);
      const log = yield* readLog(folder);
      const scratch = yield* Blobs;
      const importResults = Effect.forEach(contents.results, (result) =>
        Effect.gen(function* () {
          const { name, benchmark } = result.manifest;
          yield* copyBlobs(result, scratch);
          yield* saveManifest(folder, result);
          const recorded = result.text ? yield* recordReplies(project, result, bundle) : 0;
          if (!result.text)
            yield* warn(`The bundle has no text of ${benchmark.name}, so it brings scores and values, and no replies.`);
          const earlier = log.findLast((line) => line.name === name)?.manifest ?? result.id;
          if (earlier !== result.id)
            yield* warn(`${name} now stands for the imported result in suite ${suite}, not for ${shortId(earlier)}.`);
          yield* logResult(folder, result, {
            date: `${contents.date}T00:00:00.000Z`,
            file: "",
            imported: bundle,
            called: loggedDates(result.manifest, result.calls),
          });
          return recorded;
        }),
      );
      // A comparison is no run of the suite, so it is not logged.
      const importHeadToHeads = Effect.forEach(contents.headToHeads ?? [], (each) =>
        Effect.gen(function* () {
          yield* copyBlobs(each, scratch);
          yield* saveManifest(folder, each);
          return each.text ? yield* recordReplies(project, each, bundle) : 0;
        }),
      );
      const recorded = (yield* withStore(project.store, Effect.all([importResults, importHeadToHeads]))).flat();
      yield* warnOfImportsLeftOut(
        project,
        suite,
        contents.results.map(({ manifest }) => manifest.name),
      );
      return {
        suite,
        runs: contents.results.map(resultOf),
        bundle,
        replies: sumOf(recorded),
        ...(yield* withStore(project.store, addToProject(project, suite, contents.results, leaderboard?.aggregation))),
      };
    }),
  );

export const importFrom = (
  project: Project,
  path: string,
  suite: string | undefined,
): Job<Imported | HelmImportReport> =>
  Effect.gen(function* () {
    const source = userFile(resolve(project.cwd, path), project.cwd);
    const isTree = existsSync(source.path) && !isFile(source.path) && !hasFile(source, "bagit.txt");
    const folders = isTree ? yield* runFoldersIn(source) : [];
    if (folders.length > 0) return yield* importHelm(project, source, folders, suite);
    return yield* importBundle(project, source, suite);
  });
