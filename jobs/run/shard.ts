// Does one shard's share of the calls and the heavy metrics. It writes to the store, and to nothing in the project.
import * as Effect from "effect/Effect";
import { runName } from "../../manifests/describe.ts";
import { Tally } from "../../models/money/tally.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Report, ShardOptions, ShardResult } from "../../report/types.ts";
import type { GraphError, Walked } from "../../stages/graph.ts";
import type { Shard } from "../../stages/request/shards.ts";
import { evaluateShard } from "../../stages/shard-graph.ts";
import { usageOf } from "./costs.ts";
import { withEncoder } from "./kept-values.ts";
import { checkPins, checkReadiness } from "./readiness.ts";
import { byStage, callsOf, stateOf } from "./result.ts";
import {
  type CheckedRun,
  checkedRuns,
  inSession,
  type Observer,
  type Session,
  type SessionServices,
  walkLayer,
} from "./session.ts";
import { type Graph, walkAll, warnOfGaps } from "./walks.ts";

/** The result has no scores, because a share's scores could be mistaken for the whole run's. */
const conclude = (
  session: Session,
  { inputs, benchmark, model }: CheckedRun,
  walked: Walked,
  tally: Tally,
): Effect.Effect<ShardResult, never, SessionServices> =>
  Effect.gen(function* () {
    yield* warnOfGaps(session, runName(inputs), walked, tally);
    return {
      name: runName(inputs),
      benchmark: benchmark.name,
      model: model.name,
      status: "partial",
      manifest: null,
      instances: walked.count,
      main_metric: benchmark.metrics[0],
      scores: {},
      stages: byStage((stage) => stateOf(walked, stage)),
      calls: callsOf(walked, tally),
      usage: yield* usageOf(walked, tally, session.settings.batch),
    };
  });

export const workShare = (
  session: Session,
  runs: readonly CheckedRun[],
  shard: Shard,
  observer: Observer,
  tallyOf: (run: CheckedRun) => Tally = () => new Tally(),
): Effect.Effect<ShardResult[], GraphError, SessionServices> =>
  Effect.gen(function* () {
    const graph: Graph<Walked> = (planned, tally) => {
      const { name: benchmark, access } = planned.benchmark;
      return withEncoder(evaluateShard(planned, tally, shard), { benchmark, access });
    };
    yield* checkReadiness(session, runs, graph);
    return yield* walkAll(session, runs, observer, {
      graph,
      tallyOf,
      conclude: (run, walked, tally) => conclude(session, run, walked, tally),
    }).pipe(Effect.provide(walkLayer(session, false)));
  });

export const runShard = (
  options: ShardOptions,
  observer: Observer = {},
): Effect.Effect<Report<ShardResult>, GraphError, Release> =>
  inSession(options, observer, "run", (session) =>
    Effect.gen(function* () {
      const runs = yield* Effect.provide(checkedRuns(session, observer), walkLayer(session, false));
      yield* checkPins(session, runs);
      return yield* workShare(session, runs, session.settings.shard ?? { index: 1, count: 1 }, observer);
    }),
  );
