// Brings results up to date.

import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { inputError } from "../../base/errors.ts";
import { pathFrom } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { counted } from "../../base/wording.ts";
import { isFromCatalog } from "../../benchmarks/from-catalog.ts";
import { Blobs } from "../../cache/blobs.ts";
import { describe } from "../../manifests/describe.ts";
import { updateLock } from "../../manifests/lock.ts";
import { manifestFileOf } from "../../manifests/manifest-file.ts";
import { logResult, saveManifest } from "../../manifests/results.ts";
import type { Gateway, Spending } from "../../models/gateway.ts";
import { Tally } from "../../models/money/tally.ts";
import type { Walk } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { keepTrail } from "../../pipeline/trail.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import type { Options, Report, RunResult } from "../../report/types.ts";
import type { Evaluated, GraphError } from "../../stages/graph.ts";
import { RUNTIME } from "../../stages/metric/listing.ts";
import { pluginsOf } from "../../stages/run-spec.ts";
import { namedNodes } from "../../stages/setting-names.ts";
import { usageOf } from "./costs.ts";
import { listingFor, withdrawDropped } from "./in-suite.ts";
import { warnOfNewerReplies } from "./newer-replies.ts";
import { checkAll, pinsOf } from "./readiness.ts";
import { importedRepliesOf, resultOf } from "./result.ts";
import { runtimeOf } from "./runtime.ts";
import {
  type CheckedRun,
  checkedRuns,
  inSession,
  type Observer,
  type Session,
  type SessionServices,
  walkLayer,
} from "./session.ts";
import { walkAll, warnOfGaps, wholeGraph } from "./walks.ts";

const conclude = (
  session: Session,
  planned: PlannedRun,
  evaluated: Evaluated,
  tally: Tally,
): Effect.Effect<RunResult, GraphError, SessionServices> =>
  Effect.gen(function* () {
    const { benchmark } = planned;
    const file = manifestFileOf(describe(planned, evaluated, yield* Release));
    const { manifest } = file;
    const imported = importedRepliesOf(evaluated);
    const mark = imported > 0 && { imported_replies: imported };

    // The user will edit these files, so the store keeps the versions that the manifest cites.
    const cited = [
      benchmark.file,
      benchmark.template,
      ...(benchmark.responseSchema ? [benchmark.responseSchema] : []),
      ...(benchmark.jury ? [benchmark.jury.template] : []),
      ...pluginsOf(planned).flatMap(({ files }) => files),
    ];
    yield* Effect.forEach(cited, ({ bytes }) => Effect.flatMap(Blobs, (blobs) => blobs.putBytes(bytes)));
    yield* saveManifest(session.suite.folder, file);
    const { isDisplaced, ...listing } = listingFor(session, manifest);
    const origin = {
      date: new Date(yield* Clock.currentTimeMillis).toISOString(),
      file: isFromCatalog(benchmark) ? "" : pathFrom(session.project.root, benchmark.file.path),
      ...mark,
      ...listing,
    };
    yield* logResult(session.suite.folder, file, origin, { again: isDisplaced, log: session.suite.log });
    yield* keepTrail(manifest.name, namedNodes(benchmark, evaluated.nodes));

    const usage = yield* usageOf(evaluated, tally, session.settings.batch);
    const result = { ...resultOf(file, evaluated, tally, usage), ...mark };
    if (mark)
      yield* warn(
        `${manifest.name} rests on ${counted(imported, "imported reply", "imported replies")} from a bundle, and is marked as imported. To call the models yourself, pass --disable-cache.`,
      );
    yield* warnOfNewerReplies(session, file, result.calls.made);
    yield* warnOfGaps(session, manifest.name, evaluated, tally);
    return planned.metrics.includes(RUNTIME) ? { ...result, inference_runtime: yield* runtimeOf(evaluated) } : result;
  });

const writeForHelm = (
  { project, suite, settings: { outputPath: output } }: Session,
  results: readonly RunResult[],
): Effect.Effect<void, GraphError, SessionServices> =>
  Effect.gen(function* () {
    if (output === undefined || results.length === 0) return;
    const { writeHelmOutput } = yield* Effect.promise(() => import("../export/export-helm.ts"));
    yield* writeHelmOutput(
      project,
      { output, suite: suite.name },
      results.map(({ name }) => name),
    );
  }).pipe(
    Effect.catchTag("CheckFailed", ({ message }) => inputError({}, message, `Nothing more is written to ${output}.`)),
  );

/** Takes runs that have been checked to their results. A tally may start with calls that shards made. */
export const complete = (
  session: Session,
  runs: readonly CheckedRun[],
  observer: Observer,
  tallyOf: (run: CheckedRun) => Tally = () => new Tally(),
): Effect.Effect<RunResult[], GraphError, SessionServices | Walk | Gateway | Spending> =>
  Effect.gen(function* () {
    const { project, suite, settings } = session;
    const results = yield* walkAll(session, runs, observer, {
      graph: wholeGraph,
      tallyOf,
      conclude: (planned, evaluated, tally) => conclude(session, planned, evaluated, tally),
    });
    if (!settings.locked) yield* updateLock(project.lock, suite.name, pinsOf(runs));
    yield* withdrawDropped(session);
    if (project.file?.value.gates?.some(({ against }) => against !== undefined)) {
      const { saveForGates } = yield* Effect.promise(() => import("../gate/saved.ts"));
      yield* saveForGates(project, suite.name);
    }
    yield* writeForHelm(session, results);
    return results;
  });

export const run = (options: Options, observer: Observer = {}): Effect.Effect<Report<RunResult>, GraphError, Release> =>
  inSession(options, observer, "run", (session) =>
    Effect.gen(function* () {
      const runs = yield* checkedRuns(session, observer);
      yield* checkAll(session, runs);
      return yield* complete(session, runs, observer);
    }).pipe(Effect.provide(walkLayer(session, false))),
  );
