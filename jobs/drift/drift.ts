// Asks a sample of each run's recorded requests again. The fresh replies are recorded under a salt that no result uses,
// and nothing is written to results/ or to the lock file.

import { randomBytes } from "node:crypto";
import * as Effect from "effect/Effect";
import type { Gateway, Spending } from "../../models/gateway.ts";
import { Tally } from "../../models/money/tally.ts";
import type { Walk } from "../../pipeline/engine.ts";
import type { Release } from "../../pipeline/release.ts";
import type { Estimate, Options, Report, RunResult } from "../../report/types.ts";
import { calledIn } from "../../stages/calls.ts";
import type { GraphError } from "../../stages/graph.ts";
import type { RunSpec } from "../../stages/run-spec.ts";
import { evaluateSample, type Sample, type WalkedSample } from "../../stages/sample-graph.ts";
import { estimateOf, replyLengthsOf, usageOf } from "../run/costs.ts";
import { withEncoder } from "../run/kept-values.ts";
import { checkReadiness } from "../run/readiness.ts";
import {
  type CheckedRun,
  checkedRuns,
  inSession,
  type Observer,
  type Session,
  type SessionServices,
  walkLayer,
} from "../run/session.ts";
import { type Graph, walkAll } from "../run/walks.ts";
import { asRecorded, entriesFor, withSalt } from "./chosen-runs.ts";
import { type Counts, levelFor, type Pair, worthRepeating } from "./evidence.ts";
import { type Backend, type Findings, findingsOf, reportedChanges } from "./findings.ts";
import { drawSample, fingerprintsOf, type Observation, observationsOf } from "./observations.ts";

const DEFAULT_SAMPLE_SIZE = 50;

export interface DriftOptions extends Pick<Options, "cwd" | "env" | "suite" | "numThreads" | "maxCost"> {
  /** Runs' names, parts of them, or entries. */
  readonly entries: readonly string[];
  /** The requests to ask again for each run. */
  readonly sampleSize?: number;
}

export interface DriftObserver extends Observer {
  /** Is told what the check will cost, before any call. */
  readonly onEstimate?: (estimate: readonly Estimate[]) => void;
}

export interface RunDrift extends Pick<RunResult, "name" | "benchmark" | "model" | "usage">, Findings {
  readonly ok: boolean;
}

export interface DriftReport extends Report<RunDrift> {
  readonly ok: boolean;
}

/** One run, under the salt of its next calls, with the recorded answers that are to be compared. */
interface Check extends CheckedRun {
  readonly name: string;
  readonly baseline: WalkedSample;
  readonly recorded: readonly Observation[];
  /** The recorded values of the instances that were not drawn. */
  readonly rest: readonly number[];
  readonly tally: Tally;
}

/** A check whose sample has been asked again. */
interface Asked extends Check {
  readonly walked: WalkedSample;
  readonly pairs: readonly (Pair & { readonly recorded: Observation })[];
  readonly backends: readonly Backend[];
}

type Step<A, Services = never> = Effect.Effect<A, GraphError, SessionServices | Services>;

const newSalt = (): string => `drift_${randomBytes(8).toString("hex")}`;

const graphOf =
  (sample: Sample): Graph<WalkedSample> =>
  (planned: RunSpec, tally: Tally): ReturnType<Graph<WalkedSample>> =>
    withEncoder(evaluateSample(planned, tally, sample));

const freshGraph = ({ recorded }: Check): Graph<WalkedSample> =>
  graphOf({ ids: recorded.map(({ id }) => id), isScored: true });

/** A dry run gives the recorded side. Runs share the salt, so a request that several of them have is sent once. */
const checkOf = (session: Session, planned: CheckedRun, size: number, salt: string): Step<Check, Walk | Gateway> =>
  Effect.gen(function* () {
    const { name, run } = yield* asRecorded(session, planned);
    const baseline = yield* graphOf({ isScored: true })(run, new Tally());
    const { recorded, rest } = yield* drawSample(baseline, size, salt);
    return { ...withSalt(run, salt), trials: 1, name, baseline, recorded, rest, tally: new Tally() };
  });

const estimateFor = ({ settings }: Session, check: Check): Step<Estimate[], Walk | Gateway> =>
  Effect.gen(function* () {
    const earlier = calledIn(check.baseline).map(({ model, node }) => ({ name: model.name, ...node.facts.replies }));
    const tally = new Tally();
    return yield* estimateOf(yield* freshGraph(check)(check, tally), tally, settings.batch, replyLengthsOf(earlier));
  });

const backendsOf = ({ baseline, recorded }: Check, walked: WalkedSample): Step<Backend[]> => {
  const ids = new Set(recorded.map(({ id }) => id));
  const after = calledIn(walked);
  const servedIn = ({ node }: (typeof after)[number]): Counts =>
    Object.fromEntries(node.facts.replies.served.map(({ model, replies }) => [model, replies]));
  return Effect.forEach(calledIn(baseline), (before, index) =>
    Effect.gen(function* () {
      const fresh = after[index] as typeof before;
      return {
        role: before.role,
        name: before.model.name,
        served: { recorded: servedIn(before), fresh: servedIn(fresh) },
        fingerprints: { recorded: yield* fingerprintsOf(before, ids), fresh: yield* fingerprintsOf(fresh, ids) },
      };
    }),
  );
};

const compare = (check: Check, walked: WalkedSample): Step<Asked> =>
  Effect.zipWith(observationsOf(walked), backendsOf(check, walked), (answers, backends) => {
    const pairs = check.recorded.flatMap((recorded) => {
      const fresh = answers.get(recorded.id);
      return fresh ? [{ recorded, fresh }] : [];
    });
    return { ...check, walked, pairs, backends };
  });

/** Asks for each sample, and then once more for the answers that differ, wherever that could show a change. */
const askAgain = (
  session: Session,
  checks: readonly Check[],
  observer: Observer,
): Step<RunDrift[], Walk | Gateway | Spending> =>
  Effect.gen(function* () {
    const level = levelFor(Math.max(1, checks.filter(({ recorded }) => recorded.length > 0).length));
    const shared = { tallyOf: ({ tally }: Check): Tally => tally, atLimit: "Raise it, or lower -m." };
    const asked = yield* walkAll(session, checks, observer, {
      ...shared,
      graph: (check, tally) => freshGraph(check)(check, tally),
      conclude: compare,
    });

    const salt = newSalt();
    const toRepeat = asked.map((check) => {
      const doubtful = reportedChanges(check.backends).length > 0 ? [] : worthRepeating(check.pairs, check.rest, level);
      return { ...withSalt(check, salt), doubtful };
    });
    return yield* walkAll(session, toRepeat, observer, {
      ...shared,
      graph: (check, tally) =>
        graphOf({ ids: check.doubtful.map(({ recorded }) => recorded.id), isScored: false })(check, tally),
      conclude: ({ name, benchmark, model, recorded, rest, pairs, backends, doubtful, walked }, repeated, tally) =>
        Effect.gen(function* () {
          const answers = yield* observationsOf(repeated);
          const repeats = doubtful.flatMap((pair) => {
            const again = answers.get(pair.recorded.id);
            return again ? [{ ...pair, again: again.text }] : [];
          });
          const plan = { sampled: recorded.length, repeated: doubtful.length, metric: walked.score?.metric };
          const findings = findingsOf({ ...plan, pairs, rest, repeats, backends }, level);
          const usage = yield* usageOf(walked, tally, session.settings.batch);
          const ok = findings.status === "same";
          return { name, benchmark: benchmark.name, model: model.name, ok, ...findings, usage };
        }),
    });
  });

export const drift = (
  { sampleSize = DEFAULT_SAMPLE_SIZE, ...options }: DriftOptions,
  observer: DriftObserver = {},
): Effect.Effect<DriftReport, GraphError, Release> =>
  Effect.gen(function* () {
    const entries = yield* entriesFor(options);
    const report = yield* inSession({ ...options, entries }, observer, "run", (session) =>
      Effect.gen(function* () {
        const [dryRun, salt] = [Effect.provide(walkLayer(session, true)), newSalt()];
        const runs = yield* dryRun(checkedRuns(session, {}));
        const checks = yield* dryRun(Effect.forEach(runs, (run) => checkOf(session, run, sampleSize, salt)));
        for (const check of checks) yield* checkReadiness(session, [check], freshGraph(check));
        const estimates = yield* dryRun(Effect.forEach(checks, (check) => estimateFor(session, check)));
        observer.onEstimate?.(estimates.flat());
        return yield* Effect.provide(askAgain(session, checks, observer), walkLayer(session, false));
      }),
    );
    return { ok: report.runs.every(({ ok }) => ok), ...report };
  });
