// `titer compare --judge`: has judges compare the replies of two results. manifests/head-to-head.ts says how that is a run.

import * as Effect from "effect/Effect";
import type { CheckFailed } from "../../base/errors.ts";
import { sumOf } from "../../base/statistics/moments.ts";
import { within } from "../../base/user-file.ts";
import { Blobs } from "../../cache/blobs.ts";
import { withStore } from "../../cache/store.ts";
import { winsAndLossesOf } from "../../manifests/audit/head-to-head.ts";
import { describe } from "../../manifests/describe.ts";
import type { Compared } from "../../manifests/head-to-head.ts";
import { manifestFileOf } from "../../manifests/manifest-file.ts";
import { readLog, saveManifest, suitesIn } from "../../manifests/results.ts";
import { Tally } from "../../models/money/tally.ts";
import { Release } from "../../pipeline/release.ts";
import { findResult } from "../../project/find-result.ts";
import { checkIdentities } from "../../project/identity.ts";
import type { Plan } from "../../project/plan.ts";
import type { PlannedRun } from "../../project/planned-run.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { sourcesFor } from "../../project/sources.ts";
import type { HeadToHead, Warned } from "../../report/library-types.ts";
import type { Estimate, Options } from "../../report/types.ts";
import type { Evaluated, GraphError } from "../../stages/graph.ts";
import { inProject, type Job } from "../in-project.ts";
import { estimateOf, usageOf } from "../run/costs.ts";
import { checkReadiness } from "../run/readiness.ts";
import { checkedRuns, type Observer, type Session, walkLayer } from "../run/session.ts";
import { sharing } from "../run/sharing.ts";
import { walkAll, warnOfGaps, wholeGraph } from "../run/walks.ts";
import { type Judging, planComparison, type Step } from "./head-to-head-plan.ts";

export interface HeadToHeadObserver extends Observer {
  /** Called before any call is made. */
  readonly onEstimate?: (estimate: readonly Estimate[]) => void;
}

/** The comparison's manifest is kept beside that of the first result. */
const suiteHolding = (project: Project, [first]: Compared): Job<Plan["suite"]> =>
  Effect.gen(function* () {
    const read = (name: string): Job<Plan["suite"]> => {
      const folder = within(project.results, name);
      return Effect.map(readLog(folder), (log) => ({ name, folder, log }));
    };
    const own = yield* read(suiteOf(project, undefined));
    const all = [own, ...(yield* Effect.forEach(yield* suitesIn(project.results), read))];
    return all.find(({ log }) => log.some(({ manifest }) => manifest === first.id)) ?? own;
  });

type Judged = Omit<HeadToHead, "first" | "second">;

const judge = (session: Session, planned: PlannedRun, dryRun: boolean, observer: HeadToHeadObserver): Step<Judged> =>
  Effect.gen(function* () {
    // Reading the column of the first result's replies is no call to the user.
    const ofJudges = <Row extends { readonly model: string }>(rows: readonly Row[]): Row[] =>
      rows.filter(({ model }) => model !== planned.model.name);
    const needed = new Tally();
    const [runs, foreseen] = yield* Effect.all([checkedRuns(session, {}), wholeGraph(planned, needed)]).pipe(
      Effect.provide(walkLayer(session, true)),
    );
    const estimate = ofJudges(yield* estimateOf(foreseen, needed, false));

    const report = (evaluated: Evaluated, tally: Tally): Step<Judged> =>
      Effect.gen(function* () {
        const file = manifestFileOf(describe(planned, evaluated, yield* Release));
        const { status, jury, caveats } = file.manifest;
        if (!dryRun) {
          yield* (yield* Blobs).putBytes(planned.benchmark.template.bytes);
          yield* saveManifest(session.suite.folder, file);
          yield* warnOfGaps(session, "The comparison", evaluated, tally);
        }
        const usage = dryRun ? [] : ofJudges(yield* usageOf(evaluated, tally, false));
        const made = sumOf(usage.map(({ calls }) => calls));
        const total = (kind: "recorded" | "missing"): number =>
          sumOf(evaluated.verdicts.map(({ node }) => node.facts.replies[kind]));
        return {
          manifest: dryRun ? null : file.id,
          status,
          ...(yield* winsAndLossesOf(file.manifest)),
          judges: (jury?.judges ?? []).map(({ name, verdicts }) => ({ name, ...verdicts })),
          calls: { made, reused: Math.max(0, total("recorded") - made), failed: dryRun ? 0 : total("missing") },
          estimate,
          usage,
          caveats,
        };
      });
    if (dryRun) return yield* report(foreseen, needed);

    yield* checkReadiness(session, runs, wholeGraph);
    observer.onEstimate?.(estimate);
    const tally = new Tally();
    const [evaluated = foreseen] = yield* walkAll(session, runs, observer, {
      graph: wholeGraph,
      tallyOf: () => tally,
      conclude: (_, walked) => Effect.succeed(walked),
    }).pipe(Effect.provide(walkLayer(session, false)));
    return yield* report(evaluated, tally);
  });

export const headToHead = (
  typed: readonly [first: string, second: string],
  { judges, judgePrompt, dryRun = false, ...options }: Options & Judging,
  observer: HeadToHeadObserver,
): Effect.Effect<HeadToHead & Warned, GraphError | CheckFailed, Release> =>
  inProject(options, observer.onWarning, (project, settings) =>
    Effect.gen(function* () {
      const compared = yield* Effect.all([findResult(project, typed[0]), findResult(project, typed[1])]);
      const inStore = <A>(step: Step<A>): Job<A> =>
        withStore(project.store, Effect.provide(step, sourcesFor(project, settings)));
      const planned = yield* inStore(planComparison(project, compared, { judges, judgePrompt }));
      const suite = yield* suiteHolding(project, compared);
      yield* checkIdentities(project, [planned], suite.log);
      const session = { project, settings, suite, runs: [planned], declared: [] };
      const work = judge(session, planned, dryRun, observer);
      const judged = yield* inStore(
        project.file?.value.remote === undefined
          ? work
          : Effect.map(sharing(session, dryRun ? "look" : "run", work), ({ value }) => value),
      );
      const [first, second] = compared;
      return {
        first: { manifest: first.id, name: first.manifest.name },
        second: { manifest: second.id, name: second.manifest.name },
        ...judged,
      };
    }),
  );
